#include "paddle/dialect/pd_op/shaping.h"

#include <algorithm>

#include "paddle/dialect/nd/indexing.h"
#include "paddle/dialect/prim/scan.h"
#include "paddle/dialect/prim/sorting.h"

namespace pir::pd {
namespace {

// The place of the one -1 in `extents`, which stands for whatever is left over, or null.
Dim* FindOpenExtent(Shape& extents) {
  PIR_REQUIRE(std::ranges::count(extents, Dim(-1)) <= 1, extents, " has more than one -1");
  const auto found = std::ranges::find(extents, Dim(-1));
  return found == extents.end() ? nullptr : &*found;
}

void RequirePieces(int64_t count) {
  PIR_REQUIRE(0 < count && count <= nd::kMaxPieces, "the number of pieces must be from 1 to ",
              nd::kMaxPieces, ", not ", count);
}

Var RollAxis(const Var& x, const Dim& shift, int64_t axis) {
  const Dim& extent = x.dim(axis);
  if (shift == 0 || extent == 0) return x;
  const Dim tail = Mod(shift, Max(extent, 1));
  return nd::Concat({nd::Slice(x, axis, extent - tail, tail), nd::Slice(x, axis, 0, extent - tail)},
                    axis);
}

// A shape that is all data, such as an input, is as likely to hold 0 or -1 as one in the file.
Var ReshapeByData(const Var& x, Shape shape) {
  Dim known = 1;
  Dim open_count = 0;
  for (int i = 0; i < std::ssize(shape); ++i) {
    RequireAtLeast(shape[i], -1, shape, " has a negative extent");
    open_count += IfNegative(shape[i], 1, 0);
    const Dim copied = i < x.rank() ? IfNegative(x.numel() - 1, 0, x.dim(i)) : 0;
    shape[i] += IfNegative(shape[i] * shape[i] - 1, copied, 0);
    known *= Max(shape[i], 1);
  }
  RequireAtLeast(1, open_count, "only one extent can be -1");
  for (Dim& extent : shape) {
    // The reference plan has the rule for an open extent of nothing.
    RequireAtLeast(IfNegative(extent, x.numel(), 1), 1, x, " must not be empty");
    extent = IfNegative(extent, FloorDiv(x.numel(), known), extent);
  }
  return nd::Reshape(x, shape);
}

}  // namespace

// 0 copies the extent of `x`, unless `x` is empty. An expression is taken for a real extent; the
// guards of prim.reshape fail where it is not one.
Var Reshape(const Var& x, const Shape& shape) {
  PIR_REQUIRE(shape.size() <= Tensor::kMaxRank, "rank ", shape.size(), " is above the limit of ",
              Tensor::kMaxRank);
  const auto is_data = [](const Dim& dim) { return dim.symbol() && dim.bounds().Contains(-1); };
  if (!shape.empty() && std::ranges::all_of(shape, is_data)) return ReshapeByData(x, shape);
  Shape extents = shape;
  for (int i = 0; i < std::ssize(shape); ++i) {
    if (shape[i] != 0 || x.numel() == 0) continue;
    PIR_REQUIRE(i < x.rank(), x, " has no axis ", i, " for the shape ", shape, " to copy");
    extents[i] = x.dim(i);
    // Both readings agree unless another axis is empty.
    for (int other = 0; other < x.rank(); ++other) {
      if (other != i) RequireAtLeast(x.dim(other), 1, x, " must not be empty");
    }
  }
  Dim* open = FindOpenExtent(extents);
  if (open == nullptr) return nd::Reshape(x, extents);

  *open = 1;
  const Dim known = Product(extents);
  if (known == 0) {
    // Nothing decides the extent, so it is what it would be if no axis were empty.
    const auto filled = [](Shape dims) {
      std::ranges::replace(dims, Dim(0), Dim(1));
      return Product(dims);
    };
    *open = FloorDiv(filled(x.shape()), filled(extents));
  } else {
    *open = FloorDiv(x.numel(), known);
    if (*open * known != x.numel()) *open = FloorDiv(x.numel(), Max(known, 1));
  }
  RequireEqual(x.numel(), Product(extents), x, " cannot be reshaped to ", shape);
  return nd::Reshape(x, extents);
}

Var Flatten(const Var& x, int64_t start_axis, int64_t stop_axis) {
  if (x.rank() == 0) return nd::Flatten(x);
  return nd::MergeAxes(x, NormalizeAxis(start_axis, x.rank()),
                       NormalizeAxis(stop_axis, x.rank()) + 1);
}

Var Flatten2(const Var& x, int64_t axis) {
  PIR_REQUIRE(0 <= axis && axis <= x.rank(), x, " cannot be flattened at axis ", axis);
  const int split = static_cast<int>(axis);
  return nd::MergeAxes(nd::MergeAxes(x, split, x.rank()), 0, split);
}

// A named axis whose extent is not 1 stays. One that may be 1 is assumed to be.
Var Squeeze(const Var& x, const Ints& axis) {
  if (x.rank() == 0) return x;
  std::vector<bool> named(x.rank(), axis.empty());
  for (const int64_t i : axis) named[NormalizeAxis(i, x.rank())] = true;
  Shape shape;
  for (int i = 0; i < x.rank(); ++i) {
    if (!named[i] || !x.dim(i).bounds().Contains(1)) {
      shape.push_back(x.dim(i));
    } else if (axis.empty() && !x.dim(i).is_constant()) {
      Throw<NotStatic>("the rank of squeezed ", x, " is known only at run time");
    } else {
      RequireEqual(x.dim(i), 1, "axis ", i, " of ", x, " must have extent 1");
    }
  }
  return nd::Reshape(x, shape);
}

// Each axis is counted in the result of inserting those before it.
Var Unsqueeze(const Var& x, const Ints& axis) {
  PIR_REQUIRE(axis.size() <= Tensor::kMaxRank, axis.size(), " new axes are too many");
  Shape shape = x.shape();
  for (const int64_t i : axis) {
    shape.insert(shape.begin() + NormalizeAxis(i, std::ssize(shape) + 1), 1);
  }
  return nd::Reshape(x, shape);
}

// An empty operand that adds nothing need not match the others.
Var Concat(const Vars& x, int64_t axis) {
  const auto full = std::ranges::find_if(x, [](const Var& part) { return part.numel() != 0; });
  if (full == x.end()) return nd::Concat(x, axis);
  Vars parts = x;
  std::erase_if(parts, [&](const Var& part) {
    return part.numel() == 0 && (part.rank() != full->rank() || part.dim(axis) == 0);
  });
  return nd::Concat(parts, axis);
}

Vars Split(const Var& x, const Shape& sections, int64_t axis) {
  Shape sizes = sections;
  Dim total;
  for (const Dim& size : sizes) total += size;
  if (Dim* open = FindOpenExtent(sizes)) {
    *open = x.dim(axis) - (total + 1);
  } else {
    RequireEqual(total, x.dim(axis), "the sections ", sections, " do not add up to axis ", axis,
                 " of ", x);
  }
  Vars parts;
  Dim start;
  for (const Dim& size : sizes) {
    RequireAtLeast(size, 0, "axis ", axis, " of ", x, " cannot be split into ", sections);
    parts.push_back(nd::Slice(x, axis, start, size));
    start += size;
  }
  return parts;
}

Vars SplitWithNum(const Var& x, int64_t num, int64_t axis) {
  RequirePieces(num);
  RequireEqual(Mod(x.dim(axis), num), 0, "axis ", axis, " of ", x, " does not divide into ", num,
               " equal parts");
  return Split(x, Shape(num, FloorDiv(x.dim(axis), num)), axis);
}

Vars Unstack(const Var& x, int64_t axis, int64_t num) {
  const int64_t count = num > 0 ? num : x.dim(axis).value();
  if (count == 0) return {};
  RequirePieces(count);
  RequireEqual(x.dim(axis), count, "axis ", axis, " of ", x, " must have extent ", count);
  Vars parts;
  for (int64_t i = 0; i < count; ++i) parts.push_back(nd::At(x, axis, i));
  return parts;
}

// -1 keeps an extent.
Var Expand(const Var& x, const Shape& shape) {
  const int added = static_cast<int>(shape.size()) - x.rank();
  PIR_REQUIRE(added >= 0, x, " cannot be expanded to ", shape);
  Shape extents = shape;
  for (int i = 0; i < x.rank(); ++i) {
    const Dim& from = x.dim(i);
    Dim& extent = extents[added + i];
    if (extent == -1) extent = from;
    if (from.bounds().Contains(1)) continue;
    extent = RequireEqual(from, extent, x, " cannot be expanded to ", shape);
  }
  return nd::BroadcastTo(x, extents);
}

Vars BroadcastTensors(const Vars& input) {
  Shape shape;
  for (const Var& x : input) shape = nd::BroadcastShapes(shape, x.shape());
  Vars results;
  for (const Var& x : input) results.push_back(nd::BroadcastTo(x, shape));
  return results;
}

// Each repeated axis gets a new one before it to broadcast along, unless it can broadcast itself.
Var Tile(const Var& x, const Shape& repeat_times) {
  const Var aligned = nd::ToRank(x, std::max<int>(x.rank(), repeat_times.size()));
  Shape times = repeat_times;
  times.insert(times.begin(), aligned.rank() - times.size(), 1);
  Shape source;
  Shape copies;
  Shape result;
  for (int i = 0; i < aligned.rank(); ++i) {
    RequireAtLeast(times[i], 0, "repeat_times ", repeat_times, " must not be negative");
    if (times[i] != 1) {
      source.push_back(1);
      copies.push_back(times[i]);
    }
    if (times[i] == 1 || aligned.dim(i) != 1) {
      source.push_back(aligned.dim(i));
      copies.push_back(aligned.dim(i));
    }
    result.push_back(times[i] * aligned.dim(i));
  }
  return nd::Reshape(nd::BroadcastTo(nd::Reshape(aligned, source), copies), result);
}

Var RepeatInterleave(const Var& x, int64_t repeats, int64_t axis) {
  return repeats == 0 ? nd::Slice(x, axis, 0, 0) : nd::Repeat(x, axis, repeats);
}

// A position of the result shows the first element whose copies end after it.
Var RepeatInterleaveWithTensorIndex(const Var& x, const Var& repeats, int64_t axis) {
  PIR_REQUIRE(IsInteger(repeats.dtype()), "repeats must be integers, but are ", repeats);
  const Var counts = nd::BroadcastTo(nd::Cast(repeats, DataType::kInt64), {x.dim(axis)});
  RequireAtLeast(Min(Elements(nd::Reduce(ScalarOp::kMin, counts, {0}))[0], 0), 0,
                 "repeats must not be negative");
  const Var ends = nd::ToRank(prim::Scan(counts, ScalarOp::kAdd, 0), 2);
  const Var positions = nd::Iota(Elements(nd::Sum(counts, {0}))[0], DataType::kInt64, 1, 2);
  return nd::Take(x, nd::Flatten(prim::SearchSorted(ends, positions, true)), axis);
}

Var Flip(const Var& x, const Ints& axis) {
  if (x.rank() == 0) return x;
  nd::Box box(x.shape());
  for (const int64_t i : axis) {
    if (x.dim(i) != 0) box.Set(i, {x.dim(i) - 1, x.dim(i), -1});
  }
  return box.Read(x);
}

// With no axis, the elements roll as one row.
Var Roll(const Var& x, const Shape& shifts, const Ints& axis) {
  if (axis.empty()) return nd::Reshape(Roll(nd::Flatten(x), shifts, {0}), x.shape());
  PIR_REQUIRE(shifts.size() == axis.size(), "the shifts ", shifts, " do not match the axes ", axis);
  Shape totals(x.rank());
  for (size_t i = 0; i < axis.size(); ++i) totals[NormalizeAxis(axis[i], x.rank())] += shifts[i];
  Var result = x;
  for (int i = 0; i < x.rank(); ++i) result = RollAxis(result, totals[i], i);
  return result;
}

}  // namespace pir::pd
