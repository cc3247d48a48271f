#include "paddle/executor/hooks.h"

#include "paddle/executor/instruction.h"

namespace pir {
namespace {

using ValuesOf = std::vector<Value> (InstructionBase::*)() const;

PirHookFunc ForEachTensor(ValuesOf values, TensorHookFunc hook) {
  return [values, hook = std::move(hook)](const InstructionBase* instruction,
                                          const ValueExecutionInfo* info, Scope* scope) {
    if (OnlyPassesOn(*instruction->Operation())) return;
    const std::string label = OpLabel(*instruction->Operation(), instruction->Id());
    for (const Value value : (instruction->*values)()) {
      const std::vector<std::string>& names = info->GetVarNames(value);
      const Variable& x = (*scope)[info->GetVarId(value)];
      if (x.tensor && !names.empty()) hook(label, names[0], x.tensor);
      for (size_t i = 0; x.list && i < std::min(names.size(), x.list->size()); ++i) {
        if (const Var& element = (*x.list)[i]) hook(label, names[i], element.tensor());
      }
    }
  };
}

}  // namespace

PirHookFunc ForEachInputTensor(TensorHookFunc hook) {
  return ForEachTensor(&InstructionBase::Inputs, std::move(hook));
}

PirHookFunc ForEachOutputTensor(TensorHookFunc hook) {
  return ForEachTensor(&InstructionBase::Outputs, std::move(hook));
}

}  // namespace pir
