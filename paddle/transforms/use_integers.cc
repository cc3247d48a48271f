#include "paddle/transforms/use_integers.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "paddle/dialect/op/types.h"
#include "paddle/dialect/prim/prim.h"
#include "paddle/dialect/prim/prim_ops.h"
#include "paddle/transforms/ir_tracer.h"
#include "paddle/transforms/layer.h"

namespace pir {
namespace {

using enum ScalarOp;

constexpr DataType kFloat = DataType::kFloat32;
constexpr double kLowest = -128;
constexpr double kHighest = 127;
// How far from a whole number a few roundings of float32 can take a weight's level.
constexpr float kLevelTolerance = 1e-3F;
// Stretching by two units in the last place makes rounding to even send halves away from zero.
constexpr double kAwayFromZero = 1 + 0x1p-22;
// With so few channels, most of each word would be padding.
constexpr int64_t kMinDepth = 4;

// The operands of the map that defines the value, if it applies `fn`.
std::vector<Value> OperandsOf(Value value, ScalarOp fn) {
  const auto map = value.defining_op<prim::MapOp>();
  return map && map.fn() == fn ? map.xs() : std::vector<Value>();
}

// `fn(x, number)`
struct WithNumber {
  static std::optional<WithNumber> Of(Value value, ScalarOp fn) {
    const std::vector<Value> xs = OperandsOf(value, fn);
    const std::optional<double> number = xs.size() == 2 ? ScalarOf(xs[1]) : std::nullopt;
    if (!number || !std::isfinite(*number) || xs[0].type() != value.type()) return std::nullopt;
    return WithNumber{xs[0], *number};
  }

  Value x;
  double number;
};

// x, from select(0 < x, x, 0)
Value ReluOperand(Value value) {
  const std::vector<Value> xs = OperandsOf(value, kSelect);
  const std::vector<Value> less = xs.empty() ? xs : OperandsOf(xs[0], kLess);
  const bool is_relu =
      !less.empty() && less[1] == xs[1] && ScalarOf(less[0]) == 0 && ScalarOf(xs[2]) == 0;
  return is_relu ? xs[1] : Value();
}

// x, from select(x < 0, -m, m) with m = floor(abs(x) + 0.49999997)
Value RoundedAwayOperand(Value value) {
  const std::vector<Value> xs = OperandsOf(value, kSelect);
  if (xs.empty() || OperandsOf(xs[1], kNeg) != std::vector{xs[2]}) return {};
  const std::vector<Value> floored = OperandsOf(xs[2], kFloor);
  const std::vector<Value> less = OperandsOf(xs[0], kLess);
  if (floored.empty() || less.empty() || ScalarOf(less[1]) != 0) return {};
  const std::optional<WithNumber> sum = WithNumber::Of(floored[0], kAdd);
  const bool matches = sum && sum->number == std::nextafter(0.5F, 0.0F) &&
                       OperandsOf(sum->x, kAbs) == std::vector{less[0]};
  return matches ? less[0] : Value();
}

// round(clamp(x * factor, low, high)), which fits int8.
struct Quantiser {
  static std::optional<Quantiser> Of(Value value) {
    Quantiser q{value};
    while (q.TakeBound()) {
    }
    if (std::round(q.low) != q.low || std::round(q.high) != q.high) return std::nullopt;
    const std::vector<Value> rounded = OperandsOf(q.x, kRound);
    q.x = rounded.empty() ? RoundedAwayOperand(q.x) : rounded[0];
    if (!q.x) return std::nullopt;
    if (const auto scale = WithNumber::Of(q.x, kMul); scale && scale->number > 0) {
      q.x = scale->x;
      q.factor = scale->number;
    }
    while ((!q.Fits() || q.x.HasOneUse()) && q.TakeBound()) {
    }
    if (rounded.empty()) q.factor *= kAwayFromZero;
    for (double* bound : {&q.low, &q.high})
      *bound = rounded.empty() ? std::round(*bound) : std::nearbyint(*bound);
    return q.Fits() ? std::optional(q) : std::nullopt;
  }

  bool Fits() const { return low > kLowest - 0.5 && high < kHighest + 0.5; }

  // Takes in a bound on `x`, if one defines it.
  bool TakeBound() {
    const Value relu = ReluOperand(x);
    const auto lower = relu ? WithNumber{relu, 0} : WithNumber::Of(x, kMax);
    const auto bound = lower ? lower : WithNumber::Of(x, kMin);
    if (!bound) return false;
    const double level = std::clamp(bound->number * factor, low, high);
    (lower ? low : high) = level;
    x = bound->x;
    return true;
  }

  Value x;
  double factor = 1;
  double low = -HUGE_VAL;
  double high = HUGE_VAL;
};

bool MovesElements(const Operation* op) {
  return op != nullptr &&
         (op->isa<prim::ReshapeOp>() || op->isa<prim::TransposeOp>() || op->isa<prim::RepeatOp>());
}

// What an op that moves elements would make of `x`.
Var MoveLike(const Operation& op, const Var& x) {
  if (auto transpose = op.dyn_cast<prim::TransposeOp>()) return nd::Transpose(x, transpose.perm());
  if (auto repeat = op.dyn_cast<prim::RepeatOp>()) return prim::Repeat(x, repeat.factors());
  return nd::Reshape(x, ShapeOf(op.result(0)));
}

// x * factor, without another multiplication if `x` is gated, as by hardswish or squeeze-excite.
Var Scaled(Value x, double factor, int depth = 5) {
  if (depth == 0 || !x.HasOneUse()) return VarOf(x) * factor;
  if (const auto scale = WithNumber::Of(x, kMul)) return VarOf(scale->x) * (scale->number * factor);
  for (const ScalarOp fn : {kAdd, kMax, kMin}) {
    if (const auto op = WithNumber::Of(x, fn))
      return nd::Map(fn, {Scaled(op->x, factor, depth - 1), op->number * factor});
  }
  const std::vector<Value> gated = OperandsOf(x, kMul);
  const bool is_gated = !gated.empty() && WithNumber::Of(gated[1], kMin);
  return is_gated ? VarOf(gated[0]) * Scaled(gated[1], factor, depth - 1) : VarOf(x) * factor;
}

// Bytes are cheaper to move than floats, so each part is quantised where it is made.
Var Quantised(Value x, const Quantiser& q, DataType dtype) {
  const Operation* op = x.HasOneUse() ? x.defining_op() : nullptr;
  if (MovesElements(op)) return MoveLike(*op, Quantised(op->operand_source(0), q, dtype));
  if (const auto concat = op != nullptr ? op->dyn_cast<prim::ConcatOp>() : prim::ConcatOp()) {
    Vars parts;
    for (const Value part : concat.xs()) parts.push_back(Quantised(part, q, dtype));
    return nd::Concat(parts, concat.axis());
  }
  return nd::Cast(nd::Round(nd::Clamp(Scaled(x, q.factor), q.low, q.high)), dtype);
}

// Whether the value's last bit is uncertain, as it is anywhere downstream of a layer.
bool DependsOnLayer(Value value) {
  constexpr size_t kMaxVisited = 64;
  std::vector<Value> visited = {value};
  for (size_t i = 0; i < std::min(visited.size(), kMaxVisited); ++i) {
    if (Layer::Of(visited[i])) return true;
    if (const Operation* op = visited[i].defining_op())
      std::ranges::remove_copy_if(op->operands_source(), std::back_inserter(visited), IsConstant);
  }
  return false;
}

// A step of which all the weights are multiples that fit int8, or zero.
float FindStep(std::span<const float> filter) {
  float peak = 0;
  for (const float w : filter) peak = std::max(peak, std::abs(w));
  if (peak == 0) peak = 1;
  // The largest weight is usually at the top level.
  for (int top = -static_cast<int>(kLowest); top > 0; --top) {
    const float levels = static_cast<float>(top) / peak;
    const auto is_level = [&](float w) {
      const float nearest = w * levels + 0x1.8p23F - 0x1.8p23F;
      return std::abs(w * levels - nearest) < kLevelTolerance && nearest <= kHighest;
    };
    if (std::ranges::all_of(filter, is_level)) return 1 / levels;
  }
  return 0;
}

// The step of each filter, if each has one.
Var FindSteps(const Layer& layer) {
  const Tracer fold;
  const int64_t size = layer.weights.numel().value() / layer.outputs();
  const Var filters = nd::SwapAxes(nd::Reshape(layer.weights, {size, layer.outputs()}), 0, 1);
  const Tensor steps = Tensor::Empty(kFloat, {layer.outputs()});
  for (int64_t n = 0; float& step : steps.span<float>()) {
    step = FindStep(filters.tensor().span<float>().subspan(n++ * size, size));
    if (!std::isnormal(step)) return {};
  }
  return Var(steps);
}

bool ReadIntegers(Operation* op, PatternRewriter& rewriter, DataType storage) {
  const std::optional<Layer> layer = Layer::Of(op->result(0));
  if (!layer || layer->integers()) return rewriter.Decline("not a layer on floats");
  const int64_t depth = layer->inputs() / layer->groups;
  const int64_t padding = -depth & (4 / static_cast<int64_t>(SizeOf(storage)) - 1);
  if (!layer->is_depthwise() && (depth < kMinDepth || (padding > 0 && layer->groups > 1)))
    return rewriter.Decline("the channels do not fill words");

  Value levels = layer->x;
  double step = 1;
  std::vector<const Operation*> moves;
  for (;;) {
    if (const auto scale = ChannelOp::Of(levels, kMul); scale && scale->constant.numel() == 1) {
      step *= scale->constant.tensor().At(0).ToDouble();
      levels = scale->x;
    } else if (MovesElements(levels.defining_op())) {
      moves.push_back(levels.defining_op());
      levels = moves.back()->operand_source(0);
    } else {
      break;
    }
  }
  Value integers = IntegersBehind(levels);  // If another layer has been here first.
  const std::optional<Quantiser> quantiser = Quantiser::Of(levels);
  if (!integers && !quantiser) return rewriter.Decline("the input is not quantised");
  // A depthwise layer gains from a narrow input alone, and keeps its weights.
  const Var steps = layer->is_depthwise() ? Var() : FindSteps(*layer);
  if (!steps && !layer->is_depthwise()) return rewriter.Decline("the weights are not quantised");

  if (!integers) {
    const DataType dtype =
        storage == DataType::kInt8 && quantiser->low >= 0 ? DataType::kUInt8 : storage;
    const InsertionGuard guard(rewriter);
    rewriter.SetInsertionPointAfter(levels.defining_op());
    IrTracer tracer(rewriter, levels.defining_op()->attribute(kSourceAttribute));
    const bool exact = !DependsOnLayer(quantiser->x);
    integers = tracer.Materialize(exact ? nd::Cast(VarOf(levels), dtype)
                                        : Quantised(quantiser->x, *quantiser, dtype));
    if (!exact)
      rewriter.ReplaceOp(levels.defining_op(),
                         tracer.Materialize(nd::Cast(VarOf(integers), kFloat)));
  }
  return ReplaceWith(op, rewriter, [&] {
    Var x = VarOf(integers);
    for (const Operation* move : moves | std::views::reverse) x = MoveLike(*move, x);
    if (layer->is_depthwise()) return layer->Apply(nd::Cast(x, kFloat), layer->weights * step);
    const Var weights = nd::Pad(nd::Round(layer->weights / steps), -2, 0, padding);
    return layer->Apply(nd::Cast(nd::Pad(x, -1, 0, padding), kFloat), weights) * (steps * step);
  });
}

}  // namespace

void UseIntegers(Program& program, DataType storage) {
  const auto read_integers = [storage](Operation* op, PatternRewriter& rewriter) {
    return ReadIntegers(op, rewriter, storage);
  };
  RewritePatternSet patterns(program.ir_context());
  patterns.Add(PatternRoot::Of<prim::ConvOp>(), read_integers);
  patterns.Add(PatternRoot::Of<prim::MatmulOp>(), read_integers);
  Rewrite(program, patterns);
}

}  // namespace pir
