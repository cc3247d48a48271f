#include "paddle/dialect/pd_op/math.h"

namespace pir::pd {

// On integers the factor and the bias are truncated first.
Var Scale(const Var& x, const Var& scale, const Scalar& bias, bool bias_after_scale) {
  const Var wide = nd::Widen(x);
  const Var factor = nd::Cast(nd::Reshape(scale, {}), wide.dtype());
  return nd::Cast(bias_after_scale ? wide * factor + bias : (wide + bias) * factor, x.dtype());
}

}  // namespace pir::pd
