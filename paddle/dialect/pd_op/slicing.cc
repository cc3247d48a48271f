#include "paddle/dialect/pd_op/slicing.h"

#include <algorithm>

#include "paddle/dialect/nd/indexing.h"

namespace pir::pd {
namespace {

// What stands between the brackets of `x[...]`.
struct Subscript {
  const Ints& axes;
  const Shape& starts;
  const Shape& ends;
  const Ints& steps;
  const Ints& decreased;  // The axes that were given one position, and so disappear.
  bool legacy_ends;

  bool Decreases(int axis, int rank) const {
    return std::ranges::any_of(decreased,
                               [&](int64_t i) { return NormalizeAxis(i, rank) == axis; });
  }

  nd::Range RangeAt(size_t i, const Var& x) const {
    const int axis = NormalizeAxis(axes[i], x.rank());
    const Dim& extent = x.dim(axis);
    const Dim& start = starts[i];
    const bool is_single = Decreases(axis, x.rank());
    // x[i] is saved as i:i+1, even for -1. A counter's i:i+1 is assumed to select something.
    const bool is_position = (is_single || !start.is_constant()) && start != INT64_MAX &&
                             steps[i] > 0 && ends[i] == start + 1;
    if (is_single && steps[i] > 0 && start.symbol() && ends[i].symbol() && start != ends[i]) {
      // The two were read from separate tensors, so only a guard can tell that they are i and i+1.
      RequireEqual(ends[i], start + 1, start, ":", ends[i], " must be one position");
      return {nd::WrapPosition(start, extent), 1};
    }
    if (is_position && is_single) return {nd::WrapPosition(start, extent), 1};
    if (is_position && start.bounds().max > 0) return {start, 1};

    const bool to_front = legacy_ends && steps[i] < 0 && ends[i] == -1;
    nd::Range range = nd::ResolveRange(extent, start, to_front ? INT64_MIN : ends[i], steps[i]);
    if (is_single) {
      range.size = RequireEqual(range.size, 1, start, ":", ends[i],
                                " must select one element of axis ", axis, " of ", x);
    }
    return range;
  }

  nd::Box Resolve(const Var& x) const {
    PIR_REQUIRE(axes.size() <= Tensor::kMaxRank && decreased.size() <= Tensor::kMaxRank,
                "a slice names too many axes");
    PIR_REQUIRE(
        starts.size() == axes.size() && ends.size() == axes.size() && steps.size() == axes.size(),
        "the starts ", starts, ", ends ", ends, " and steps ", steps, " do not match the axes ",
        axes);
    nd::Box box(x.shape());
    for (size_t i = 0; i < axes.size(); ++i) box.Set(axes[i], RangeAt(i, x));
    return box;
  }
};

// Gives `value` the axes of `x`. It lines up, from the right, with the axes of `x[...]`, which
// lacks the decreased ones and has new ones before each of `none_axes`.
Var AlignValue(const Var& value, const Var& x, const Subscript& subscript, const Ints& none_axes) {
  Shape left = value.shape();
  const auto pop = [&]() -> Dim {
    if (left.empty()) return 1;
    const Dim last = left.back();
    left.pop_back();
    return last;
  };
  Shape aligned(x.rank(), 1);
  for (int axis = x.rank() - 1; axis >= 0; --axis) {
    for (const int64_t none : none_axes) {
      if (std::min<int64_t>(none, x.rank()) == axis + 1) pop();
    }
    if (!subscript.Decreases(axis, x.rank())) aligned[axis] = pop();
  }
  // Older exporters leave the decreased axes in the value.
  if (value.rank() == x.rank() && none_axes.empty() && Product(left) != 1) return value;
  RequireEqual(Product(aligned), value.numel(), value, " does not fit the slice of ", x);
  return nd::Reshape(value, aligned);
}

}  // namespace

Var StridedSlice(const Var& x, const Ints& axes, const Shape& starts, const Shape& ends,
                 const Ints& strides, const Ints& decrease_axis, bool legacy_ends) {
  const Subscript subscript{axes, starts, ends, strides, decrease_axis, legacy_ends};
  const Var part = subscript.Resolve(x).Read(x);
  Shape shape;
  for (int axis = 0; axis < x.rank(); ++axis) {
    if (!subscript.Decreases(axis, x.rank())) shape.push_back(part.dim(axis));
  }
  return nd::Reshape(part, shape);
}

// An extent of -1 reaches the end.
Var Crop(const Var& x, const Shape& shape, const Shape& offsets) {
  const auto fits = [&](const Shape& list) { return list.empty() || std::ssize(list) == x.rank(); };
  PIR_REQUIRE(fits(shape) && fits(offsets), "the shape ", shape, " and offsets ", offsets,
              " must have an item for each axis of ", x);
  nd::Box box(x.shape());
  for (int i = 0; i < x.rank(); ++i) {
    const Dim start = offsets.empty() ? 0 : offsets[i];
    box.Set(i, {start, shape.empty() || shape[i] == -1 ? x.dim(i) - start : shape[i]});
  }
  return box.Read(x);
}

Var SetValueWithTensor(const Var& x, const Var& values, const Shape& starts, const Shape& ends,
                       const Ints& steps, const Ints& axes, const Ints& decrease_axes,
                       const Ints& none_axes, bool legacy_ends) {
  const Subscript subscript{axes, starts, ends, steps, decrease_axes, legacy_ends};
  const nd::Box box = subscript.Resolve(x);
  if (Product(box.sizes()) == 0) return x;
  return box.Write(x, AlignValue(values, x, subscript, none_axes));
}

Var SetValue(const Var& x, const Shape& starts, const Shape& ends, const Ints& steps,
             const Ints& axes, const Ints& decrease_axes, const Ints& none_axes, const Ints& shape,
             const Scalars& values, bool legacy_ends) {
  PIR_REQUIRE(Product(ToShape(shape)) == std::ssize(values), values.size(),
              " values cannot fill the shape ", shape);
  return SetValueWithTensor(x, Var(Tensor::Of(x.dtype(), shape, values)), starts, ends, steps, axes,
                            decrease_axes, none_axes, legacy_ends);
}

}  // namespace pir::pd
