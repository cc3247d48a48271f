#include "paddle/dialect/pd_op/diagonal.h"

#include <algorithm>

#include "paddle/dialect/pd_op/gathering.h"
#include "paddle/dialect/prim/prim.h"

namespace pir::pd {
namespace {

// For each element of a matrix, the offset of the diagonal that it lies on.
Var Offsets(const Dim& rows, const Dim& columns) {
  return nd::Iota(columns, DataType::kInt32, 1, 2) - nd::Iota(rows, DataType::kInt32, 0, 2);
}

// An offset as Offsets gives them. Those past the limits lie outside any matrix alike.
int64_t Narrow(int64_t offset) { return std::clamp<int64_t>(offset, -INT32_MAX, INT32_MAX); }

// The permutation that makes two axes the last two.
Ints MatrixLast(int rank, int64_t axis1, int64_t axis2) {
  const int rows = NormalizeAxis(axis1, rank);
  const int columns = NormalizeAxis(axis2, rank);
  PIR_REQUIRE(rows != columns, "the two axes must differ, but both are ", rows);
  Ints perm = nd::AxisRange(0, rank);
  std::erase_if(perm, [&](int64_t axis) { return axis == rows || axis == columns; });
  perm.insert(perm.end(), {rows, columns});
  return perm;
}

// Square matrices that hold the last axis of `x` on a diagonal.
Var Embed(const Var& x, int64_t offset, double padding) {
  const Var padded = nd::Pad(x, -1, 0, Max(offset, -Dim(offset)));
  const Var on_diagonal = nd::Equal(Offsets(padded.dim(-1), padded.dim(-1)), Narrow(offset));
  return nd::Where(on_diagonal, nd::Unsqueeze(padded, offset < 0 ? -2 : -1), padding);
}

Var Coordinates(const Var& mask, DataType dtype) {
  return nd::Cast(nd::SwapAxes(Nonzero(mask), 0, 1), dtype);
}

}  // namespace

Var Tril(const Var& x, int64_t diagonal) {
  return nd::Where(Offsets(x.dim(-2), x.dim(-1)) <= Narrow(diagonal), x, 0);
}

Var Triu(const Var& x, int64_t diagonal) {
  return nd::Where(Offsets(x.dim(-2), x.dim(-1)) >= Narrow(diagonal), x, 0);
}

Var Eye(const Dim& num_rows, const Dim& num_columns, DataType dtype) {
  const Var offsets = Offsets(num_rows, IfNegative(num_columns, num_rows, num_columns));
  return nd::Cast(nd::Equal(offsets, 0), dtype);
}

Var Diagonal(const Var& x, int64_t offset, int64_t axis1, int64_t axis2) {
  const Var matrices = nd::Transpose(x, MatrixLast(x.rank(), axis1, axis2));
  const Dim top = Min(Max(-Dim(offset), 0), matrices.dim(-2));
  const Dim left = Min(Max(Dim(offset), 0), matrices.dim(-1));
  const Dim length = Min(matrices.dim(-2) - top, matrices.dim(-1) - left);
  const Var square = nd::Slice(nd::Slice(matrices, -2, top, length), -1, left, length);
  const Var columns = nd::Iota(length, DataType::kInt32, -2, x.rank());
  return nd::Squeeze(prim::Gather(square, columns, x.rank() - 1), -1);
}

Var Diag(const Var& x, int64_t offset, double padding_value) {
  PIR_REQUIRE(x.rank() <= 2, "x must be a vector or a matrix, not ", x);
  return x.rank() == 2 ? Diagonal(x, offset, 0, 1) : Embed(nd::ToRank(x, 1), offset, padding_value);
}

Var DiagEmbed(const Var& input, int64_t offset, int64_t dim1, int64_t dim2) {
  const Var matrices = Embed(input, offset, 0);
  const Ints places = MatrixLast(matrices.rank(), dim1, dim2);
  Ints perm(places.size());
  for (int axis = 0; axis < matrices.rank(); ++axis) perm[places[axis]] = axis;
  return nd::Transpose(matrices, perm);
}

Var TrilIndices(int64_t rows, int64_t cols, int64_t offset, DataType dtype) {
  return Coordinates(Offsets(rows, cols) <= Narrow(offset), dtype);
}

Var TriuIndices(int64_t row, int64_t col, int64_t offset, DataType dtype) {
  return Coordinates(Offsets(row, col) >= Narrow(offset), dtype);
}

}  // namespace pir::pd
