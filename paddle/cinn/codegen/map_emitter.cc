#include "paddle/cinn/codegen/map_emitter.h"

#include <algorithm>
#include <cmath>

#include "paddle/cinn/codegen/scalar_math.h"
#include "paddle/cinn/codegen/words.h"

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

MapEmitter::MapEmitter(std::span<const Node> nodes, const Target& target, bool inexact)
    : nodes_(nodes),
      target_(target),
      uses_(nodes.size()),
      contracts_(inexact || std::ranges::none_of(nodes, IsDiscontinuous)) {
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
    // An anchor too may end in a multiplication.
    const bool may_be_product =
        side.kind == Kind::kAnchor || (side.kind == Kind::kMap && side.fn == kMul);
    if (node.fn == kAdd && may_be_product && uses_[node.operands[i]] == 1 && contracts_) {
      return AddToProduct(operand(node, i), operand(node, 1 - i));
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

Val MapEmitter::EmitCast(const Node& node, FunctionRef<Val(int)> evaluate) const {
  const Node& x = nodes_[node.operands[0]];
  const bool rounds = x.kind == Kind::kMap && x.fn == kRound && x.dtype == DataType::kFloat32;
  if (rounds && IsInteger(node.dtype) && SizeOf(node.dtype) <= 2) {
    // Quantising needs no saturation, and the low bits of a NaN are zero.
    const auto [low, high] = Bounds(x.operands[0]);
    if (low >= (node.dtype == DataType::kUInt8 ? 0 : -128) && high <= 127) {
      const Val shifted = evaluate(x.operands[0]) + kRoundingShift;
      return Convert(Reinterpret(shifted, DataType::kInt32), node.dtype);
    }
  }
  return cinn::EmitCast(evaluate(node.operands[0]), node.dtype);
}

std::pair<double, double> MapEmitter::Bounds(int node) const {
  const Node& x = nodes_[node];
  // A literal that is an argument may be anything.
  if (x.kind == Kind::kLiteral && x.number.is_constant())
    return {x.literal.ToDouble(), x.literal.ToDouble()};
  if (x.kind != Kind::kMap || (x.fn != kMax && x.fn != kMin) ||
      nodes_[x.operands[1]].kind != Kind::kLiteral) {
    return {-HUGE_VAL, HUGE_VAL};
  }
  const auto [a, b] = std::pair(Bounds(x.operands[0]), Bounds(x.operands[1]));
  return x.fn == kMax ? std::pair(std::max(a.first, b.first), std::max(a.second, b.second))
                      : std::pair(std::min(a.first, b.first), std::min(a.second, b.second));
}

}  // namespace pir::cinn
