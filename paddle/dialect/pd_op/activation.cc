#include "paddle/dialect/pd_op/activation.h"

#include <cmath>
#include <numbers>

#include "paddle/dialect/nd/math.h"

namespace pir::pd {
namespace {

// The slopes of prelu, shaped to broadcast against `x`.
Var Slopes(const Var& x, const Var& alpha, const std::string& data_format,
           const std::string& mode) {
  if (mode == "all") return nd::Reshape(alpha, {});
  PIR_REQUIRE(x.rank() > 0, "the mode ", mode, " needs an input with axes");
  if (mode == "channel") return nd::AlongAxis(alpha, data_format.ends_with('C') ? -1 : 1, x.rank());
  PIR_REQUIRE(mode == "element", "the mode must be all, channel or element, not ", mode);
  return nd::Reshape(alpha, Shape(x.shape().begin() + 1, x.shape().end()));
}

}  // namespace

Var Prelu(const Var& x, const Var& alpha, const std::string& data_format, const std::string& mode) {
  return nd::Where(x > 0, x, x * nd::Cast(Slopes(x, alpha, data_format, mode), x.dtype()));
}

// With no `y`, the two operands are the halves of the last axis of `x`.
Var Swiglu(const Var& x, const Var& y) {
  if (y) return nd::Widened(x, [&](const Var& gate) { return Silu(gate) * y; });
  const Dim half = FloorDiv(x.dim(-1), 2);
  RequireEqual(half * 2, x.dim(-1), "the last extent of ", x, " must be even");
  return Swiglu(nd::Slice(x, -1, 0, half), nd::Slice(x, -1, half, half));
}

Var Gelu(const Var& x, bool approximate) {
  return nd::Widened(x, [&](const Var& v) {
    const double slope = std::sqrt(2 / std::numbers::pi);
    const Var odd = approximate ? nd::Tanh(v * (v * v * (0.044715 * slope) + slope))
                                : nd::Map(ScalarOp::kErf, {v * (1 / std::numbers::sqrt2)});
    return v * (odd * 0.5 + 0.5);
  });
}

// tanh(log(1 + e)) = n / (n + 2), where n = e * (e + 2). Above `lambda`, softplus is the identity.
Var Mish(const Var& x, double lambda) {
  constexpr double kSaturation = 20;  // From here on, the tanh rounds to 1.
  return nd::Widened(x, [&](const Var& v) {
    const Var e = nd::Exp(nd::Minimum(v, kSaturation));
    const Var n = e * (e + 2);
    const Var gate = n / (n + 2);
    return v * (lambda < kSaturation ? nd::Where(v > lambda, nd::Tanh(v), gate) : gate);
  });
}

Var Maxout(const Var& x, int64_t groups, int64_t axis) {
  PIR_REQUIRE(groups > 0, "groups must be positive, not ", groups);
  const int channels = NormalizeAxis(axis, x.rank());
  Shape shape = x.shape();
  shape[channels] = FloorDiv(shape[channels], groups);
  RequireEqual(shape[channels] * groups, x.dim(axis), groups, " groups do not divide ", x);
  shape.insert(shape.begin() + channels + 1, groups);
  return nd::Reduce(ScalarOp::kMax, nd::Reshape(x, shape), {channels + 1}, false);
}

Var Softmax(const Var& x, int64_t axis) {
  const Ints axes = nd::ReducedAxes(x, {axis});
  return nd::Widened(x, [&](const Var& v) {
    const Var e = nd::Exp(v - nd::Reduce(ScalarOp::kMax, v, axes));
    return e * (1 / nd::Sum(e, axes));
  });
}

Var LogSoftmax(const Var& x, int64_t axis) {
  constexpr double kFloor = -64;  // Paddle lets no logit fall further behind the largest.
  const Ints axes = nd::ReducedAxes(x, {axis});
  return nd::Widened(x, [&](const Var& v) {
    const Var shifted = nd::Maximum(v - nd::Reduce(ScalarOp::kMax, v, axes), kFloor);
    return shifted - nd::Log(nd::Sum(nd::Exp(shifted), axes));
  });
}

}  // namespace pir::pd
