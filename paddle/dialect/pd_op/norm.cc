#include "paddle/dialect/pd_op/norm.h"

#include "paddle/dialect/nd/math.h"
#include "paddle/dialect/pd_op/math.h"

namespace pir::pd {
namespace {

Var VectorNorm(const Var& x, double p, const Ints& axes, bool keep_dims) {
  return nd::Widened(x, [&](const Var& v) {
    if (p == 2 && IsFloat(v.dtype())) return nd::Sqrt(nd::Sum(v * v, axes, keep_dims));
    const Var size = nd::Abs(v);
    if (p == 0) return nd::Sum(nd::Cast(~nd::Equal(size, 0), size.dtype()), axes, keep_dims);
    if (p == nd::kInfinity) return nd::Reduce(ScalarOp::kMax, size, axes, keep_dims);
    if (p == -nd::kInfinity) return nd::Reduce(ScalarOp::kMin, size, axes, keep_dims);
    return Pow(nd::Sum(Pow(size, p), axes, keep_dims), 1 / p);
  });
}

}  // namespace

Var PNorm(const Var& x, double porder, int64_t axis, bool keepdim, bool asvector) {
  return VectorNorm(x, porder, nd::ReducedAxes(x, asvector ? Ints() : Ints{axis}), keepdim);
}

Var FrobeniusNorm(const Var& x, const Ints& axis, bool keep_dim, bool reduce_all) {
  return VectorNorm(x, 2, nd::ReducedAxes(x, reduce_all ? Ints() : axis), keep_dim);
}

std::tuple<Var, Var> Norm(const Var& x, int64_t axis, double epsilon) {
  const Var wide = nd::Widen(x);
  const Var norm = nd::Sqrt(nd::Sum(wide * wide, {axis}) + epsilon);
  return {nd::Cast(wide * (1 / norm), x.dtype()), nd::Cast(norm, x.dtype())};
}

Var Renorm(const Var& x, double p, int64_t axis, double max_norm) {
  Ints others = nd::AxisRange(0, x.rank());
  std::erase(others, NormalizeAxis(axis, x.rank()));
  const Var norm = VectorNorm(x, p, others, true);
  return x * nd::Where(norm > max_norm, max_norm / norm, 1);
}

}  // namespace pir::pd
