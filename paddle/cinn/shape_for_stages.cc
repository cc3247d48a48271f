#include "paddle/cinn/shape_for_stages.h"

#include "paddle/dialect/prim/prim.h"
#include "paddle/dialect/prim/prim_ops.h"
#include "paddle/runtime/tiles/runs.h"
#include "paddle/transforms/ir_tracer.h"
#include "paddle/transforms/layer.h"
#include "paddle/transforms/size_hints.h"

namespace pir::cinn {
namespace {

// Below this, one thread folds it all sooner than two could meet.
constexpr double kMinSplitElements = 1 << 15;

// At this depth, a panel of weights and a hundred points take about 750 KB.
constexpr int64_t kMaxDepth = 1536;

// Separating a dilated convolution's grids copies its input and output, and pads each grid.
constexpr int64_t kMinWeightsPerChannel = 256;
constexpr int64_t kMaxGridStep = 8;

// reduce(x, [1, 2]) => reduce(reduce(x, [2]), [1])
bool ReduceRowsFirst(prim::ReduceOp reduce, PatternRewriter& rewriter) {
  const Ints axes = reduce.axes();
  const Var x = VarOf(reduce.x());
  if (axes.size() < 2 || axes[0] > 1) return rewriter.Decline("the rows stay apart");
  if (TypicalSize(x.shape()) < kMinSplitElements) return rewriter.Decline("the tensor is small");
  return ReplaceWith(reduce, rewriter, [&] {
    return nd::Reduce(reduce.fn(), nd::Reduce(reduce.fn(), x, {axes.begin() + 1, axes.end()}),
                      {axes[0]});
  });
}

// conv(x, w, groups = channels) => conv(repeat(x), w, groups = filters)
bool RepeatChannels(prim::ConvOp conv, PatternRewriter& rewriter) {
  std::optional<Layer> layer = Layer::Of(conv.out());
  if (!layer || layer->groups == 1 || layer->inputs() != layer->groups ||
      layer->outputs() == layer->groups) {
    return rewriter.Decline("not depthwise with a multiplier");
  }
  const int64_t multiplier = layer->outputs() / layer->groups;
  layer->groups = layer->outputs();
  return ReplaceWith(conv, rewriter,
                     [&] { return layer->Apply(nd::Repeat(VarOf(layer->x), -1, multiplier)); });
}

// A dilated convolution is a plain one on each of the grids of pixels that are a dilation apart. As
// a batch, those suit Winograd's algorithm.
bool SeparateGrids(prim::ConvOp conv, PatternRewriter& rewriter) {
  std::optional<Layer> layer = Layer::Of(conv.out());
  if (!layer || layer->dilations == Ints{1, 1} || layer->strides != Ints{1, 1} ||
      layer->groups != 1) {
    return rewriter.Decline("not a dense, dilated convolution with no stride");
  }
  if (layer->integers()) return rewriter.Decline("integers are fast enough as they are");
  const int64_t weights = layer->weights.numel().value();
  if (weights < kMinWeightsPerChannel * (layer->inputs() + layer->outputs()))
    return rewriter.Decline("the copies would cost more than is saved");
  const Ints steps = std::exchange(layer->dilations, {1, 1});
  const Shape pads = std::exchange(layer->pads, Shape(4, 0));
  const Shape out = ShapeOf(conv.out());
  const Shape grid = {CeilDiv(out[1], steps[0]), CeilDiv(out[2], steps[1])};
  for (const int i : {0, 1}) {
    if (steps[i] > 1 && (steps[i] > kMaxGridStep || TypicalValue(grid[i]) < 4))
      return rewriter.Decline("the grids would be mostly padding");
  }
  return ReplaceWith(conv, rewriter, [&] {
    Var x = VarOf(layer->x);
    Shape reach;
    for (const int i : {0, 1}) {
      reach.push_back(grid[i] + layer->weights.dim(i) - 1);
      x = nd::Pad(x, i + 1, pads[i], pads[i + 2] + grid[i] * steps[i] - out[i + 1]);
    }
    x = nd::Reshape(x, {out[0], reach[0], steps[0], reach[1], steps[1], x.dim(3)});
    x = nd::Reshape(nd::Transpose(x, {0, 2, 4, 1, 3, 5}),
                    {out[0] * steps[0] * steps[1], reach[0], reach[1], x.dim(5)});
    Var y = nd::Reshape(layer->Apply(x), {out[0], steps[0], steps[1], grid[0], grid[1], out[3]});
    y = nd::Reshape(nd::Transpose(y, {0, 3, 1, 4, 2, 5}),
                    {out[0], grid[0] * steps[0], grid[1] * steps[1], out[3]});
    return nd::Slice(nd::Slice(y, 1, 0, out[1]), 2, 0, out[2]);
  });
}

// pointwise(x, w) => pointwise(x[:n], w[:n]) + pointwise(x[n:], w[n:])
bool SplitDepth(Operation* op, PatternRewriter& rewriter) {
  const std::optional<Layer> layer = Layer::Of(op->result(0));
  if (!layer || !layer->is_pointwise() || layer->inputs() <= kMaxDepth || layer->integers())
    return rewriter.Decline("not a deep product");
  const Var x = VarOf(layer->x);
  if (TypicalSize(x.shape()) < 100 * kMaxDepth) return rewriter.Decline("the input fits as it is");
  const int64_t depth = layer->inputs();
  const int64_t step = RoundUp(DivideUp(depth, DivideUp(depth, 2 * kMaxDepth / 3)), 48);
  return ReplaceWith(op, rewriter, [&] {
    Var sum;
    for (int64_t start = 0; start < depth; start += step) {
      const int64_t size = std::min(step, depth - start);
      const Var part =
          layer->Apply(nd::Slice(x, -1, start, size), nd::Slice(layer->weights, -2, start, size));
      sum = sum ? sum + part : part;
    }
    return sum;
  });
}

}  // namespace

void ShapeForStages(Program& program) {
  RewritePatternSet patterns(program.ir_context());
  patterns.Add(ReduceRowsFirst).Add(RepeatChannels).Add(SeparateGrids);
  patterns.Add(PatternRoot::Of<prim::ConvOp>(), SplitDepth);
  patterns.Add(PatternRoot::Of<prim::MatmulOp>(), SplitDepth);
  Rewrite(program, patterns);
}

}  // namespace pir::cinn
