#include "paddle/dialect/pd_op/legacy.h"

#include "paddle/dialect/nd/nd.h"

namespace pir::pd {
namespace {

// Adds trailing axes, so that broadcasting puts the first axis of `x` at `axis` of `rank`.
Var AlignAt(const Var& x, int64_t axis, int rank) {
  if (axis == -1 || x.rank() == 0) return x;
  const int first = NormalizeAxis(axis, rank);
  Shape shape = x.shape();
  while (first + std::ssize(shape) > rank && shape.back() == 1) shape.pop_back();
  PIR_REQUIRE(first + std::ssize(shape) <= rank, x, " does not fit at axis ", axis,
              " of a tensor of rank ", rank);
  shape.resize(rank - first, 1);
  return nd::Reshape(x, shape);
}

// The extents before and after a cut.
std::pair<Shape, Shape> CutShape(const Var& x, int64_t cut) {
  PIR_REQUIRE(cut >= 0 && cut <= x.rank(), x, " cannot be flattened at axis ", cut);
  const auto middle = x.shape().begin() + cut;
  return {Shape(x.shape().begin(), middle), Shape(middle, x.shape().end())};
}

}  // namespace

std::tuple<Var, Var> LegacyAlign(const Var& x, const Var& y, int64_t axis) {
  if (x.rank() > y.rank()) return {x, AlignAt(y, axis, x.rank())};
  if (y.rank() > x.rank()) return {AlignAt(x, axis, y.rank()), y};
  return {x, y};
}

Var LegacyMul(const Var& x, const Var& y, int64_t x_num_col_dims, int64_t y_num_col_dims) {
  auto [shape, x_inner] = CutShape(x, x_num_col_dims);
  const auto [y_inner, columns] = CutShape(y, y_num_col_dims);
  const Var product = nd::Matmul(nd::Reshape(x, {Product(shape), Product(x_inner)}),
                                 nd::Reshape(y, {Product(y_inner), Product(columns)}));
  shape.insert(shape.end(), columns.begin(), columns.end());
  return nd::Reshape(product, shape);
}

}  // namespace pir::pd
