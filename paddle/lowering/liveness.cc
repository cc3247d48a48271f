#include "paddle/lowering/liveness.h"

#include <unordered_set>

#include "paddle/dialect/pd_op/structure_ops.h"
#include "paddle/dialect/prim/symbol_ops.h"

namespace pir {

// Walks backwards, so the first use that it meets is the last.
class Liveness::Analysis {
 public:
  explicit Analysis(Liveness& result) : result_(result) {}

  void Visit(const Block& block) {
    for (auto op = block.rbegin(); op != block.rend(); ++op) Visit(*op);
    std::vector<Value>& dead = result_.blocks_[&block];
    for (const Value arg : block.args()) Use(arg, dead);
  }

 private:
  // Whether the value dies here, in which case it joins `dead`.
  bool Use(Value value, std::vector<Value>& dead) {
    value = Root(value);
    if (!value || value.defining_op<ParameterOp>() || !live_.insert(value).second) return false;
    dead.push_back(value);
    return true;
  }

  void Visit(const Operation& op) {
    Deaths& deaths = result_.ops_[&op];
    for (size_t i = 0; i < op.num_results(); ++i) Use(op.result(i), deaths.dead);
    if (op.num_regions() > 0) VisitRegions(op, deaths.dead);
    deaths.is_last_use.resize(op.num_operands());
    for (size_t i = op.num_operands(); i-- > 0;) {
      deaths.is_last_use[i] = Use(op.operand_source(i), deaths.dead);
    }
  }

  void VisitRegions(const Operation& op, std::vector<Value>& dead_after) {
    // A branch runs at most once, so it may be the last to read what it captures. A body may not.
    std::vector<Value> dying;
    for (const Block* block : op.blocks()) {
      for (const Value captured : GetUsedExternalValues(*block)) {
        Use(captured, op.isa<pd::IfOp>() ? dying : dead_after);
      }
    }
    for (const Block* block : op.blocks()) {
      for (const Value value : dying) live_.erase(value);
      Visit(*block);
      for (const Value value : dying) Use(value, result_.blocks_[block]);
    }
  }

  Liveness& result_;
  std::unordered_set<Value> live_;
};

Liveness::Liveness(const Program& program) { Analysis(*this).Visit(*program.block()); }

Value Liveness::Root(Value value) {
  while (auto bind = value.defining_op<prim::BindOp>()) value = bind.x();
  return value;
}

}  // namespace pir
