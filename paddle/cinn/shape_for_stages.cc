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

// pointwise(x, w) => pointwise(x[:n], w[:n]) + pointwise(x[n:], w[n:])
bool SplitDepth(Operation* op, PatternRewriter& rewriter) {
  const std::optional<Layer> layer = Layer::Of(op->result(0));
  if (!layer || !layer->is_pointwise() || layer->inputs() <= kMaxDepth)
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
  patterns.Add(ReduceRowsFirst).Add(RepeatChannels);
  patterns.Add(PatternRoot::Of<prim::ConvOp>(), SplitDepth);
  patterns.Add(PatternRoot::Of<prim::MatmulOp>(), SplitDepth);
  Rewrite(program, patterns);
}

}  // namespace pir::cinn
