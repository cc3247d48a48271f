#include "paddle/dialect/nd/indexing.h"

#include <algorithm>
#include <array>

#include "paddle/dialect/prim/prim.h"
#include "paddle/dialect/prim/scattering.h"

namespace pir::nd {
namespace {

// Exporters have spelt an open end as 10^7, 10^9, 2^31 - 1 and 2^63 - 1.
constexpr int64_t kOpenEnd = 10'000'000;

bool ComesFromExtents(const Dim& value) {
  std::vector<Symbol> symbols;
  value.CollectSymbols(symbols);
  return !symbols.empty() &&
         std::ranges::all_of(symbols, [](Symbol s) { return s.kind == Symbol::Kind::kExtent; });
}

// Whether `bound` is likely to lie within an axis; assuming so keeps the slice's size simple. It is
// if the axis is a table's, or if it does so for ordinary inputs, whichever extent is their
// largest.
bool IsLikelyWithin(const Dim& bound, const Dim& last) {
  if (last.is_constant()) return true;
  if (!ComesFromExtents(last)) return false;
  constexpr std::array<int64_t, 3> kExtents = {97, 256, 1023};
  const Dim room = last - bound;
  std::vector<Symbol> symbols;
  room.CollectSymbols(symbols);
  Ints values(symbols.empty() ? 0 : std::ranges::max(symbols).id + 1);
  for (size_t trial = 0; trial < kExtents.size(); ++trial) {
    for (size_t i = 0; i < symbols.size(); ++i) {
      values[symbols[i].id] = kExtents[(trial + i) % kExtents.size()];
    }
    if (room.Evaluate(values) < 0) return false;
  }
  return true;
}

// Assumes that `value` is not negative, unless it must be.
bool TryAssume(const Dim& value) {
  if (value.bounds().max < 0) return false;
  if (value.bounds().min < 0) Tracer::Current().Assume({value, false});
  return true;
}

// A bound of a slice as a position in [first, first + extent].
Dim ResolveBound(const Dim& bound, const Dim& extent, int64_t first) {
  const Dim last = extent + first;
  if (bound.is_constant() && !extent.is_constant()) {
    // Halving keeps the guard's arithmetic from overflowing.
    const int64_t reach = std::clamp(bound.value(), -INT64_MAX / 2, INT64_MAX / 2);
    if (reach >= kOpenEnd && TryAssume(reach - last)) return last;
    if (reach <= -kOpenEnd && TryAssume(first - reach - extent)) return first;
  }
  if (ComesFromExtents(bound) && bound.bounds().max > 0 && IsLikelyWithin(bound, last) &&
      TryAssume(last - bound)) {
    TryAssume(bound);
    return bound;
  }
  return Min(Max(WrapPosition(bound, extent), first), last);
}

// The range that the elements of `index` form, if they are known to.
std::optional<Range> AsRange(const Var& index, const Dim& extent) {
  if (index.numel() == 1 && index.known_elements()) {
    return Range{WrapPosition(Elements(index)[0], extent), 1};
  }
  if (!index.is_constant() || index.tensor().numel() < 2) return std::nullopt;
  const int64_t count = index.tensor().numel();
  const auto at = [&](int64_t i) { return ToInteger(index.tensor().At(i)); };
  const __int128_t step = __int128_t{at(1)} - at(0);
  if (step == 0 || (at(0) < 0) != (at(count - 1) < 0)) return std::nullopt;
  for (int64_t i = 2; i < count; ++i) {
    if (at(i - 1) + step != at(i)) return std::nullopt;
  }
  return Range{WrapPosition(at(0), extent), count, static_cast<int64_t>(step)};
}

void RequireIndex(const Var& index) {
  PIR_REQUIRE(index.dtype() == DataType::kInt32 || index.dtype() == DataType::kInt64,
              "an index must be int32 or int64, not ", index.dtype());
}

}  // namespace

Range ResolveRange(const Dim& extent, const Dim& start, const Dim& end, int64_t step) {
  PIR_REQUIRE(step != 0, "the step of a slice cannot be 0");
  // Longer steps all select one element, and would overflow below.
  step = std::clamp(step, -INT64_MAX / 4, INT64_MAX / 4);
  const int64_t first = step > 0 ? 0 : -1;
  const Dim from = ResolveBound(start, extent, first);
  const Dim to = ResolveBound(end, extent, first);
  return {from, CeilDiv(Max(step > 0 ? to - from : from - to, 0), std::abs(step)), step};
}

void Box::Set(int64_t axis, const Range& range) {
  const int i = NormalizeAxis(axis, std::ssize(sizes_));
  starts_[i] = range.start;
  sizes_[i] = range.size;
  steps_[i] = range.size == 1 ? 1 : range.step;
}

bool Box::Covers(const Var& x) const {
  return sizes_ == x.shape() && starts_ == Shape(x.rank()) && steps_ == Ints(x.rank(), 1);
}

Var Box::Read(const Var& x) const {
  return Covers(x) ? x : prim::Slice(x, starts_, sizes_, steps_);
}

Var Box::Write(const Var& x, const Var& value) const {
  const Var update = ToRank(Cast(value, x.dtype()), x.rank());
  if (Covers(x)) return BroadcastTo(update, sizes_);
  return prim::UpdateSlice(x, update, starts_, sizes_, steps_);
}

Var MergeAxes(const Var& x, int begin, int end) {
  PIR_REQUIRE(0 <= begin && begin <= end && end <= x.rank(), x, " has no axes from ", begin, " to ",
              end - 1);
  Shape shape = x.shape();
  const Dim merged = Product(std::span(shape).subspan(begin, end - begin));
  shape.insert(shape.erase(shape.begin() + begin, shape.begin() + end), merged);
  return Reshape(x, shape);
}

Var SplitAxis(const Var& x, int64_t axis, const Shape& extents) {
  Shape shape = x.shape();
  const auto place = shape.erase(shape.begin() + NormalizeAxis(axis, x.rank()));
  shape.insert(place, extents.begin(), extents.end());
  return Reshape(x, shape);
}

Var Select(const Var& x, const Var& index, int64_t axis) {
  RequireIndex(index);
  if (const std::optional<Range> range = AsRange(index, x.dim(axis))) {
    return SplitAxis(Slice(x, axis, range->start, range->size, range->step), axis, index.shape());
  }
  return Take(x, WrapIndex(index, x.dim(axis)), axis);
}

Var LinearIndex(const Vars& indices, const Shape& extents) {
  PIR_CHECK(indices.size() == extents.size());
  for (const Var& index : indices) RequireIndex(index);
  if (indices.size() == 1) return WrapIndex(indices[0], extents[0]);
  Var position = Constant(0, DataType::kInt64);
  for (size_t i = 0; i < indices.size(); ++i) {
    // The look-up checks the index, which could otherwise land in a neighbouring row.
    const Var checked = Select(Iota(extents[i], DataType::kInt64), indices[i], 0);
    position = i == 0 ? checked : position * FromDim(extents[i], DataType::kInt64) + checked;
  }
  return position;
}

Var Put(const Var& x, const Var& index, const Var& updates, int64_t axis, ScalarOp fn) {
  const int first = NormalizeAxis(axis, x.rank());
  Var aligned = ToRank(Cast(updates, x.dtype()), x.rank() - 1 + index.rank());
  Shape shape = aligned.shape();
  std::ranges::copy(index.shape(), shape.begin() + first);
  aligned = MergeAxes(BroadcastTo(aligned, shape), first, first + index.rank());
  return prim::Scatter(x, AlongAxis(index, first, x.rank()), aligned, first, fn);
}

Var Windows(const Var& x, int64_t axis, int64_t size, int64_t stride, int64_t dilation) {
  PIR_REQUIRE(size > 0 && stride > 0 && dilation > 0,
              "a window's size, stride and dilation must be positive, not ",
              Ints{size, stride, dilation});
  const int first = NormalizeAxis(axis, x.rank());
  const Dim reach = Dim(size - 1) * dilation + 1;
  RequireAtLeast(x.dim(first), reach, "a window of ", reach, " does not fit axis ", first, " of ",
                 x);
  const Dim count = FloorDiv(x.dim(first) - reach, stride) + 1;
  // Slices are free when compiled, but each adds to the program.
  constexpr int64_t kMaxSlices = 16;
  if (size > kMaxSlices) {
    const DataType type = DataType::kInt64;
    return Take(x, Iota(size, type, 0, 2) * dilation + Iota(count, type) * stride, first);
  }
  Vars places;
  for (int64_t i = 0; i < size; ++i) places.push_back(Slice(x, first, i * dilation, count, stride));
  return Stack(places, first);
}

}  // namespace pir::nd
