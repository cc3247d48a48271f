#include "paddle/transforms/layer.h"

#include <algorithm>
#include <cmath>

#include "paddle/dialect/op/types.h"
#include "paddle/dialect/prim/prim.h"
#include "paddle/dialect/prim/prim_ops.h"
#include "paddle/transforms/ir_tracer.h"

namespace pir {
namespace {

bool IsFinite(const Tensor& constant) {
  for (int64_t i = 0; i < constant.numel(); ++i) {
    if (!std::isfinite(constant.At(i).ToDouble())) return false;
  }
  return true;
}

}  // namespace

std::optional<double> ScalarOf(Value value) {
  const auto constant = value.defining_op<prim::ConstantOp>();
  if (!constant || IsComplex(constant.dtype()) || constant.values().size() != 1) return {};
  return constant.values()[0].ToDouble();
}

Value IntegersBehind(Value value) {
  const auto cast = value.defining_op<prim::CastOp>();
  if (!cast) return {};
  const DataType dtype = DataTypeOf(cast.x().type());
  return IsInteger(dtype) && SizeOf(dtype) <= 2 ? cast.x() : Value();
}

std::optional<Layer> Layer::Of(Value value) {
  const auto conv = value.defining_op<prim::ConvOp>();
  if (!conv && !value.defining_op<prim::MatmulOp>()) return std::nullopt;
  const Value weights = value.defining_op()->operand_source(1);
  if (!IsConstant(weights) || DataTypeOf(value.type()) != DataType::kFloat32) return std::nullopt;
  Layer layer{value.defining_op()->operand_source(0), VarOf(weights)};
  const Var& w = layer.weights;
  if (w.numel() == 0) return std::nullopt;
  if (!conv) return w.numel() == w.dim(-2) * w.dim(-1) ? std::optional(layer) : std::nullopt;
  layer.strides = conv.strides();
  layer.dilations = conv.dilations();
  layer.pads = conv.pads();
  layer.groups = conv.groups();
  return layer;
}

bool Layer::is_pointwise() const {
  return !is_conv() || (weights.dim(0) == 1 && weights.dim(1) == 1 && strides == Ints{1, 1} &&
                        !is_padded() && groups == 1);
}

bool Layer::IsQuantised() const {
  if (!integers()) return false;
  const size_t bytes = SizeOf(DataTypeOf(integers().type()));
  if (inputs() / groups * bytes % 4 != 0) return false;
  const Tensor& w = weights.tensor();
  std::vector<int64_t> sizes(outputs());
  for (const float* next = w.data<float>(); next != w.data<float>() + w.numel();) {
    for (int64_t& size : sizes) {
      const float level = *next++;
      if (!(level >= -128 && level <= 127) || level != static_cast<float>(static_cast<int>(level)))
        return false;
      size += std::abs(static_cast<int>(level));
    }
  }
  return std::ranges::max(sizes) * (bytes == 1 ? 1 << 8 : 1 << 15) <= INT32_MAX;
}

Var Layer::Apply(const Var& input, const Var& new_weights) const {
  if (is_conv()) return prim::Conv(input, new_weights, strides, dilations, pads, groups);
  return nd::Matmul(input, nd::Reshape(new_weights, {new_weights.dim(-2), new_weights.dim(-1)}));
}

Var Layer::AlongInputs(const Var& channels) const {
  if (channels.numel() == 1) return channels;
  const Var by_group = nd::SwapAxes(nd::Reshape(channels, {groups, weights.dim(-2)}), 0, 1);
  return groups == 1 ? by_group : nd::Repeat(by_group, 1, outputs() / groups);
}

std::optional<ChannelOp> ChannelOp::Of(Value value, ScalarOp fn) {
  const auto map = value.defining_op<prim::MapOp>();
  const ScalarOp inverse = fn == ScalarOp::kAdd ? ScalarOp::kSub : ScalarOp::kDiv;
  if (!map || DataTypeOf(value.type()) != DataType::kFloat32) return std::nullopt;
  const ScalarOp actual = map.fn();
  if (actual != fn && actual != inverse) return std::nullopt;
  const size_t side = actual == fn && IsConstant(map.operand_source(0)) ? 0 : 1;
  const Value x = map.operand_source(1 - side);
  if (!IsConstant(map.operand_source(side)) || x.type() != value.type()) return std::nullopt;

  Var constant = VarOf(map.operand_source(side));
  if (constant.rank() > 0 && constant.numel() != constant.dim(-1)) return std::nullopt;
  const Tracer fold;
  constant = nd::Reshape(constant, {constant.numel()});
  if (actual == inverse) constant = fn == ScalarOp::kAdd ? -constant : 1 / constant;
  return IsFinite(constant.tensor()) ? std::optional(ChannelOp{x, constant}) : std::nullopt;
}

std::optional<BiasedLayer> BiasedLayer::Of(Value value) {
  const std::optional<ChannelOp> add = ChannelOp::Of(value, ScalarOp::kAdd);
  const Value linear = add ? add->x : value;
  const std::optional<Layer> layer = Layer::Of(linear);
  if (!layer || !linear.HasOneUse()) return std::nullopt;
  return BiasedLayer{*layer, add ? add->constant : nd::Constant(0, DataType::kFloat32)};
}

}  // namespace pir
