#include "paddle/dialect/pd_op/complex.h"

namespace pir::pd {

Var AsComplex(const Var& x) {
  RequireEqual(x.dim(-1), 2, "the last extent of ", x, " must be 2");
  return nd::Squeeze(Complex(nd::Slice(x, -1, 0, 1), nd::Slice(x, -1, 1, 1)), -1);
}

}  // namespace pir::pd
