#include "paddle/cinn/codegen/emit.h"

namespace pir::cinn {

void EmitStage(const Stage& stage, const Target& target, const Function& function) {
  const Kernel kernel(stage, target, function);
  // A bad index is replaced by zero, so each table must have that element.
  Val readable = Constant(1, DataType::kBool);
  for (const Node& node : stage.nodes) {
    if (node.kind == Node::Kind::kGather) readable = readable & (kernel.Size(node.number) > 0);
  }
  const auto body = [&] {
    std::visit([&](const auto& anchor) { Emit(kernel, anchor); }, stage.anchor);
  };
  IfElse(readable, body, [&] { kernel.FailIf(Constant(1, DataType::kBool), {}); });
  kernel.Return();
}

}  // namespace pir::cinn
