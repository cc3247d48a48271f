#include "paddle/dialect/pd_op/logic.h"

#include "paddle/dialect/nd/math.h"

namespace pir::pd {

// Paddle takes floats that are closer than 1e-15 to be equal.
Var Equal(const Var& x, const Var& y) {
  const Var same = nd::Equal(x, y);
  if (!IsFloat(PromoteTypes(x.dtype(), y.dtype()))) return same;
  return same | (nd::Abs(nd::Widen(x) - y) < 1e-15);
}

Var EqualAll(const Var& x, const Var& y) {
  // Extents that are written differently may be equal at run time, so they must be numbers.
  if (x.shape() != y.shape() && ToInts(x.shape()) != ToInts(y.shape())) {
    return nd::Constant(false, DataType::kBool);
  }
  return nd::Reduce(ScalarOp::kMin, Equal(x, y), nd::AxisRange(0, x.rank()), false);
}

Var Isclose(const Var& x, const Var& y, const Var& rtol, const Var& atol, bool equal_nan) {
  constexpr DataType kExact = DataType::kFloat64;
  const Var a = nd::Cast(x, PromoteTypes(x.dtype(), kExact));
  const Var b = nd::Cast(y, a.dtype());
  const Var tolerance = nd::Item(atol, kExact) + nd::Item(rtol, kExact) * nd::Abs(b);
  const Var close = nd::Equal(x, y) | (nd::Abs(a - b) <= tolerance);
  return equal_nan ? close | (Isnan(x) & Isnan(y)) : close;
}

Var Isinf(const Var& x) {
  if (IsComplex(x.dtype())) {
    return Isinf(nd::Map(ScalarOp::kReal, {x})) | Isinf(nd::Map(ScalarOp::kImag, {x}));
  }
  if (IsFloat(x.dtype())) return nd::Equal(nd::Abs(x), nd::kInfinity);
  return nd::Full(x.shape(), false, DataType::kBool);
}

// Integer powers wrap, and negative ones are 0.
Var BitwiseLeftShift(const Var& x, const Var& y) { return x * nd::Pow(2, y); }

Var BitwiseRightShift(const Var& x, const Var& y, bool is_arithmetic) {
  const auto width = static_cast<int>(SizeOf(x.dtype())) * 8;
  const Var count = nd::Where(y < 0, width, nd::Minimum(y, width));
  // In two steps, since 2 to the whole count may not fit.
  const Var half = count / 2;
  const auto shift = [](const Var& a, const Var& by) {
    return nd::Map(ScalarOp::kFloorDiv, {a, nd::Pow(2, by)});
  };
  const Var shifted = shift(shift(x, half), count - half);
  return is_arithmetic ? shifted : shifted & (nd::Pow(2, width - count) - 1);
}

}  // namespace pir::pd
