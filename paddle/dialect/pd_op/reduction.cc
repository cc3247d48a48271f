#include "paddle/dialect/pd_op/reduction.h"

#include "paddle/dialect/nd/math.h"

namespace pir::pd {
namespace {

Var Fold(ScalarOp fn, const Var& x, const Ints& axis, bool keepdim) {
  return nd::Reduce(fn, x, nd::ReducedAxes(x, axis), keepdim);
}

// The position of the first largest or smallest element along an axis, which is kept.
Var FirstExtreme(ScalarOp fn, const Var& x, int64_t axis) {
  const Dim& extent = x.dim(axis);
  RequireAtLeast(extent, 1, "axis ", axis, " of ", x, " is empty");
  const double worst = fn == ScalarOp::kMax ? -nd::kInfinity : nd::kInfinity;
  const Var values = IsFloat(x.dtype()) ? nd::Where(nd::Equal(x, x), x, worst) : x;
  const Var is_best = nd::Equal(values, nd::Reduce(fn, values, {axis}));
  const bool is_short = extent.bounds().max <= INT32_MAX;
  const Var positions = nd::Iota(extent, is_short ? DataType::kInt32 : DataType::kInt64,
                                 NormalizeAxis(axis, x.rank()), x.rank());
  const Var candidates = nd::Where(is_best, positions, is_short ? INT32_MAX : INT64_MAX);
  return nd::Reduce(ScalarOp::kMin, candidates, {axis});
}

Var ArgExtreme(ScalarOp fn, const Var& x, int64_t axis, bool keepdims, bool flatten,
               DataType dtype) {
  if (dtype == DataType::kUndefined) dtype = DataType::kInt64;
  if (flatten || x.rank() == 0) {
    const Var position = nd::Cast(FirstExtreme(fn, nd::Flatten(x), 0), dtype);
    return nd::Reshape(position, Shape(keepdims ? x.rank() : 0, 1));
  }
  const Var positions = nd::Cast(FirstExtreme(fn, x, axis), dtype);
  return keepdims ? positions : nd::Squeeze(positions, axis);
}

}  // namespace

Var Sum(const Var& x, const Ints& axis, DataType dtype, bool keepdim) {
  if (dtype == DataType::kUndefined) {
    const bool widens = x.dtype() == DataType::kBool || x.dtype() == DataType::kInt32;
    dtype = widens ? DataType::kInt64 : x.dtype();
  }
  return nd::Cast(Fold(ScalarOp::kAdd, nd::Widen(nd::Cast(x, dtype)), axis, keepdim), dtype);
}

Var Mean(const Var& x, const Ints& axis, bool keepdim) {
  return nd::Mean(x, nd::ReducedAxes(x, axis), keepdim);
}

Var Prod(const Var& x, const Ints& axis, bool keepdim, bool reduce_all) {
  return Fold(ScalarOp::kMul, x, reduce_all ? Ints() : axis, keepdim);
}

Var Max(const Var& x, const Ints& axis, bool keepdim) {
  return Fold(ScalarOp::kMax, x, axis, keepdim);
}

Var Min(const Var& x, const Ints& axis, bool keepdim) {
  return Fold(ScalarOp::kMin, x, axis, keepdim);
}

Var Logsumexp(const Var& x, const Ints& axis, bool keepdim, bool reduce_all) {
  const Ints axes = reduce_all ? Ints() : axis;
  return nd::Widened(x, [&](const Var& v) {
    const Var max = Max(v, axes, true);
    const Var shift = nd::Where(nd::Abs(max) < nd::kInfinity, max, 0);
    const Var log = nd::Log(Fold(ScalarOp::kAdd, nd::Exp(v - shift), axes, keepdim));
    return log + nd::Reshape(shift, log.shape());
  });
}

Var Argmax(const Var& x, int64_t axis, bool keepdims, bool flatten, DataType dtype) {
  return ArgExtreme(ScalarOp::kMax, x, axis, keepdims, flatten, dtype);
}

Var Argmin(const Var& x, int64_t axis, bool keepdims, bool flatten, DataType dtype) {
  return ArgExtreme(ScalarOp::kMin, x, axis, keepdims, flatten, dtype);
}

}  // namespace pir::pd
