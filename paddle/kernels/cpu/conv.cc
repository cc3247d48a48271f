#include <algorithm>

#include "paddle/kernels/cpu/cast.h"
#include "paddle/kernels/cpu/gemm.h"
#include "paddle/kernels/cpu/primitives.h"
#include "paddle/kernels/cpu/strided_loop.h"
#include "paddle/kernels/cpu/windows.h"
#include "paddle/runtime/dispatch.h"
#include "paddle/runtime/threads.h"

namespace pir::cpu {
namespace {

// Each input channel is a group. Products of matrices would be one column wide.
template <typename T>
void Depthwise(const Tensor& x, const Tensor& filter, const Windows& windows, Tensor* out) {
  const int64_t inputs = x.dim(3), outputs = out->dim(3);
  const int64_t multiplier = outputs / inputs;
  ParallelRanges(windows.count(), GrainFor(filter.numel()), [&](int64_t begin, int64_t end) {
    for (int64_t pixel = begin; pixel < end; ++pixel) {
      T* sums = out->data<T>() + pixel * outputs;
      std::fill_n(sums, outputs, T{0});
      windows.ForEachTap(pixel, [&](int64_t tap, int64_t at) {
        const T* values = x.data<T>() + at * inputs;
        const T* weights = filter.data<T>() + tap * outputs;
        if (multiplier == 1) {
          for (int64_t c = 0; c < outputs; ++c) sums[c] += values[c] * weights[c];
        } else {
          for (int64_t c = 0; c < outputs; ++c) sums[c] += values[c / multiplier] * weights[c];
        }
      });
    }
  });
}

// Per group, result = patches * filter, where a row of `patches` is the window of one pixel. The
// patches exist only a tile at a time.
template <typename T>
void ByPatches(const Tensor& x, const Tensor& filter, const Windows& windows, int64_t groups,
               Tensor* out) {
  constexpr int64_t kPatchElements = 1 << 20;  // For each thread, unless one window is larger.
  const int64_t inputs = filter.dim(2), outputs = filter.dim(3) / groups;
  const int64_t depth = filter.dim(0) * filter.dim(1) * inputs;
  const int64_t tile_rows =
      std::clamp<int64_t>(kPatchElements / depth, 1, std::min(kTileRows, windows.count()));
  const int64_t across = TileCount(outputs, kTileColumns);
  const Tensor scratch =
      Tensor::Empty(x.dtype(), {ThreadCount(), windows.IsIdentity() ? 0 : tile_rows * depth});

  const auto patches = [&](int64_t first, int64_t rows, int64_t group, int slot) {
    const int64_t channels = x.dim(3);
    const T* image = x.data<T>() + group * inputs;
    if (windows.IsIdentity())
      return MatrixRef<const T>{image + first * channels, rows, depth, channels};
    T* tile = scratch.data<T>() + slot * scratch.dim(1);
    std::fill_n(tile, rows * depth, T{0});
    for (int64_t row = 0; row < rows; ++row) {
      windows.ForEachTap(first + row, [&](int64_t tap, int64_t at) {
        std::copy_n(image + at * channels, inputs, tile + row * depth + tap * inputs);
      });
    }
    return MatrixRef<const T>{tile, rows, depth};
  };

  const MatrixRef<const T> weights{filter.data<T>(), depth, filter.dim(3)};
  const MatrixRef<T> result{out->data<T>(), windows.count(), filter.dim(3)};
  ParallelFor(TileCount(windows.count(), tile_rows) * groups * across, [&](int64_t task, int slot) {
    const int64_t row = task / across / groups * tile_rows;
    const int64_t group = task / across % groups;
    const int64_t column = task % across * kTileColumns;
    const int64_t width = std::min(kTileColumns, outputs - column);
    const auto tile = result.Block(row, group * outputs + column, tile_rows, width);
    Gemm(patches(row, tile.rows, group, slot),
         weights.Block(0, group * outputs + column, depth, width), tile);
  });
}

}  // namespace

void Conv(const Tensor& x, const Tensor& filter, const Ints& strides, const Ints& dilations,
          const Ints& pads, int64_t groups, Tensor* out) {
  if (out->numel() == 0 || filter.numel() == 0 || x.numel() == 0) {
    std::fill_n(out->data(), out->bytes(), std::byte{0});
    return;
  }
  const Windows windows(x, *out, filter.shape(), strides, dilations, pads);
  const Tensor image = WidenHalf(x), weights = WidenHalf(filter);
  ComputeWide(out, [&](Tensor* wide) {
    Dispatch<IsWideFloat>(image.dtype(), [&]<typename T>() {
      if (groups > 1 && filter.dim(2) == 1) return Depthwise<T>(image, weights, windows, wide);
      ByPatches<T>(image, weights, windows, groups, wide);
    });
  });
}

}  // namespace pir::cpu
