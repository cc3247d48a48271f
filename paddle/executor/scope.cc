#include "paddle/executor/scope.h"

#include "paddle/dialect/op/parameters.h"
#include "paddle/dialect/pd_op/structure_ops.h"
#include "paddle/lowering/liveness.h"

namespace pir {

std::ostream& operator<<(std::ostream& os, const Variable& variable) {
  constexpr size_t kMaxShown = 8;
  if (!variable.list) return os << Var(variable.tensor);
  if (variable.list->size() <= kMaxShown) return os << *variable.list;
  return os << variable.list->size() << " tensors, from " << variable.list->front();
}

ValueExecutionInfo::ValueExecutionInfo(const Program& program) : program_(program) {
  ids_[Value()] = initial_scope_.Add();
  const auto add = [&](Operation* op) {
    for (const Value result : op->results()) {
      const Value root = Liveness::Root(result);
      const int id = root == result ? initial_scope_.Add() : ids_.at(root);
      ids_[result] = id;
    }
    for (const Block* block : op->blocks()) {
      for (const Value arg : block->args()) ids_[arg] = initial_scope_.Add();
    }
    if (op->isa<pd::WhileOp>()) conditions_[op] = initial_scope_.Add();
    if (auto parameter = op->dyn_cast<ParameterOp>()) {
      initial_scope_[ids_[parameter.out()]].tensor = GetParameter(program, parameter.param_name());
    }
  };
  program.module_op()->Walk(add, WalkOrder::kPreOrder);
}

const std::vector<std::string>& ValueExecutionInfo::GetVarNames(Value value) const {
  std::call_once(named_, [&] { names_.emplace(program_, OpIds(program_)); });
  return (*names_)[value];
}

}  // namespace pir
