#include "paddle/dialect/pd_op/dead_code.h"

#include <unordered_set>
#include <vector>

#include "paddle/dialect/pd_op/structure_ops.h"
#include "paddle/ir/builder.h"
#include "paddle/ir/control_flow_op.h"

namespace pir {
namespace {

bool IsControlFlow(const Operation* op) { return op->isa<pd::IfOp>() || op->isa<pd::WhileOp>(); }

// A `while` and its yield have the condition first, and then an operand for each result.
size_t ConditionCount(const Operation* op) { return op->isa<pd::WhileOp>() ? 1 : 0; }

class Liveness {
 public:
  explicit Liveness(const Program& program) {
    program.module_op()->Walk([&](Operation* op) {
      if (op->HasTrait<SideEffectTrait>()) Need(op);
    });
    while (!pending_.empty()) {
      const Value value = pending_.back();
      pending_.pop_back();
      NeedSourcesOf(value);
    }
  }

  bool IsLive(const Operation* op) const { return live_.contains(op); }
  // For a result of control flow.
  bool IsLive(Value result) const { return live_.contains(result.impl()); }

 private:
  void Need(Value value) {
    if (value) pending_.push_back(value);
  }

  void Need(const Operation* op) {
    if (op == nullptr || !live_.insert(op).second) return;
    Need(op->GetParentOp());
    if (IsControlFlow(op)) {
      Need(op->operand_source(0));
      if (op->isa<pd::WhileOp>()) Need(op->region(0).front().back().operand_source(0));
      return;
    }
    for (size_t i = 0; i < op->num_operands(); ++i) Need(op->operand_source(i));
    for (const Block* block : op->blocks()) Need(block->terminator());
  }

  void NeedSourcesOf(Value value) {
    const Operation* op = value.defining_op();
    if (op == nullptr) {
      op = value.GetParentBlock()->GetParentOp();
      if (op != nullptr && op->isa<pd::WhileOp>()) {
        Need(op->result(value.dyn_cast<BlockArgument>().index()));
      }
      return;
    }
    Need(op);
    if (!IsControlFlow(op) || !live_.insert(value.impl()).second) return;
    const size_t index = ConditionCount(op) + value.dyn_cast<OpResult>().index();
    if (op->isa<pd::WhileOp>()) Need(op->operand_source(index));
    for (const Block* block : op->blocks()) Need(block->back().operand_source(index));
  }

  std::unordered_set<const void*> live_;
  std::vector<Value> pending_;
};

// The leading `conditions` operands of `op`, and of the others those at `kept`.
std::vector<Value> KeptOperands(const Operation& op, size_t conditions,
                                const std::vector<size_t>& kept) {
  std::vector<Value> operands;
  if (conditions > 0) operands.push_back(op.operand_source(0));
  for (const size_t index : kept) operands.push_back(op.operand_source(conditions + index));
  return operands;
}

// Moves the bodies of `op` into a new op that has only the results at `kept`. The old op stays,
// since dead ops in the bodies may still use its other arguments.
Operation* Narrow(Operation* op, const std::vector<size_t>& kept) {
  const size_t conditions = ConditionCount(op);
  std::vector<Type> types;
  for (const size_t index : kept) types.push_back(op->result_type(index));
  Operation* narrow =
      Builder(op).Create(op->info(), KeptOperands(*op, 1, conditions > 0 ? kept : decltype(kept){}),
                         op->attributes(), types, op->num_regions());
  for (size_t i = 0; i < kept.size(); ++i)
    op->result(kept[i]).ReplaceAllUsesWith(narrow->result(i));
  for (size_t r = 0; r < op->num_regions(); ++r) {
    Block& from = op->region(r).front();
    Block& to = narrow->region(r).emplace_back();
    for (size_t i = 0; conditions > 0 && i < kept.size(); ++i) {
      from.arg(kept[i]).ReplaceAllUsesWith(to.AddArg(from.arg(kept[i]).type()));
    }
    while (from.size() > 1) to.push_back(from.Take(&from.front()));
    Builder(op->ir_context(), &to).Build<YieldOp>(KeptOperands(from.back(), conditions, kept));
    from.pop_back();
  }
  return narrow;
}

// Backwards, so that an op's users are gone before it is.
void Sweep(Block& block, const Liveness& liveness) {
  const std::vector<Operation*> ops = block.ops();
  for (size_t position = ops.size(); position-- > 0;) {
    Operation* op = ops[position];
    if (op->HasTrait<TerminatorTrait>()) continue;
    if (!liveness.IsLive(op)) {
      op->Erase();
      continue;
    }
    Operation* result = op;
    if (IsControlFlow(op)) {
      std::vector<size_t> kept;
      for (size_t i = 0; i < op->num_results(); ++i) {
        if (liveness.IsLive(op->result(i))) kept.push_back(i);
      }
      if (kept.size() < op->num_results()) result = Narrow(op, kept);
    }
    for (Block* body : result->blocks()) Sweep(*body, liveness);
    if (result != op) op->Erase();
  }
}

}  // namespace

void EraseDeadCode(Program& program) { Sweep(*program.block(), Liveness(program)); }

}  // namespace pir
