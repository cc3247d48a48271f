#include "paddle/dialect/pd_op/ordering.h"

#include <algorithm>
#include <cmath>

#include "paddle/dialect/nd/indexing.h"
#include "paddle/dialect/prim/prim.h"
#include "paddle/dialect/prim/sorting.h"

namespace pir::pd {
namespace {

constexpr DataType kIndex = DataType::kInt64;

// A tensor as a matrix with a row for each result of reducing some axes.
struct Reduction {
  // No axes means all of them.
  Reduction(const Var& x, const Ints& axes, bool keepdim) {
    std::vector<bool> reduced(std::max(x.rank(), 1), axes.empty());
    for (const int64_t axis : axes) reduced[NormalizeAxis(axis, std::ssize(reduced))] = true;
    for (int i = 0; i < x.rank(); ++i) {
      if (!reduced[i] || keepdim) shape.push_back(reduced[i] ? 1 : x.dim(i));
    }
    Ints perm = nd::AxisRange(0, x.rank());
    std::ranges::sort(perm, {}, [&](int64_t i) { return std::pair<bool, int64_t>(reduced[i], i); });
    const int kept = static_cast<int>(std::ranges::count(reduced, false));
    rows = nd::MergeAxes(nd::MergeAxes(nd::Transpose(x, perm), kept, x.rank()), 0, kept);
    RequireAtLeast(rows.dim(1), 1, x, " has no element to choose");
  }

  Var Result(const Var& column) const { return nd::Reshape(column, shape); }

  Var rows;
  Shape shape;
};

// The mean of the two middle elements, with both their indices; or, for "min", the lower one.
std::tuple<Var, Var> MedianOf(const Var& x, const Ints& axis, bool keepdim, const std::string& mode,
                              bool skip_nan) {
  PIR_REQUIRE(mode == "avg" || mode == "min", "mode must be avg or min, not ", mode);
  const Reduction reduction(x, axis, keepdim);
  const Var& rows = reduction.rows;
  const auto [sorted, order] = prim::TopK(rows, rows.dim(1), false);
  // NaN sorts last, so the count of numbers is also the place of the first NaN.
  const Var numbers = nd::Sum(nd::Cast(~nd::IsNan(rows), kIndex), {1});
  const Var sides = nd::Iota(mode == "avg" ? 2 : 1, kIndex, 1, 2);
  Var middle = nd::Maximum(numbers - 1 + sides, 0) / 2;
  if (!skip_nan) middle = nd::Where(numbers < nd::FromDim(rows.dim(1), kIndex), numbers, middle);
  const Var values = prim::Gather(sorted, middle, 1);
  Var indices = prim::Gather(order, middle, 1);
  if (skip_nan) indices = nd::Where(numbers > 0, indices, -1);
  if (mode == "min") return {reduction.Result(values), reduction.Result(indices)};

  Shape pairs = reduction.shape;
  pairs.push_back(2);
  return {reduction.Result(nd::Mean(values, {1})), nd::Reshape(indices, pairs)};
}

struct Groups {
  Var items;  // The tensor, flattened if no axis was given.
  int64_t axis;
  Var firsts;
  Var inverse;
  Var counts;
};

Groups GroupAlong(const Var& x, const Ints& axis, bool consecutive) {
  PIR_REQUIRE(axis.size() <= 1, "axis must be at most one number, not ", axis);
  Groups groups{axis.empty() ? nd::Flatten(x) : x, axis.empty() ? 0 : axis[0], {}, {}, {}};
  const Var rows =
      nd::MergeAxes(nd::MoveAxis(groups.items, groups.axis, 0), 1, groups.items.rank());
  std::tie(groups.firsts, groups.inverse, groups.counts) = prim::GroupRows(rows, consecutive);
  return groups;
}

Var Count(const Dim& bins, const Var& index, const nd::Operand& weights, DataType dtype) {
  return nd::Put(nd::Full({bins}, 0, dtype), index, weights.As(dtype), 0, ScalarOp::kAdd);
}

}  // namespace

std::tuple<Var, Var> Topk(const Var& x, const Dim& k, int64_t axis, bool largest) {
  if (x.rank() == 0) return {x, nd::Constant(0, kIndex)};
  if (x.dim(axis) == 0) {
    // Paddle answers with placeholders when a detector has found nothing.
    Shape shape = x.shape();
    shape[NormalizeAxis(axis, x.rank())] = k;
    return {nd::Full(shape, NAN, x.dtype()), nd::Full(shape, 0, kIndex)};
  }
  const auto [values, indices] = prim::TopK(nd::MoveAxis(x, axis, -1), k, largest);
  return {nd::MoveAxis(values, -1, axis), nd::MoveAxis(indices, -1, axis)};
}

std::tuple<Var, Var> Kthvalue(const Var& x, int64_t k, int64_t axis, bool keepdim) {
  PIR_REQUIRE(k > 0, "k must be positive, not ", k);
  const Reduction reduction(x, {axis}, keepdim);
  const auto [values, indices] = prim::TopK(reduction.rows, k, false);
  return {reduction.Result(nd::At(values, 1, k - 1)), reduction.Result(nd::At(indices, 1, k - 1))};
}

// The smallest of the commonest values, and the index of its last occurrence.
std::tuple<Var, Var> Mode(const Var& x, int64_t axis, bool keepdim) {
  const Reduction reduction(x, {axis}, keepdim);
  const auto [sorted, order] = prim::TopK(reduction.rows, reduction.rows.dim(1), false);
  const Var run_ends = prim::SearchSorted(sorted, sorted, true);
  const Var to_end = run_ends - nd::Iota(sorted.dim(1), kIndex, 1, 2);
  const Var last = prim::Gather(run_ends, std::get<1>(prim::TopK(to_end, 1, true)), 1) - 1;
  return {reduction.Result(prim::Gather(sorted, last, 1)),
          reduction.Result(prim::Gather(order, last, 1))};
}

std::tuple<Var, Var> Median(const Var& x, const Ints& axis, bool keepdim, const std::string& mode) {
  return MedianOf(x, axis, keepdim, mode, false);
}

std::tuple<Var, Var> Nanmedian(const Var& x, const Ints& axis, bool keepdim,
                               const std::string& mode) {
  return MedianOf(x, axis, keepdim, mode, true);
}

// One sequence serves all values; several each serve their own row. As in Paddle, a value that is
// not finite goes to the end, even minus infinity.
Var Searchsorted(const Var& sorted_sequence, const Var& values, bool out_int32, bool right) {
  const int batch_axes = NormalizeAxis(-1, sorted_sequence.rank());
  if (batch_axes > 0) RequireRank(values, sorted_sequence.rank(), "values");
  for (int i = 0; i < batch_axes; ++i) {
    RequireEqual(sorted_sequence.dim(i), values.dim(i), sorted_sequence, " and ", values,
                 " differ in a leading axis");
  }
  const DataType dtype = PromoteTypes(sorted_sequence.dtype(), values.dtype());
  const auto as_rows = [&](const Var& x) {
    return nd::MergeAxes(nd::MergeAxes(nd::Cast(x, dtype), batch_axes, x.rank()), 0, batch_axes);
  };
  Var places = prim::SearchSorted(as_rows(sorted_sequence), as_rows(values), right);
  places = nd::Reshape(places, values.shape());
  if (IsFloat(values.dtype())) {
    const Var end = nd::FromDim(sorted_sequence.dim(-1), kIndex);
    places = nd::Where(nd::Abs(values) < nd::kInfinity, places, end);
  }
  return nd::Cast(places, out_int32 ? DataType::kInt32 : kIndex);
}

// Unsorted, the items come in order of first appearance.
std::tuple<Var, Var, Var, Var> Unique(const Var& x, const Ints& axis, DataType dtype,
                                      bool is_sorted) {
  auto [items, along, firsts, inverse, counts] = GroupAlong(x, axis, false);
  if (!is_sorted) {
    Var order;
    std::tie(firsts, order) = Argsort(firsts, 0, false);
    inverse = nd::Take(std::get<1>(Argsort(order, 0, false)), inverse, 0);
    counts = nd::Take(counts, order, 0);
  }
  return {nd::Take(items, firsts, along), nd::Cast(firsts, dtype), nd::Cast(inverse, dtype),
          nd::Cast(counts, dtype)};
}

std::tuple<Var, Var, Var> UniqueConsecutive(const Var& x, const Ints& axis, DataType dtype) {
  const auto [items, along, firsts, inverse, counts] = GroupAlong(x, axis, true);
  return {nd::Take(items, firsts, along), nd::Cast(inverse, dtype), nd::Cast(counts, dtype)};
}

Var Bincount(const Var& x, const Var& weights, const Dim& minlength) {
  RequireRank(x, 1, "x");
  PIR_REQUIRE(IsInteger(x.dtype()), "x must hold integers, but is ", x);
  RequireAtLeast(minlength, 0, "minlength must not be negative, but is ", minlength);
  const Dim bins = Max(Elements(nd::Reduce(ScalarOp::kMax, x, {0}))[0] + 1, minlength);
  if (!weights) return Count(bins, x, 1, kIndex);
  const bool is_single = weights.dtype() == DataType::kFloat32;
  return Count(bins, x, weights, is_single ? DataType::kFloat32 : DataType::kFloat64);
}

// With equal limits, those of the data are used. What lies outside is counted in a spare bin.
Var Histogram(const Var& input, const Var& weight, int64_t bins, double min, double max,
              bool density) {
  PIR_REQUIRE(bins > 0, "bins must be positive, not ", bins);
  PIR_REQUIRE(std::isfinite(min) && std::isfinite(max) && min <= max, "the range from ", min,
              " to ", max, " is not valid");
  const Var x = nd::Widen(nd::Flatten(IsInteger(input.dtype()) ? nd::Cast(input, kIndex) : input));
  Var low = min == max ? nd::Reduce(ScalarOp::kMin, x, {0}) : nd::Constant(min, x.dtype());
  Var high = min == max ? nd::Reduce(ScalarOp::kMax, x, {0}) : nd::Constant(max, x.dtype());
  const Var margin = nd::Cast(nd::Equal(low, high), x.dtype());
  low = low - margin;
  high = high + margin;
  const Var bin = nd::Clamp(nd::Cast((x - low) * bins / (high - low), kIndex), 0, bins - 1);
  const Var index = nd::Where((x >= low) & (x <= high), bin, bins);
  const DataType dtype = weight || density ? DataType::kFloat32 : kIndex;
  const nd::Operand weights = weight ? nd::Operand(nd::Flatten(weight)) : 1;
  const Var counts = nd::Slice(Count(Dim(bins) + 1, index, weights, dtype), 0, 0, bins);
  return density ? counts / (nd::Sum(counts, {0}) * nd::Cast(high - low, dtype) / bins) : counts;
}

}  // namespace pir::pd
