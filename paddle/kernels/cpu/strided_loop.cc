#include "paddle/kernels/cpu/strided_loop.h"

#include <cstdlib>
#include <cstring>
#include <vector>

#include "paddle/runtime/dispatch.h"
#include "paddle/runtime/threads.h"

namespace pir::cpu {

Strides BroadcastStrides(const Ints& shape) {
  Strides strides = {};
  int64_t stride = 1;
  for (int i = std::ssize(shape) - 1; i >= 0; --i) {
    strides[i] = shape[i] == 1 ? 0 : stride;
    stride *= shape[i];
  }
  return strides;
}

View SliceView(const Ints& shape, const Ints& starts, const Ints& sizes, const Ints& steps) {
  Strides strides = BroadcastStrides(shape);
  int64_t offset = 0;
  for (int i = 0; i < std::ssize(shape); ++i) {
    // Starts may be computed from data, which InferMeta cannot see when it runs on symbols.
    const auto inside = [&](__int128_t index) { return index >= 0 && index < shape[i]; };
    PIR_REQUIRE(inside(starts[i]) && inside(starts[i] + __int128_t{sizes[i] - 1} * steps[i]),
                "a slice of ", sizes[i], " elements from ", starts[i], " in steps of ", steps[i],
                " leaves axis ", i, " of extent ", shape[i]);
    offset += starts[i] * strides[i];
    strides[i] *= sizes[i] > 1 ? steps[i] : 0;  // A step that is never taken can be huge.
  }
  return {offset, strides};
}

StridedLoop::StridedLoop(std::span<const int64_t> shape, const Strides& a, const Strides& b,
                         const Strides& c)
    : StridedLoop() {
  for (size_t i = 0; i < shape.size(); ++i) Nest({shape[i], {a[i], b[i], c[i]}});
}

void StridedLoop::Nest(const Axis& axis) {
  size_ *= axis.extent;
  if (axis.extent == 1) return;
  Axis& outer = axes_[rank_ - 1];
  const bool continues = std::ranges::equal(
      outer.strides, axis.strides, [&](int64_t a, int64_t b) { return a == b * axis.extent; });
  if (continues || outer.extent == 1) {
    outer = {outer.extent * axis.extent, axis.strides};
  } else {
    PIR_CHECK(rank_ < kMaxAxes);
    axes_[rank_++] = axis;
  }
}

Offsets StridedLoop::OffsetsAt(int64_t iteration) const {
  Offsets offsets = {};
  for (int i = rank_ - 1; iteration > 0; --i) {
    const int64_t index = iteration % axes_[i].extent;
    iteration /= axes_[i].extent;
    for (size_t k = 0; k < offsets.size(); ++k) offsets[k] += index * axes_[i].strides[k];
  }
  return offsets;
}

void StridedLoop::ForEachPanel(int64_t begin, int64_t end,
                               FunctionRef<void(Offsets, const Axis&, int64_t)> body) const {
  const int64_t width = inner().extent;
  const Axis rows = rank_ > 1 ? axes_[rank_ - 2] : Axis{1, {}};
  while (begin < end) {
    const int64_t count = std::min(width - begin % width, end - begin);
    const int64_t rows_left = rows.extent - begin / width % rows.extent;
    const int64_t height = count < width ? 1 : std::min(rows_left, (end - begin) / width);
    body(OffsetsAt(begin), {height, rows.strides}, count);
    begin += height * count;
  }
}

void CopyRange(const StridedLoop& loop, int64_t begin, int64_t end, DataType dtype, std::byte* to,
               const std::byte* from) {
  const int64_t origin = loop.OffsetsAt(begin)[0];
  const int64_t to_step = loop.inner().strides[0];
  const int64_t from_step = loop.inner().strides[1];
  DispatchBySize(dtype, [&]<typename T>() {
    const auto each_run = [&](const auto& copy) {
      loop.ForEachRun(begin, end, [=](const Offsets& at, int64_t count) {
        copy(reinterpret_cast<T*>(to) + (at[0] - origin), reinterpret_cast<const T*>(from) + at[1],
             count);
      });
    };
    if (to_step == 1 && from_step == 1 && loop.inner().extent > 4) {
      each_run([](T* y, const T* x, int64_t count) { std::memcpy(y, x, count * sizeof(T)); });
    } else if (to_step == 1 && from_step == 3 && sizeof(T) == 4) {
      // One colour of an image. With the step a constant, compilers shuffle whole vectors.
      each_run([](T* __restrict y, const T* __restrict x, int64_t count) {
        for (int64_t i = 0; i < count; ++i) y[i] = x[3 * i];
      });
    } else if (to_step == 1 && from_step == 0) {
      each_run([](T* y, const T* x, int64_t count) {
        const auto value = *x;
        for (int64_t i = 0; i < count; ++i) y[i] = value;
      });
    } else {
      each_run([=](T* y, const T* x, int64_t count) {
        const int64_t y_step = to_step, x_step = from_step;  // Out of reach of the stores.
        for (int64_t i = 0; i < count; ++i) y[i * y_step] = x[i * x_step];
      });
    }
  });
}

namespace {

using Axis = StridedLoop::Axis;

void CopyInOrder(const StridedLoop& loop, DataType dtype, std::byte* to, const std::byte* from) {
  ParallelRanges(loop.size(), kGrain, [&](int64_t begin, int64_t end) {
    CopyRange(loop, begin, end, dtype, to + loop.OffsetsAt(begin)[0] * SizeOf(dtype), from);
  });
}

int64_t ReadStride(const Axis& axis) { return std::abs(axis.strides[1]); }

// Whether some outer axis reads neighbours of what the inner one reads.
bool IsTransposing(const StridedLoop& loop) {
  return std::ranges::any_of(loop.axes(), [&](const Axis& axis) {
    return ReadStride(axis) != 0 && ReadStride(axis) < ReadStride(loop.inner());
  });
}

// The `outer` axes in the order of the source, around `inner`.
StridedLoop InReadOrder(std::vector<Axis> outer, const Axis& inner) {
  std::ranges::sort(outer, std::greater(), ReadStride);
  StridedLoop loop;
  for (const Axis& axis : outer) loop.Nest(axis);
  loop.Nest(inner);
  return loop;
}

}  // namespace

void Copy(const StridedLoop& loop, DataType dtype, std::byte* to, const std::byte* from) {
  if (loop.size() < kGrain || !IsTransposing(loop)) return CopyInOrder(loop, dtype, to, from);

  // Strip-mining the inner axis gives a few sequential streams to read, and whole lines to write.
  // Where the reads lie close together, as an image's channels do, a strip may span 16 KB of L1.
  const int64_t size = SizeOf(dtype);
  const int64_t strip =
      std::max<int64_t>({64 / size, 32, (16 << 10) / size / ReadStride(loop.inner()) / 64 * 64});
  const auto [extent, step] = loop.inner();
  const int64_t whole = extent / strip * strip;
  std::vector<Axis> outer(loop.axes().begin(), loop.axes().end() - 1);
  if (whole < extent) {
    CopyInOrder(InReadOrder(outer, {extent - whole, step}), dtype, to + whole * step[0] * size,
                from + whole * step[1] * size);
  }
  outer.push_back({extent / strip, {strip * step[0], strip * step[1]}});
  CopyInOrder(InReadOrder(outer, {strip, step}), dtype, to, from);
}

}  // namespace pir::cpu
