#include "paddle/dialect/nd/math.h"

namespace pir::nd {

Var Widened(const Var& x, FunctionRef<Var(const Var&)> fn) {
  if (IsHalf(x.dtype())) return Cast(fn(Widen(x)), x.dtype());
  return fn(Contains(DataTypeSet::kBits, x.dtype()) ? Cast(x, DataType::kFloat32) : x);
}

bool IsLiteral(const Var& x, double value) {
  return x.is_constant() && x.numel() == 1 && !IsComplex(x.dtype()) &&
         x.tensor().At(0).ToDouble() == value;
}

Ints ReducedAxes(const Var& x, const Ints& axes) {
  if (x.rank() > 0 && !axes.empty()) return axes;
  for (const int64_t axis : axes) NormalizeAxis(axis, 1);
  return AxisRange(0, x.rank());
}

}  // namespace pir::nd
