#include "paddle/cinn/codegen/emit.h"

namespace pir::cinn {

void EmitStage(const Stage& stage, const Target& target, const Function& function) {
  const Kernel kernel(stage, target, function);
  // A bad index is replaced by zero, so each table that is read must have that element.
  Val folds_nothing = Constant(0, DataType::kBool);
  for (const Dim& extent : stage.folded) folds_nothing = folds_nothing | (kernel.Size(extent) <= 0);
  Val readable = Constant(1, DataType::kBool);
  for (int i = 0; i < std::ssize(stage.nodes); ++i) {
    if (stage.nodes[i].kind != Node::Kind::kGather) continue;
    const Val is_filled = kernel.Size(stage.nodes[i].number) > 0;
    readable = readable & (kernel.IsFolded(i) ? is_filled | folds_nothing : is_filled);
  }
  const auto body = [&] {
    std::visit([&](const auto& anchor) { Emit(kernel, anchor); }, stage.anchor);
  };
  IfElse(readable, body, [&] { kernel.FailIf(Constant(1, DataType::kBool), {}); });
  kernel.Return();
}

}  // namespace pir::cinn
