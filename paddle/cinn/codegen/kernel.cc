// Parameters, loops and addresses. The scalar expression is in expression.cc.
#include "paddle/cinn/codegen/kernel.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "paddle/cinn/stages/axes.h"
#include "paddle/cinn/stages/tiling.h"

namespace pir::cinn {
namespace {

constexpr DataType kIndex = DataType::kInt64;
constexpr int kBufferWords = sizeof(KernelBuffer) / sizeof(int64_t);
// The first word of a key to Memoized.
enum Memo : intptr_t { kArgument = -100, kBufferField, kOffset };

// The lanes 0, stride, 2 * stride, ... of a vector that is `stride` times as wide.
Lanes Spread(const Lanes& lanes, int stride) {
  const int width = static_cast<int>(std::bit_ceil<unsigned>(lanes.count * stride));
  std::vector<int> indices(width, lanes.count);
  for (int i = 0; i < lanes.count; ++i) indices[static_cast<size_t>(i) * stride] = i;
  const Val mask = lanes.mask ? lanes.mask : Constant(1, DataType::kBool, lanes.count);
  return {width, Shuffle(mask, Constant(0, DataType::kBool, lanes.count), indices)};
}

// A stride for which one wide access and a shuffle beat a gather; else 0.
int ShuffledStride(const View& view, int axis, const Target& target) {
  const Dim& stride = view.strides[axis];
  const bool small =
      stride.is_constant() && Interval{2, kMaxShuffledStride}.Contains(stride.value());
  return small && view.divisors[axis] == 1 && target.has_masks ? static_cast<int>(stride.value())
                                                               : 0;
}

}  // namespace

Position Position::With(int axis, Index index) const {
  Position moved = *this;
  moved.indices[axis] = std::move(index);
  return moved;
}

Lanes LanesFor(int64_t count) {
  const int width = static_cast<int>(std::bit_ceil<uint64_t>(count));
  return width == count ? Lanes{width} : LanesBelow(count, width);
}

Lanes LanesBelow(const Val& count, int width) {
  return {width, Iota(DataType::kInt32, width) < Convert(Min(count, width), DataType::kInt32)};
}

Val Narrowed(const Val& x, int lanes) {
  if (x.lanes() == lanes) return x;
  std::vector<int> first(lanes);
  std::iota(first.begin(), first.end(), 0);
  return Shuffle(x, {}, first);
}

Val FoldLanes(Val x, FunctionRef<Val(const Val&, const Val&)> combine) {
  while (x.lanes() > 1) {
    std::vector<int> upper(x.lanes() / 2);
    std::iota(upper.begin(), upper.end(), x.lanes() / 2);
    x = combine(Narrowed(x, x.lanes() / 2), Shuffle(x, {}, upper));
  }
  return x;
}

Val Kernel::Size(const Dim& dim) const {
  if (dim.is_constant()) return Constant(dim.value(), kIndex);
  const int index = dim.symbol().value().id;
  return Memoized({kArgument, index}, [&] { return (arguments_ + index).Load(); });
}

Val Kernel::PanelStart(const Val& panel, const Dim& columns) const {
  const int64_t width = stage_.tile.columns;
  if (!columns.is_constant() || columns.value() % width == 0) return panel * width;
  return Min(panel * width, columns.value() - width);
}

void Kernel::ForEachRow(FunctionRef<void(const Row&)> body) const {
  const Val end = function_.Parameter(3);
  Row row{{std::vector<Index>(stage_.domain.size() + stage_.folded.size()), column_axis()},
          function_.Parameter(2),
          end};
  if (point_axis() == 0) return body(row);

  // One division for each axis finds the first row, and from there the indices count on.
  Vals state(point_axis() + 2);
  Val rest = state.back() = row.begin;
  for (int axis = point_axis(); axis > 0; --axis) {
    const Val above = Quotient(rest, Size(stage_.domain[axis]));
    state[axis] = rest - above * Size(stage_.domain[axis]);
    rest = above;
  }
  state[0] = rest;
  const auto round = [&] {
    for (int axis = 0; axis < point_axis(); ++axis) row.position.indices[axis] = {state[axis]};
    row.begin = state[point_axis()];
    row.end = Min(row.begin + (end - state.back()), Size(stage_.domain[point_axis()]));
    body(row);
    state.back() = state.back() + (row.end - row.begin);
    state[point_axis()] = Constant(0, kIndex);
    Val carry = Constant(1, DataType::kBool);
    for (int axis = point_axis() - 1; axis >= 0; --axis) {
      state[axis] = state[axis] + Convert(carry, kIndex);
      if (axis == 0) break;
      carry = Equal(state[axis], Size(stage_.domain[axis]));
      state[axis] = Select(carry, 0, state[axis]);
    }
  };
  While(state, [&] { return state.back() < end; }, round);
}

void Kernel::ForEachTile(const Row& row, int64_t singles,
                         FunctionRef<void(const Val&, int)> body) const {
  const int points = stage_.tile.points;
  Val tiled = row.begin;
  if (points > 1) {
    const Val length = row.end - row.begin;
    const Val rest = length - Quotient(length, points) * points;
    tiled = Select((length < points) | (rest <= singles), row.end - rest, row.end);
    For(row.begin, tiled, points,
        [&](const Val& first) { body(Min(first, row.end - points), points); });
  }
  For(tiled, row.end, 1, [&](const Val& point) { body(point, 1); });
}

Ptr Kernel::Base(int view, DataType dtype) const {
  const int word = stage_.views[view].buffer * kBufferWords;
  return Ptr::FromAddress(Memoized({kBufferField, word}, [&] { return (buffers_ + word).Load(); }),
                          dtype);
}

std::pair<Val, Val> Kernel::Offset(int view, const Position& at) const {
  const View& v = stage_.views[view];
  std::vector<intptr_t> key = {kOffset, view};
  Val variable = Constant(0, kIndex);
  Val constant = Constant(0, kIndex);
  for (size_t axis = 0; axis < at.indices.size(); ++axis) {
    const Index& index = at.indices[axis];
    const bool divided = v.divisors[axis] > 1;
    if (v.strides[axis] == 0) continue;
    if (!divided) constant = constant + Size(v.strides[axis]) * index.plus;
    if (!divided && index.base.known() == 0) continue;
    key.insert(key.end(), {static_cast<intptr_t>(axis),
                           reinterpret_cast<intptr_t>(index.base.Get()), divided ? index.plus : 0});
    variable = Memoized(key, [&] {
      return variable + Quotient(divided ? index.value() : index.base, v.divisors[axis]) *
                            Size(v.strides[axis]);
    });
  }
  return {variable, constant};
}

Ptr Kernel::Address(int view, const Position& at, DataType dtype) const {
  const auto [variable, constant] = Offset(view, at);
  return Base(view, dtype) + variable + constant;
}

Ptr Kernel::ImageRow(int view, const Position& at, const Val& y, DataType dtype) const {
  const View& v = stage_.views[view];
  const Val row =
      (Base(view, dtype) + (at.indices[0].value() * Size(v.strides[0]) + y * Size(v.strides[1])))
          .address();
  const Ptr ring = buffers_ + v.buffer * kBufferWords;
  return Ptr::FromAddress(Select(InRange(row, (ring + 1).Load()), row, row - (ring + 2).Load()),
                          dtype);
}

Val Kernel::LaneOffsets(int view, const Position& at) const {
  const View& v = stage_.views[view];
  const Dim& stride = v.strides[at.vector_axis];
  const int64_t divisor = v.divisors[at.vector_axis];
  // Gathers are twice as fast with 32-bit offsets.
  const bool small =
      stride.is_constant() && std::abs(stride.value()) < 1 << 24 && divisor < 1 << 24;
  const DataType dtype = small ? DataType::kInt32 : kIndex;
  Val steps = Iota(dtype, at.lanes.count);
  if (divisor > 1) {
    const Val first = at.indices[at.vector_axis].value();
    steps = Quotient(steps + Convert(first - Quotient(first, divisor) * divisor, dtype), divisor);
  }
  return steps * Convert(Size(stride), dtype);
}

Val Kernel::Load(int view, DataType dtype, const Position& at, const Val& shift) const {
  const View& v = stage_.views[view];
  const Ptr first = Address(view, at, dtype) + shift;
  if (at.lanes.count == 1 || v.strides[at.vector_axis] == 0) return first.Load();
  if (v.strides[at.vector_axis] == 1 && v.divisors[at.vector_axis] == 1)
    return first.Load(at.lanes);
  const int stride = ShuffledStride(v, at.vector_axis, target_);
  if (stride == 0) return first.Gather(LaneOffsets(view, at), at.lanes);
  std::vector<int> indices(at.lanes.count);
  for (int i = 0; i < at.lanes.count; ++i) indices[i] = i * stride;
  return Shuffle(first.Load(Spread(at.lanes, stride)), {}, indices);
}

void Kernel::Store(const Val& x, const Position& at) const {
  const View& v = stage_.views[0];
  const Ptr first = Address(0, at, x.dtype());
  if (at.lanes.count == 1 || v.strides[at.vector_axis] == 1) return first.Store(x, at.lanes);
  const int stride = ShuffledStride(v, at.vector_axis, target_);
  if (stride == 0) return first.Scatter(x, LaneOffsets(0, at), at.lanes);
  const Lanes wide = Spread(at.lanes, stride);
  std::vector<int> indices(wide.count);
  for (int i = 0; i < wide.count; ++i) indices[i] = std::min(i / stride, at.lanes.count - 1);
  first.Store(Shuffle(x, {}, indices), wide);
}

void Kernel::FailIf(const Val& condition, const Lanes& lanes) const {
  const Val failed =
      AnyLane(lanes.mask && condition.lanes() > 1 ? condition & lanes.mask : condition);
  if (failed.known() != 0) status_.Store(status_.Load() | Convert(failed, DataType::kInt32));
}

void Kernel::Return() const { function_.Return(status_.Load()); }

}  // namespace pir::cinn
