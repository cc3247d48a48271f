#include "paddle/cinn/codegen/map_emitter.h"

#include <algorithm>

#include "paddle/cinn/codegen/scalar_math.h"

namespace pir::cinn {
namespace {

using Kind = Node::Kind;
using enum ScalarOp;

// After these, a change in the last bit can become a change of a whole step.
bool IsDiscontinuous(const Node& node) {
  if (node.kind == Kind::kCast) return !IsFloat(node.dtype);
  return node.kind == Kind::kMap && (node.fn == kFloor || node.fn == kCeil || node.fn == kRound ||
                                     node.fn == kTrunc || node.fn == kEqual);
}

}  // namespace

MapEmitter::MapEmitter(std::span<const Node> nodes, const Target& target)
    : nodes_(nodes),
      target_(target),
      uses_(nodes.size()),
      contracts_(std::ranges::none_of(nodes, IsDiscontinuous)) {
  for (const Node& node : nodes) {
    for (const int operand : node.operands) ++uses_[operand];
  }
}

Val MapEmitter::Emit(const Node& node, FunctionRef<Val(int)> evaluate,
                     FunctionRef<void(const Val&)> fail_if) const {
  const auto operand = [&](const Node& of, size_t i) { return evaluate(of.operands[i]); };
  const bool is_float = IsFloat(node.dtype);
  for (size_t i = 0; is_float && node.operands.size() == 2 && i < 2; ++i) {
    const Node& side = nodes_[node.operands[i]];
    const bool is_product =
        side.kind == Kind::kMap && side.fn == kMul && uses_[node.operands[i]] == 1;
    if (node.fn == kAdd && is_product && contracts_) {
      return Fma(operand(side, 0), operand(side, 1), operand(node, 1 - i));
    }
    // A literal is not NaN, so the bare instruction passes on a NaN from the other side.
    if ((node.fn == kMax || node.fn == kMin) && side.kind == Kind::kLiteral) {
      return (node.fn == kMax ? Max : Min)(operand(node, i), operand(node, 1 - i));
    }
  }
  Vals operands;
  for (size_t i = 0; i < node.operands.size(); ++i) operands.push_back(operand(node, i));
  if (!is_float && (node.fn == kDiv || node.fn == kFloorDiv || node.fn == kRem)) {
    const Val zero = Equal(operands[1], 0);
    fail_if(zero);
    operands[1] = Select(zero, 1, operands[1]);
  }
  return EmitScalarOp(node.fn, operands, target_);
}

}  // namespace pir::cinn
