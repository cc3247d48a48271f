#include "paddle/transforms/fold_affine.h"

#include <algorithm>

#include "paddle/dialect/prim/prim.h"
#include "paddle/dialect/prim/prim_ops.h"
#include "paddle/dialect/prim/reshape_groups.h"
#include "paddle/transforms/ir_tracer.h"
#include "paddle/transforms/layer.h"

namespace pir {
namespace {

// (layer(x, w) + b) * c => layer(x, w * c) + b * c
bool FoldOutputScale(prim::MapOp map, PatternRewriter& rewriter) {
  const std::optional<ChannelOp> scale = ChannelOp::Of(map.out(), ScalarOp::kMul);
  if (!scale) return rewriter.Decline("not a scale by channel");
  const std::optional<BiasedLayer> biased = BiasedLayer::Of(scale->x);
  if (!biased || !scale->x.HasOneUse()) return rewriter.Decline("input is not an unshared layer");
  if (biased->layer.IsQuantised()) return rewriter.Decline("the weights must stay whole");
  return ReplaceWith(map, rewriter, [&] {
    const Layer& layer = biased->layer;
    const Var scaled = layer.Apply(VarOf(layer.x), layer.weights * scale->constant);
    const bool has_bias = !!scale->x.defining_op<prim::MapOp>();
    return has_bias ? scaled + biased->bias * scale->constant : scaled;
  });
}

// (layer(x) + b) + c => layer(x) + (b + c)
bool MergeBiases(prim::MapOp map, PatternRewriter& rewriter) {
  const std::optional<ChannelOp> outer = ChannelOp::Of(map.out(), ScalarOp::kAdd);
  if (!outer || !outer->x.HasOneUse()) return rewriter.Decline("not a shift of an unshared value");
  const std::optional<ChannelOp> inner = ChannelOp::Of(outer->x, ScalarOp::kAdd);
  if (!inner || !Layer::Of(inner->x)) return rewriter.Decline("input is not a layer with a bias");
  return ReplaceWith(map, rewriter,
                     [&] { return VarOf(inner->x) + (inner->constant + outer->constant); });
}

// (layer(x) * a + b) * c => layer(x) * (a * c) + b * c, where `a` could not go into the weights
bool MergeScales(prim::MapOp map, PatternRewriter& rewriter) {
  const std::optional<ChannelOp> outer = ChannelOp::Of(map.out(), ScalarOp::kMul);
  if (!outer || !outer->x.HasOneUse()) return rewriter.Decline("not a scale of an unshared value");
  const std::optional<ChannelOp> bias = ChannelOp::Of(outer->x, ScalarOp::kAdd);
  const std::optional<ChannelOp> inner = ChannelOp::Of(bias ? bias->x : outer->x, ScalarOp::kMul);
  if (!inner || !Layer::Of(inner->x)) return rewriter.Decline("input is not a scaled layer");
  return ReplaceWith(map, rewriter, [&] {
    const Var scaled = VarOf(inner->x) * (inner->constant * outer->constant);
    return bias ? scaled + bias->constant * outer->constant : scaled;
  });
}

// layer(x * a, w) => layer(x, a * w)
// layer(x + b, w) => layer(x, w) + layer(b, w), where there is no padding
bool FoldInput(Operation* op, PatternRewriter& rewriter) {
  const std::optional<Layer> layer = Layer::Of(op->result(0));
  if (!layer || !layer->x.HasOneUse()) return rewriter.Decline("not a layer on an unshared input");
  const Var& w = layer->weights;
  if (const std::optional<ChannelOp> scale = ChannelOp::Of(layer->x, ScalarOp::kMul)) {
    return ReplaceWith(op, rewriter, [&] {
      return layer->Apply(VarOf(scale->x), w * layer->AlongInputs(scale->constant));
    });
  }
  const std::optional<ChannelOp> shift = ChannelOp::Of(layer->x, ScalarOp::kAdd);
  if (!shift) return rewriter.Decline("input is not scaled or shifted");
  if (layer->is_padded()) return rewriter.Decline("the padding would not be shifted");
  // A shift of the model's input may be what centres it, and then the sum would cancel badly.
  if (!shift->x.defining_op<prim::MapOp>() && !Layer::Of(shift->x)) {
    return rewriter.Decline("the shift is not part of an epilogue");
  }
  return ReplaceWith(op, rewriter, [&] {
    const Var bias =
        nd::Sum(w * layer->AlongInputs(shift->constant), nd::AxisRange(0, w.rank() - 1));
    return layer->Apply(VarOf(shift->x)) + bias;
  });
}

bool IsRearrangement(const Operation* op) {
  return op != nullptr && (op->isa<prim::ReshapeOp>() || op->isa<prim::TransposeOp>());
}

// Whether the value is a layer's result, after a few elementwise ops and rearrangements.
bool FollowsLayer(Value value) {
  constexpr size_t kMaxVisited = 32;
  std::vector<Value> visited = {value};
  for (size_t i = 0; i < std::min(visited.size(), kMaxVisited); ++i) {
    const Operation* op = visited[i].defining_op();
    if (op != nullptr && (op->isa<prim::ConvOp>() || op->isa<prim::MatmulOp>())) return true;
    if (!IsRearrangement(op) && !visited[i].defining_op<prim::MapOp>()) continue;
    std::ranges::remove_copy_if(op->operands_source(), std::back_inserter(visited), IsConstant);
  }
  return false;
}

// x / c => x * (1 / c), after a layer, whose last bit is uncertain anyway.
bool MultiplyByReciprocal(prim::MapOp map, PatternRewriter& rewriter) {
  if (map.fn() != ScalarOp::kDiv) return false;
  const std::optional<ChannelOp> scale = ChannelOp::Of(map.out(), ScalarOp::kMul);
  if (!scale || !FollowsLayer(scale->x)) return rewriter.Decline("not a scale after a layer");
  return ReplaceWith(map, rewriter, [&] { return VarOf(scale->x) * scale->constant; });
}

// A constant that broadcasts against a view's result, arranged for its operand; or nothing.
Var BeforeView(const Var& constant, Operation* view) {
  if (constant.numel() == 1) return nd::Reshape(constant, {});
  const Tracer fold;
  if (auto transpose = view->dyn_cast<prim::TransposeOp>()) {
    const Ints perm = transpose.perm();
    Ints inverse(perm.size());
    for (size_t i = 0; i < perm.size(); ++i) inverse[perm[i]] = static_cast<int64_t>(i);
    return nd::Transpose(constant, inverse);
  }
  if (!view->isa<prim::ReshapeOp>()) {  // A repeat, along axes on which the constant must not vary.
    const Ints factors = view->dyn_cast<prim::RepeatOp>().factors();
    for (int axis = 0; axis < constant.rank(); ++axis) {
      if (factors[axis] > 1 && constant.dim(axis) != 1) return {};
    }
    return constant;
  }
  const Shape from = ShapeOf(view->operand_source(0));
  const Shape to = ShapeOf(view->result(0));
  Shape expanded = constant.shape();
  Shape reshaped(from.size(), 1);
  for (const prim::ReshapeGroup& group : prim::ReshapeGroups(from, to)) {
    if (std::ranges::all_of(group.to, [&](int axis) { return constant.dim(axis) == 1; })) continue;
    for (const int axis : group.to) expanded[axis] = to[axis];
    for (const int axis : group.from) reshaped[axis] = from[axis];
  }
  // It must stay a small table, not grow to the size of the tensor.
  if (!IsStatic(expanded) || !IsStatic(reshaped) ||
      Product(expanded).value() > 64 * constant.numel().value()) {
    return {};
  }
  return nd::Reshape(nd::BroadcastTo(constant, expanded), reshaped);
}

bool IsSameView(const Operation* a, const Operation* b) {
  return a != nullptr && a->info() == b->info() && a->attribute("perm") == b->attribute("perm") &&
         ShapeOf(a->result(0)) == ShapeOf(b->result(0)) &&
         ShapeOf(a->operand_source(0)) == ShapeOf(b->operand_source(0));
}

// f(view(x), view(y), constant) => view(f(x, y, constant)), if x follows a layer or the view
// repeats elements.
bool HoistAboveView(prim::MapOp map, PatternRewriter& rewriter) {
  const std::vector<Value> operands = map.xs();
  const auto first = std::ranges::find_if_not(operands, IsConstant);
  Operation* view = first != operands.end() ? first->defining_op() : nullptr;
  const auto repeat = view != nullptr ? view->dyn_cast<prim::RepeatOp>() : prim::RepeatOp();
  if (!repeat && !(IsRearrangement(view) && FollowsLayer(*first))) {
    return rewriter.Decline("input is not a view of a layer");
  }
  const Shape shape = ShapeOf(map.out());
  if (ShapeOf(*first) != shape) return rewriter.Decline("the view is broadcast");
  Vars xs;
  for (const Value operand : operands) {
    if (IsConstant(operand)) {
      xs.push_back(BeforeView(VarOf(operand), view));
    } else if (IsSameView(operand.defining_op(), view)) {
      xs.push_back(VarOf(operand.defining_op()->operand_source(0)));
    } else {
      xs.emplace_back();
    }
    if (!xs.back()) return rewriter.Decline("another operand cannot be moved above the view");
  }
  return ReplaceWith(map, rewriter, [&] {
    const Var y = prim::Map(xs, map.fn());
    if (repeat) return prim::Repeat(y, repeat.factors());
    const auto transpose = view->dyn_cast<prim::TransposeOp>();
    return transpose ? nd::Transpose(y, transpose.perm()) : nd::Reshape(y, shape);
  });
}

}  // namespace

void FoldAffine(Program& program) {
  RewritePatternSet patterns(program.ir_context());
  patterns.Add(FoldOutputScale).Add(MergeBiases).Add(MergeScales);
  patterns.Add(MultiplyByReciprocal).Add(HoistAboveView);
  patterns.Add(PatternRoot::Of<prim::ConvOp>(), FoldInput);
  patterns.Add(PatternRoot::Of<prim::MatmulOp>(), FoldInput);
  Rewrite(program, patterns);
}

}  // namespace pir
