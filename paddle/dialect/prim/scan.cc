#include "paddle/dialect/prim/scan.h"

namespace pir::prim {

Meta ScanInferMeta(const Var& x, ScalarOp /*fn*/, int64_t axis) {
  PIR_REQUIRE(axis >= 0 && axis < x.rank(), x, " has no axis ", axis);
  return x.meta();
}

}  // namespace pir::prim
