#include "paddle/dialect/pd_op/cumulative.h"

#include <cfloat>

#include "paddle/dialect/nd/math.h"
#include "paddle/dialect/prim/scan.h"

namespace pir::pd {
namespace {

Var Running(ScalarOp fn, const Var& x, int64_t axis, bool exclusive = false, bool reverse = false) {
  if (x.rank() == 0) return nd::Reshape(Running(fn, nd::Flatten(x), axis, exclusive), {});
  if (reverse) return nd::Flip(Running(fn, nd::Flip(x, axis), axis, exclusive), axis);
  const Var folds =
      nd::Cast(prim::Scan(nd::Widen(x), fn, NormalizeAxis(axis, x.rank())), x.dtype());
  if (!exclusive) return folds;
  return nd::Slice(nd::Pad(folds, axis, 1, 0, fn == ScalarOp::kMul ? 1 : 0), axis, 0, x.dim(axis));
}

std::tuple<Var, Var> RunningExtreme(ScalarOp fn, const Var& x, int64_t axis, DataType dtype) {
  const Var best = Running(fn, x, axis);
  if (x.rank() == 0) return {best, nd::Constant(0, dtype)};
  const Var positions = nd::Iota(x.dim(axis), dtype, NormalizeAxis(axis, x.rank()), x.rank());
  const Var records = nd::Where(nd::Equal(x, best) | nd::IsNan(x), positions, 0);
  return {best, Running(ScalarOp::kMax, records, axis)};
}

}  // namespace

Var Cumsum(const Var& x, int64_t axis, bool flatten, bool exclusive, bool reverse) {
  return Running(ScalarOp::kAdd, flatten ? nd::Flatten(x) : x, axis, exclusive, reverse);
}

Var Cumprod(const Var& x, int64_t dim, bool exclusive, bool reverse) {
  return Running(ScalarOp::kMul, x, dim, exclusive, reverse);
}

Var Logcumsumexp(const Var& x, int64_t axis, bool flatten, bool exclusive, bool reverse) {
  if (flatten) return Logcumsumexp(nd::Flatten(x), axis, false, exclusive, reverse);
  if (x.rank() == 0) return nd::Reshape(Logcumsumexp(x, axis, true, exclusive, reverse), {});
  if (reverse)
    return nd::Flip(Logcumsumexp(nd::Flip(x, axis), axis, false, exclusive, false), axis);
  Var rows = nd::MoveAxis(nd::Widen(x), axis, -1);
  if (exclusive) {
    // Paddle's empty sum is the lowest finite number.
    const double lowest = rows.dtype() == DataType::kFloat32 ? -FLT_MAX : -DBL_MAX;
    rows = nd::Slice(nd::Pad(rows, -1, 1, 0, lowest), -1, 0, x.dim(axis));
  }
  return nd::Cast(nd::MoveAxis(prim::LogSumScan(rows), -1, axis), x.dtype());
}

std::tuple<Var, Var> Cummax(const Var& x, int64_t axis, DataType dtype) {
  return RunningExtreme(ScalarOp::kMax, x, axis, dtype);
}

std::tuple<Var, Var> Cummin(const Var& x, int64_t axis, DataType dtype) {
  return RunningExtreme(ScalarOp::kMin, x, axis, dtype);
}

}  // namespace pir::pd
