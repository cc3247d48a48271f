#include "paddle/dialect/pd_op/math.h"

#include "paddle/dialect/nd/math.h"

namespace pir::pd {

Var Atan2(const Var& x, const Var& y) {
  return nd::Map(ScalarOp::kAtan2, {IsFloat(x.dtype()) ? x : nd::Cast(x, DataType::kFloat64), y});
}

// The common exponents need no call of pow.
Var ElementwisePow(const Var& x, const Var& y) {
  if (!IsFloat(x.dtype()) || y.dtype() != x.dtype() || y.rank() > x.rank()) return nd::Pow(x, y);
  return nd::Widened(x, [&](const Var& base) {
    if (nd::IsLiteral(y, 1)) return base;
    if (nd::IsLiteral(y, 2)) return base * base;
    if (nd::IsLiteral(y, 3)) return base * base * base;
    if (nd::IsLiteral(y, 0.5)) return nd::Sqrt(base);
    if (nd::IsLiteral(y, -0.5)) return 1 / nd::Sqrt(base);
    if (nd::IsLiteral(y, -1)) return 1 / base;
    return nd::Pow(base, y);
  });
}

// On integers the factor and the bias are truncated first.
Var Scale(const Var& x, const Var& scale, const Scalar& bias, bool bias_after_scale) {
  const bool scales = !nd::IsLiteral(scale, 1);
  const bool shifts = bias != Scalar(0) && bias != Scalar(0.0);
  if (!scales && !shifts) return x;
  // A negative factor wraps around on uint8, where a cast from a float would stop at 0.
  Var y = x.dtype() == DataType::kUInt8 ? nd::Cast(x, DataType::kInt32) : nd::Widen(x);
  if (shifts && !bias_after_scale) y = y + bias;
  if (scales) y = y * nd::Item(scale, y.dtype());
  if (shifts && bias_after_scale) y = y + bias;
  return nd::Cast(y, x.dtype());
}

Var AddN(const Vars& inputs) {
  PIR_REQUIRE(!inputs.empty(), "there is nothing to add");
  Var sum = nd::Widen(inputs[0]);
  for (const Var& x : std::span(inputs).subspan(1)) sum = sum + x;
  return nd::Cast(sum, inputs[0].dtype());
}

Var Clip(const Var& x, const Var& min, const Var& max) {
  const Var low = nd::Item(min, x.dtype());
  const Var high = nd::Item(max, x.dtype());
  PIR_REQUIRE(!nd::IsLiteral(high < low, 1), "max must not be less than min");
  return nd::Clamp(x, low, high);
}

}  // namespace pir::pd
