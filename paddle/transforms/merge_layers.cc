#include "paddle/transforms/merge_layers.h"

#include <algorithm>

#include "paddle/dialect/prim/prim.h"
#include "paddle/dialect/prim/prim_ops.h"
#include "paddle/transforms/ir_tracer.h"
#include "paddle/transforms/layer.h"

namespace pir {
namespace {

Var AsMatrix(const Var& weights) {
  return nd::Reshape(weights, {FloorDiv(weights.numel(), weights.dim(-1)), weights.dim(-1)});
}

// pointwise(layer(x, a), b) => layer(x, a @ b)
bool ComposeLayers(Operation* op, PatternRewriter& rewriter) {
  const std::optional<Layer> second = Layer::Of(op->result(0));
  if (!second || !second->is_pointwise()) return rewriter.Decline("not a pointwise layer");
  const std::optional<Layer> first = Layer::Of(second->x);
  if (!first || first->groups != 1 || !second->x.HasOneUse()) {
    return rewriter.Decline("input is not an unshared dense layer");
  }
  const int64_t apart = (first->weights.numel() + second->weights.numel()).value();
  Shape shape = first->weights.shape();
  shape.back() = second->outputs();
  if (Product(shape).value() > apart) return rewriter.Decline("one layer would be larger");
  return ReplaceWith(op, rewriter, [&] {
    const Var product = nd::Matmul(AsMatrix(first->weights), AsMatrix(second->weights));
    return first->Apply(VarOf(first->x), nd::Reshape(product, shape));
  });
}

// sum(pointwise(x) + b) => pointwise(sum(x)) + count * b
// A squeeze-excite block then needs no finished map before it can scale the layer's result.
bool SumBeforeMix(prim::ReduceOp reduce, PatternRewriter& rewriter) {
  if (reduce.fn() != ScalarOp::kAdd) return rewriter.Decline("not a sum");
  const std::optional<ChannelOp> bias = ChannelOp::Of(reduce.x(), ScalarOp::kAdd);
  const std::optional<Layer> layer = Layer::Of(bias ? bias->x : reduce.x());
  if (!layer || !layer->is_pointwise()) return rewriter.Decline("input is not a pointwise layer");
  if (layer->inputs() > layer->outputs()) return rewriter.Decline("the sum would be wider");
  const Var x = VarOf(layer->x);
  const Ints axes = reduce.axes();
  if (axes.empty() || axes.back() == x.rank() - 1) return rewriter.Decline("channels are summed");
  return ReplaceWith(reduce, rewriter, [&] {
    const Var sum = layer->Apply(nd::Sum(x, axes));
    Dim count = 1;
    for (const int64_t axis : axes) count *= x.dim(axis);
    return bias ? sum + nd::FromDim(count, x.dtype()) * bias->constant : sum;
  });
}

// The filter of `small`, with zeros around it so that it lines up with that of `large`; or nothing.
Var Embedded(const Layer& small, const Layer& large) {
  if (!small.is_conv() || small.x != large.x || small.strides != large.strides ||
      small.groups != large.groups || small.outputs() != large.outputs() ||
      small.dilations != Ints{1, 1} || large.dilations != Ints{1, 1}) {
    return {};
  }
  const Tracer fold;
  Var filter = small.weights;
  for (const int axis : {0, 1}) {
    const Dim before = large.pads[axis] - small.pads[axis];
    const Dim after = large.pads[axis + 2] - small.pads[axis + 2];
    if (before + filter.dim(axis) + after != large.weights.dim(axis) || !before.is_constant() ||
        before.value() < 0 || after.value() < 0) {
      return {};
    }
    filter = nd::Pad(filter, axis, before, after);
  }
  return filter;
}

// (conv(x, a) + b) + (conv(x, c) + d) => conv(x, a + c) + (b + d)
bool AddFilters(prim::MapOp add, PatternRewriter& rewriter) {
  if (add.fn() != ScalarOp::kAdd) return false;
  std::optional<BiasedLayer> large = BiasedLayer::Of(add.operand_source(0));
  std::optional<BiasedLayer> small = BiasedLayer::Of(add.operand_source(1));
  if (!large || !small || !std::ranges::all_of(add.xs(), &Value::HasOneUse)) {
    return rewriter.Decline("operands are not two unshared layers");
  }
  if (large->layer.weights.numel().value() < small->layer.weights.numel().value()) {
    std::swap(large, small);
  }
  const Layer& layer = large->layer;
  const Var filter = Embedded(small->layer, layer);
  if (!filter) return rewriter.Decline("neither window holds the other");
  return ReplaceWith(add, rewriter, [&] {
    return layer.Apply(VarOf(layer.x), layer.weights + filter) + (large->bias + small->bias);
  });
}

}  // namespace

void MergeLayers(Program& program) {
  RewritePatternSet patterns(program.ir_context());
  patterns.Add(SumBeforeMix).Add(AddFilters);
  patterns.Add(PatternRoot::Of<prim::ConvOp>(), ComposeLayers);
  patterns.Add(PatternRoot::Of<prim::MatmulOp>(), ComposeLayers);
  Rewrite(program, patterns);
}

}  // namespace pir
