#pragma once

#include <algorithm>
#include <cstdint>

namespace pir::cpu {

// A row-major matrix that someone else owns, with `stride` elements from one row to the next.
template <typename T>
struct MatrixRef {
  T* data;
  int64_t rows;
  int64_t columns;
  int64_t stride = columns;

  // Up to `height` by `width` elements, from the given one.
  MatrixRef Block(int64_t row, int64_t column, int64_t height, int64_t width) const {
    return {data + row * stride + column, std::min(height, rows - row),
            std::min(width, columns - column), stride};
  }
};

// Products are cut into tiles of the result, which threads share out. The cuts never depend on the
// thread count, so neither does the rounding. At this size, packing is a few percent of the work.
inline constexpr int64_t kTileRows = 128;
inline constexpr int64_t kTileColumns = 256;

constexpr int64_t TileCount(int64_t extent, int64_t tile) { return (extent + tile - 1) / tile; }

// c = a * b, on the calling thread.
void Gemm(MatrixRef<const float> a, MatrixRef<const float> b, MatrixRef<float> c);
void Gemm(MatrixRef<const double> a, MatrixRef<const double> b, MatrixRef<double> c);

}  // namespace pir::cpu
