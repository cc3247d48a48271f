#include "paddle/transforms/mix_before_upsampling.h"

#include <algorithm>
#include <unordered_map>

#include "paddle/dialect/prim/prim.h"
#include "paddle/dialect/prim/prim_ops.h"
#include "paddle/transforms/ir_tracer.h"
#include "paddle/transforms/layer.h"
#include "paddle/transforms/size_hints.h"

namespace pir {
namespace {

// Bicubic interpolation along two axes is this many ops deep.
constexpr int kMaxDepth = 10;
// With fewer channels, a second layer and a sum cost more than they save.
constexpr int64_t kMinChannels = 16;

bool SparesChannels(Value x) { return ShapeOf(x).empty() || ShapeOf(x).back() == 1; }

// The linear functions of one map that treat all its channels alike, and each on its own.
class Resampling {
 public:
  // The map that `value` is such a function of. That may be `value` itself.
  Value Source(Value value, int depth = 0) {
    if (const auto known = sources_.find(value); known != sources_.end()) return known->second;
    Value source;
    for (const Value x : depth < kMaxDepth ? LinearOperands(value) : std::vector<Value>()) {
      const Value own = Source(x, depth + 1);
      source = !source || source == own ? own : value;
    }
    return sources_[value] = source ? source : value;
  }

  // The same function of another map.
  Var Replay(Value value, const Var& source) {
    if (sources_.at(value) == value) return source;
    if (const auto known = replayed_.find(value); known != replayed_.end()) return known->second;
    const std::vector<Value> linear = LinearOperands(value);
    Vars xs;
    for (const Value x : value.defining_op()->operands_source())
      xs.push_back(std::ranges::count(linear, x) > 0 ? Replay(x, source) : VarOf(x));
    const auto repeat = value.defining_op<prim::RepeatOp>();
    const auto gather = value.defining_op<prim::GatherOp>();
    return replayed_[value] = repeat   ? prim::Repeat(xs[0], repeat.factors())
                              : gather ? prim::Gather(xs[0], xs[1], gather.axis())
                                       : prim::Map(xs, value.defining_op<prim::MapOp>().fn());
  }

 private:
  static std::vector<Value> LinearOperands(Value value) {
    if (SparesChannels(value)) return {};
    if (const auto repeat = value.defining_op<prim::RepeatOp>())
      return repeat.factors().back() == 1 ? std::vector{repeat.x()} : std::vector<Value>();
    if (const auto gather = value.defining_op<prim::GatherOp>())
      return SparesChannels(gather.index()) ? std::vector{gather.x()} : std::vector<Value>();
    const auto map = value.defining_op<prim::MapOp>();
    std::vector<Value> xs = map ? map.xs() : std::vector<Value>();
    const size_t weights = std::erase_if(xs, SparesChannels);
    const bool is_sum = map && (map.fn() == ScalarOp::kAdd || map.fn() == ScalarOp::kSub);
    const bool is_scaled = map && map.fn() == ScalarOp::kMul;
    return (is_sum && weights == 0) || (is_scaled && weights == 1) ? xs : std::vector<Value>();
  }

  std::unordered_map<Value, Value> sources_;
  std::unordered_map<Value, Var> replayed_;
};

bool IsUpsampled(Value x) {
  return 2 * TypicalSize(ShapeOf(Resampling().Source(x))) <= TypicalSize(ShapeOf(x));
}

// What repeats the pixels of a map, and how often along each axis.
struct Repetition {
  explicit Repetition(Value value) : x(value) {
    while (const auto repeat = x.defining_op<prim::RepeatOp>()) {
      std::ranges::transform(factors, repeat.factors(), factors.begin(), std::multiplies());
      x = repeat.x();
    }
  }

  bool IsEven() const {
    return factors[0] == 1 && factors[1] % 2 == 0 && factors[2] % 2 == 0 && factors[3] == 1;
  }
  Var Halved() const {
    return nd::Repeat(nd::Repeat(VarOf(x), 1, factors[1] / 2), 2, factors[2] / 2);
  }

  Value x;
  Ints factors = {1, 1, 1, 1};
};

// Whether the window is odd, wider than a pixel, and keeps the size of the map.
bool IsCentred(const Layer& layer) {
  const int64_t reach = layer.weights.dim(0).value() / 2;
  return reach > 0 && layer.weights.dim(0) == 2 * reach + 1 &&
         layer.weights.dim(1) == 2 * reach + 1 && layer.strides == Ints{1, 1} &&
         layer.dilations == Ints{1, 1} && layer.pads == Shape(4, reach);
}

// Taps that fall on the same small pixel are added: first 0 and 1, 2 and 3, and so on, and for the
// next output 1 and 2, 3 and 4. The two filters lie side by side along the outputs.
Var ByPhase(const Var& filter, int axis) {
  Vars phases;
  for (const int64_t before : {0, 1}) {
    const Var padded = nd::Pad(filter, axis, before, 1 - before);
    const Dim taps = FloorDiv(padded.dim(axis), 2);
    phases.push_back(nd::Slice(padded, axis, 0, taps, 2) + nd::Slice(padded, axis, 1, taps, 2));
  }
  return nd::Concat(phases, -1);
}

// conv(repeat(x, 2, 2), filter), for a centred window.
Var ConvDoubled(const Var& x, const Var& filter) {
  const int64_t reach = filter.dim(0).value() / 2;
  const Var y =
      prim::Conv(x, ByPhase(ByPhase(filter, 1), 0), {1, 1}, {1, 1}, Shape(4, (reach + 1) / 2), 1);
  const Var phases = nd::Reshape(y, {y.dim(0), y.dim(1), y.dim(2), 2, 2 * filter.dim(3)});
  const Var large = nd::Reshape(nd::SwapAxes(phases, 2, 3),
                                {y.dim(0), 2 * y.dim(1), 2 * y.dim(2), filter.dim(3)});
  return nd::Slice(nd::Slice(large, 1, reach % 2, 2 * x.dim(1)), 2, reach % 2, 2 * x.dim(2));
}

// Some of a layer's inputs, with their weights.
struct Parts {
  Var Inputs(FunctionRef<Var(Value)> get) const {
    Vars xs;
    std::ranges::transform(values, std::back_inserter(xs), get);
    return nd::Concat(xs, -1);
  }

  std::vector<Value> values;
  Vars weights;
  int64_t channels = 0;
};

bool ConvolveSmall(prim::ConvOp conv, PatternRewriter& rewriter) {
  const std::optional<Layer> layer = Layer::Of(conv.out());
  if (!layer || layer->groups != 1) return rewriter.Decline("not a dense layer");
  const bool pointwise = layer->is_pointwise();
  if (!pointwise && !IsCentred(*layer)) return rewriter.Decline("the window is irregular");

  const auto concat = layer->x.defining_op<prim::ConcatOp>();
  const std::vector<Value> inputs =
      concat && concat.axis() == 3 ? concat.xs() : std::vector{layer->x};
  const auto is_small = [&](Value x) {
    return pointwise ? IsUpsampled(x) : Repetition(x).IsEven();
  };
  if (std::ranges::none_of(inputs, is_small)) return rewriter.Decline("no input is upsampled");
  Parts small;
  Parts large;
  for (const Value x : inputs) {
    const Dim channels = ShapeOf(x).back();
    if (!channels.is_constant()) return rewriter.Decline("the channels of a part are not known");
    const Tracer fold;
    Parts& parts = is_small(x) ? small : large;
    parts.values.push_back(x);
    parts.weights.push_back(
        nd::Slice(layer->weights, 2, small.channels + large.channels, channels));
    parts.channels += channels.value();
  }
  const bool is_simple = pointwise && inputs.size() == 1;
  if (!is_simple && small.channels < std::max(kMinChannels, large.channels / (pointwise ? 2 : 1)))
    return rewriter.Decline("few of the channels are upsampled");

  return ReplaceWith(conv, rewriter, [&] {
    Var sum;
    const auto add = [&](const Var& term) { sum = sum ? sum + term : term; };
    for (size_t i = 0; pointwise && i < small.values.size(); ++i) {
      Resampling resampling;
      const Var source = VarOf(resampling.Source(small.values[i]));
      add(resampling.Replay(small.values[i], layer->Apply(source, small.weights[i])));
    }
    if (!pointwise) {
      add(ConvDoubled(small.Inputs([](Value x) { return Repetition(x).Halved(); }),
                      nd::Concat(small.weights, 2)));
    }
    if (large.channels > 0)
      add(layer->Apply(large.Inputs([](Value x) { return VarOf(x); }),
                       nd::Concat(large.weights, 2)));
    return sum;
  });
}

// pointwise(interleave(x)) => interleave(pointwise(x)), as after a transposed convolution
bool MixBeforeInterleaving(prim::ConvOp conv, PatternRewriter& rewriter) {
  const std::optional<Layer> layer = Layer::Of(conv.out());
  if (!layer || !layer->is_pointwise() || layer->outputs() >= layer->inputs())
    return rewriter.Decline("not a pointwise layer that narrows");
  const auto reshape = layer->x.defining_op<prim::ReshapeOp>();
  const auto transpose =
      reshape ? reshape.x().defining_op<prim::TransposeOp>() : prim::TransposeOp();
  if (!transpose || !layer->x.HasOneUse() || !reshape.x().HasOneUse())
    return rewriter.Decline("input is not an unshared interleaving");
  const Var x = VarOf(transpose.x());
  if (transpose.perm().back() != x.rank() - 1 || x.dim(-1) != layer->inputs())
    return rewriter.Decline("channels move");
  return ReplaceWith(conv, rewriter, [&] {
    const Var y = nd::Matmul(x, nd::Reshape(layer->weights, {layer->inputs(), layer->outputs()}));
    return nd::Reshape(nd::Transpose(y, transpose.perm()), ShapeOf(conv.out()));
  });
}

}  // namespace

void MixBeforeUpsampling(Program& program) {
  RewritePatternSet patterns(program.ir_context());
  patterns.Add(ConvolveSmall);
  patterns.Add(MixBeforeInterleaving);
  Rewrite(program, patterns);
}

}  // namespace pir
