#include "paddle/dialect/pd_op/product.h"

#include <algorithm>

namespace pir::pd {

Var Matmul(const Var& x, const Var& y, bool transpose_x, bool transpose_y) {
  const auto oriented = [](const Var& a, bool transpose) {
    return transpose && a.rank() > 1 ? nd::SwapAxes(a, -1, -2) : a;
  };
  return nd::Matmul(oriented(x, transpose_x), oriented(y, transpose_y));
}

// As in BLAS, a `beta` of 0 leaves `input` unread.
Var Addmm(const Var& input, const Var& x, const Var& y, double beta, double alpha) {
  const Var product = alpha == 1 ? nd::Matmul(x, y) : nd::Matmul(x, y) * alpha;
  if (beta == 0) return product;
  return product + (beta == 1 ? input : input * beta);
}

Var MultiDot(const Vars& x) {
  PIR_REQUIRE(!x.empty(), "there is nothing to multiply");
  Var product = x[0];
  for (const Var& factor : std::span(x).subspan(1)) product = nd::Matmul(product, factor);
  return product;
}

Var Bilinear(const Var& x, const Var& y, const Var& weight, const Var& bias) {
  const Var out = Einsum({x, weight, y}, "bi,kij,bj->bk");
  return bias ? out + bias : out;
}

Var Kron(const Var& x, const Var& y) {
  const int rank = std::max(x.rank(), y.rank());
  const Shape outer = nd::ToRank(x, rank).shape();
  const Shape inner = nd::ToRank(y, rank).shape();
  Shape x_shape, y_shape, shape;
  for (int axis = 0; axis < rank; ++axis) {
    x_shape.insert(x_shape.end(), {outer[axis], 1});
    y_shape.insert(y_shape.end(), {1, inner[axis]});
    shape.push_back(outer[axis] * inner[axis]);
  }
  return nd::Reshape(nd::Reshape(x, x_shape) * nd::Reshape(y, y_shape), shape);
}

Var Cross(const Var& x, const Var& y, int64_t axis) {
  constexpr int64_t kFirstOfThree = 9;
  if (axis == kFirstOfThree) {
    const auto is_three = [](const Dim& extent) { return extent.value() == 3; };
    axis = std::ranges::find_if(x.shape(), is_three) - x.shape().begin();
    PIR_REQUIRE(axis < x.rank(), x, " has no axis of extent 3");
  }
  RequireRank(y, x.rank(), "y");
  const auto rolled = [&](const Var& a, int64_t by) {
    RequireEqual(a.dim(axis), 3, "axis ", axis, " of ", a, " must have extent 3");
    return nd::Concat({nd::Slice(a, axis, by, 3 - by), nd::Slice(a, axis, 0, by)}, axis);
  };
  return rolled(x, 1) * rolled(y, 2) - rolled(x, 2) * rolled(y, 1);
}

}  // namespace pir::pd
