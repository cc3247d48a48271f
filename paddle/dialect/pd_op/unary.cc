#include "paddle/dialect/pd_op/unary.h"

#include <cmath>

#include "paddle/dialect/nd/math.h"

namespace pir::pd {

Var Round(const Var& x, int64_t decimals) {
  if (decimals == 0 || IsInteger(x.dtype())) return Rint(x);
  const double unit = std::pow(10, std::abs(static_cast<double>(decimals)));
  return nd::Widened(x, [&](const Var& v) {
    return decimals > 0 ? nd::Round(v * unit) / unit : nd::Round(v / unit) * unit;
  });
}

// Paddle's vector code for float32 takes the root of infinity to be NaN, and its scalar code does
// not. This follows the one that has most of the tensor: Paddle's last few elements can differ.
Var Sqrt(const Var& x) {
  constexpr int kLanes = 8;
  if (x.dtype() != DataType::kFloat32)
    return nd::Widened(x, [](const Var& v) { return nd::Sqrt(v); });
  const Var is_short = nd::FromDim(x.numel(), x.dtype()) < kLanes;
  return nd::Sqrt(nd::Where((x < nd::kInfinity) | is_short, x, -1));
}

// With no `eps`, what lies outside [0, 1] gives NaN.
Var Logit(const Var& x, double eps) {
  return nd::Widened(x, [&](const Var& v) {
    const Var p = eps == 0 ? v : nd::Maximum(nd::Minimum(v, 1 - eps), eps);
    return nd::Log(p / (1 - p));
  });
}

}  // namespace pir::pd
