#include "paddle/dialect/nd/nd.h"

#include <algorithm>
#include <numeric>

#include "paddle/dialect/prim/prim.h"
#include "paddle/dialect/prim/stretching.h"

namespace pir::nd {
namespace {

DataType CommonType(std::initializer_list<Operand> operands) {
  DataType dtype = DataType::kUndefined;
  for (const Operand& operand : operands) {
    if (const Var* x = operand.var()) dtype = PromoteTypes(dtype, x->dtype());
  }
  PIR_CHECK(dtype != DataType::kUndefined);
  return dtype;
}

Var MapAligned(ScalarOp fn, Vars xs) {
  const int rank = std::ranges::max_element(xs, {}, &Var::rank)->rank();
  for (Var& x : xs) {
    if (x.rank() > 0) x = ToRank(x, rank);
  }
  prim::StretchInputExtents(xs, rank);
  return prim::Map(xs, fn);
}

// Ascending and without repeats.
Ints NormalizeAxes(Ints axes, int rank) {
  for (int64_t& axis : axes) axis = NormalizeAxis(axis, rank);
  std::ranges::sort(axes);
  axes.erase(std::unique(axes.begin(), axes.end()), axes.end());
  return axes;
}

Shape WithExtent(Shape shape, int64_t axis, const Dim& extent) {
  shape[NormalizeAxis(axis, std::ssize(shape))] = extent;
  return shape;
}

}  // namespace

Var Operand::As(DataType dtype) const {
  return var() != nullptr ? Cast(*var(), dtype) : Constant(std::get<Scalar>(value_), dtype);
}

Var Constant(Scalar value, DataType dtype) { return Var(Tensor::Of(dtype, {}, {&value, 1})); }

Var Full(const Shape& shape, const Operand& value, DataType dtype) {
  return BroadcastTo(Reshape(value.As(dtype), {}), shape);
}

Var FromDim(const Dim& value, DataType dtype) { return prim::Dims({value}, {}, dtype); }

Var FromDims(const Shape& values, DataType dtype) {
  return prim::Dims(values, {std::ssize(values)}, dtype);
}

Var Iota(const Dim& size, DataType dtype, int axis, int rank) {
  return AlongAxis(prim::Iota(size, dtype), axis, rank);
}

Var Map(ScalarOp fn, std::initializer_list<Operand> operands) {
  const DataType dtype = CommonType(operands);
  Vars xs;
  for (const Operand& operand : operands) xs.push_back(operand.As(dtype));
  return MapAligned(fn, std::move(xs));
}

Var Cast(const Var& x, DataType dtype) { return x.dtype() == dtype ? x : prim::Cast(x, dtype); }

Var Where(const Var& condition, const Operand& x, const Operand& y) {
  const DataType dtype = CommonType({x, y});
  return MapAligned(ScalarOp::kSelect, {condition, x.As(dtype), y.As(dtype)});
}

Var Reshape(const Var& x, const Shape& shape) {
  return x.shape() == shape ? x : prim::Reshape(x, shape);
}

Var Unsqueeze(const Var& x, int64_t axis) {
  Shape shape = x.shape();
  shape.insert(shape.begin() + NormalizeAxis(axis, x.rank() + 1), 1);
  return Reshape(x, shape);
}

Var Squeeze(const Var& x, int64_t axis) {
  RequireEqual(x.dim(axis), 1, "axis ", axis, " of ", x, " must have extent 1");
  Shape shape = x.shape();
  shape.erase(shape.begin() + NormalizeAxis(axis, x.rank()));
  return Reshape(x, shape);
}

Var ToRank(const Var& x, int rank) {
  PIR_REQUIRE(x.rank() <= rank, x, " has more than ", rank, " axes");
  Shape shape = x.shape();
  shape.insert(shape.begin(), rank - x.rank(), 1);
  return Reshape(x, shape);
}

Var AlongAxis(const Var& x, int64_t axis, int rank) {
  return Reshape(x, WithExtent(Shape(rank, 1), axis, x.numel()));
}

Var BroadcastTo(const Var& x, const Shape& shape) {
  const Var aligned = ToRank(x, static_cast<int>(shape.size()));
  return aligned.shape() == shape ? aligned : prim::Broadcast(aligned, shape);
}

Shape BroadcastShapes(const Shape& a, const Shape& b) {
  if (a.size() < b.size()) return BroadcastShapes(b, a);
  Shape shape = a;
  for (size_t i = 0; i < b.size(); ++i) {
    Dim& extent = shape[a.size() - b.size() + i];
    if (b[i] == 1) continue;
    extent = extent == 1 ? b[i] : RequireEqual(extent, b[i], a, " and ", b, " do not broadcast");
  }
  return shape;
}

Var Transpose(const Var& x, const Ints& perm) {
  Ints axes = perm;
  for (int64_t& axis : axes) axis = NormalizeAxis(axis, x.rank());
  return axes == AxisRange(0, x.rank()) ? x : prim::Transpose(x, axes);
}

Var MoveAxis(const Var& x, int64_t from, int64_t to) {
  const int axis = NormalizeAxis(from, x.rank());
  Ints perm = AxisRange(0, x.rank());
  perm.erase(perm.begin() + axis);
  perm.insert(perm.begin() + NormalizeAxis(to, x.rank()), axis);
  return Transpose(x, perm);
}

Var SwapAxes(const Var& x, int64_t a, int64_t b) {
  Ints perm = AxisRange(0, x.rank());
  std::swap(perm[NormalizeAxis(a, x.rank())], perm[NormalizeAxis(b, x.rank())]);
  return Transpose(x, perm);
}

Var Slice(const Var& x, int64_t axis, const Dim& start, const Dim& size, int64_t step) {
  if (start == 0 && size == x.dim(axis) && step == 1) return x;
  Ints steps(x.rank(), 1);
  steps[NormalizeAxis(axis, x.rank())] = step;
  return prim::Slice(x, WithExtent(Shape(x.rank(), 0), axis, start),
                     WithExtent(x.shape(), axis, size), steps);
}

Var Flip(const Var& x, int64_t axis) {
  return x.dim(axis) == 1 ? x : Slice(x, axis, x.dim(axis) - 1, x.dim(axis), -1);
}

Var Repeat(const Var& x, int64_t axis, int64_t factor) {
  Ints factors(x.rank(), 1);
  factors[NormalizeAxis(axis, x.rank())] = factor;
  return factor == 1 ? x : prim::Repeat(x, factors);
}

Var Concat(const Vars& xs, int64_t axis) {
  PIR_REQUIRE(!xs.empty(), "there is nothing to concatenate");
  const int normalized = NormalizeAxis(axis, xs[0].rank());
  return xs.size() == 1 ? xs[0] : prim::Concat(xs, normalized);
}

Var Stack(const Vars& xs, int64_t axis) {
  Vars slices;
  for (const Var& x : xs) slices.push_back(Unsqueeze(x, axis));
  return Concat(slices, axis);
}

Var Pad(const Var& x, int64_t axis, const Dim& before, const Dim& after, const Operand& value) {
  Vars parts;
  if (before != 0) parts.push_back(Full(WithExtent(x.shape(), axis, before), value, x.dtype()));
  parts.push_back(x);
  if (after != 0) parts.push_back(Full(WithExtent(x.shape(), axis, after), value, x.dtype()));
  return Concat(parts, axis);
}

Var Take(const Var& x, const Var& index, int64_t axis) {
  const int first = NormalizeAxis(axis, x.rank());
  if (index.rank() == 0) return Squeeze(Take(x, Reshape(index, {1}), first), first);
  // The result keeps the index's axes, so that no reshape stands between it and its users.
  Shape table = x.shape();
  table.insert(table.begin() + first, index.rank() - 1, 1);
  Shape positions(table.size(), 1);
  std::ranges::copy(index.shape(), positions.begin() + first);
  return prim::Gather(Reshape(x, table), Reshape(index, positions), first + index.rank() - 1);
}

Var WrapIndex(const Var& index, const Dim& extent) {
  return Where(index < 0, index + FromDim(extent, index.dtype()), index);
}

Ints AxisRange(int64_t begin, int64_t end) {
  Ints axes(std::max<int64_t>(end - begin, 0));
  std::iota(axes.begin(), axes.end(), begin);
  return axes;
}

Var Reduce(ScalarOp fn, const Var& x, const Ints& axes, bool keep_dims) {
  Ints folded;
  Shape kept;
  const Ints all = NormalizeAxes(axes, x.rank());
  for (int axis = 0; axis < x.rank(); ++axis) {
    if (!std::ranges::binary_search(all, axis)) {
      kept.push_back(x.dim(axis));
    } else if (x.dim(axis) != 1) {
      folded.push_back(axis);
    }
  }
  const Var result = folded.empty() ? x : prim::Reduce(x, fn, folded);
  return keep_dims ? result : Reshape(result, kept);
}

Var Mean(const Var& x, const Ints& axes, bool keep_dims) {
  Dim count = 1;
  for (const int64_t axis : NormalizeAxes(axes, x.rank())) count *= x.dim(axis);
  const Var sum = Sum(Widen(x), axes, keep_dims);
  return Cast(sum / FromDim(count, sum.dtype()), x.dtype());
}

Var Matmul(const Var& x, const Var& y) {
  PIR_REQUIRE(x.rank() > 0 && y.rank() > 0, x, " and ", y, " cannot be multiplied");
  if (x.rank() == 1) return Squeeze(Matmul(Unsqueeze(x, 0), y), y.rank() == 1 ? -1 : -2);
  if (y.rank() == 1) return Squeeze(Matmul(x, Unsqueeze(y, 1)), -1);
  const DataType dtype = PromoteTypes(x.dtype(), y.dtype());
  const int rank = std::max(x.rank(), y.rank());
  Vars xs = {ToRank(Cast(x, dtype), rank), ToRank(Cast(y, dtype), rank)};
  prim::StretchInputExtents(xs, rank - 2);
  return prim::Matmul(xs[0], xs[1]);
}

}  // namespace pir::nd
