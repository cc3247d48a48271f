// Python's ways of naming parts of a tensor, on extents that may be expressions.
#pragma once

#include "paddle/dialect/nd/math.h"

namespace pir::nd {

// The most tensors that one op may cut its operand into, or add to an array.
inline constexpr int64_t kMaxPieces = 1 << 16;

// `size` positions from `start`, `step` apart.
struct Range {
  Dim start;
  Dim size;
  int64_t step = 1;
};

// What `start:end:step` selects from an axis. Bounds that are computed from input extents are
// assumed, under guards, to lie inside it; those that come from data are clamped.
Range ResolveRange(const Dim& extent, const Dim& start, const Dim& end, int64_t step);
// Adds `extent` to a negative position.
inline Dim WrapPosition(const Dim& position, const Dim& extent) {
  return position.bounds().min >= 0 ? position : IfNegative(position, position + extent, position);
}

// One range for each axis of a tensor.
class Box {
 public:
  explicit Box(const Shape& whole)
      : starts_(whole.size()), sizes_(whole), steps_(whole.size(), 1) {}

  void Set(int64_t axis, const Range& range);
  const Shape& sizes() const { return sizes_; }

  Var Read(const Var& x) const;
  // `x` with the box replaced by `value`, which broadcasts to it.
  Var Write(const Var& x, const Var& value) const;

 private:
  bool Covers(const Var& x) const;

  Shape starts_;
  Shape sizes_;
  Ints steps_;
};

// Joins the axes [begin, end) into one.
Var MergeAxes(const Var& x, int begin, int end);
// Replaces an axis by others that hold as many elements.
Var SplitAxis(const Var& x, int64_t axis, const Shape& extents);
// The part of `x` at one position of an axis, without that axis.
inline Var At(const Var& x, int64_t axis, const Dim& position) {
  return Squeeze(Slice(x, axis, position, 1), axis);
}

// As Take, but negative indices count from the end, and known indices that are evenly spaced
// become a slice.
Var Select(const Var& x, const Var& index, int64_t axis);

// Row-major positions in a tensor of shape `extents`, given an index for each of its axes. The
// indices broadcast, and may count from the end. One out of range is an error, here or at the use.
Var LinearIndex(const Vars& indices, const Shape& extents);

// The reverse of Take: combines `updates`, which broadcast to the shape that Take would give,
// into `x`. prim.scatter describes `fn`.
Var Put(const Var& x, const Var& index, const Var& updates, int64_t axis, ScalarOp fn);

// Replaces an axis by two: the place within a window of `size`, and the window's number.
Var Windows(const Var& x, int64_t axis, int64_t size, int64_t stride, int64_t dilation);

}  // namespace pir::nd
