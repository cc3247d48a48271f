#include <algorithm>

#include "paddle/kernels/cpu/cast.h"
#include "paddle/kernels/cpu/gemm.h"
#include "paddle/kernels/cpu/primitives.h"
#include "paddle/kernels/cpu/scalar_math.h"
#include "paddle/kernels/cpu/strided_loop.h"
#include "paddle/runtime/dispatch.h"
#include "paddle/runtime/threads.h"

namespace pir::cpu {
namespace {

constexpr bool IsWideNumber(DataType dtype) { return IsWide(dtype) && dtype != DataType::kBool; }

// For integers, which must wrap, and complex numbers, which are too rare to instantiate Eigen for.
template <typename T>
void PlainGemm(MatrixRef<const T> a, MatrixRef<const T> b, MatrixRef<T> c) {
  for (int64_t i = 0; i < c.rows; ++i) {
    T* sums = c.data + i * c.stride;
    std::fill_n(sums, c.columns, T{});
    for (int64_t k = 0; k < a.columns; ++k) {
      const T factor = a.data[i * a.stride + k];
      const T* row = b.data + k * b.stride;
      for (int64_t j = 0; j < c.columns; ++j)
        sums[j] = math::Add(sums[j], math::Mul(factor, row[j]));
    }
  }
}

template <typename T>
void MatmulAs(const Tensor& x, const Tensor& y, Tensor* out) {
  const int64_t m = x.dim(-2), k = x.dim(-1), n = y.dim(-1);
  const StridedLoop batch(std::span(out->shape()).first(out->rank() - 2),
                          BroadcastStrides(out->shape()), BroadcastStrides(x.shape()),
                          BroadcastStrides(y.shape()));
  const int64_t across = TileCount(n, kTileColumns);
  const int64_t tiles = TileCount(m, kTileRows) * across;
  const int64_t grain = GrainFor(std::min(m, kTileRows) * std::min(n, kTileColumns) * k);
  ParallelRanges(batch.size() * tiles, grain, [&](int64_t begin, int64_t end) {
    for (int64_t task = begin; task < end; ++task) {
      const Offsets at = batch.OffsetsAt(task / tiles);
      const int64_t row = task % tiles / across * kTileRows;
      const int64_t column = task % across * kTileColumns;
      const auto a = MatrixRef<const T>{x.data<T>() + at[1], m, k}.Block(row, 0, kTileRows, k);
      const auto b =
          MatrixRef<const T>{y.data<T>() + at[2], k, n}.Block(0, column, k, kTileColumns);
      const auto c =
          MatrixRef<T>{out->data<T>() + at[0], m, n}.Block(row, column, a.rows, b.columns);
      if constexpr (std::floating_point<T>) {
        Gemm(a, b, c);
      } else {
        PlainGemm(a, b, c);
      }
    }
  });
}

}  // namespace

void Matmul(const Tensor& x, const Tensor& y, Tensor* out) {
  if (IsHalf(x.dtype())) {
    return ComputeWide(out, [&](Tensor* wide) { Matmul(WidenHalf(x), WidenHalf(y), wide); });
  }
  if (out->numel() == 0) return;
  Dispatch<IsWideNumber>(x.dtype(), [&]<typename T>() { MatmulAs<T>(x, y, out); });
}

}  // namespace pir::cpu
