// Unblocked algorithms, one matrix to a thread: models hold many small matrices, not large ones.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "paddle/kernels/cpu/strided_loop.h"
#include "paddle/kernels/scalar_op.h"
#include "paddle/runtime/dispatch.h"
#include "paddle/runtime/threads.h"

namespace pir::cpu {
namespace {

template <typename T>
struct Matrix {
  Matrix(const Tensor& x, int64_t index)
      : rows(x.dim(-2)), columns(x.dim(-1)), data(x.data<T>() + index * rows * columns) {}

  T* operator[](int64_t row) const { return data + row * columns; }
  // Takes `factor` times one row from another, from a column on.
  void Subtract(int64_t row, T factor, int64_t other, int64_t first = 0) const {
    for (int64_t j = first; j < columns; ++j) (*this)[row][j] -= factor * (*this)[other][j];
  }

  int64_t rows;
  int64_t columns;
  T* data;
};

// Copies `x` to `out`, and calls `body(matrix, index)` on each matrix of the copy.
template <typename Body>
void ForEachMatrix(const Tensor& x, Tensor* out, const Body& body) {
  if (x.numel() == 0) return;
  std::copy_n(x.data(), x.bytes(), out->data());
  const int64_t size = x.dim(-2) * x.dim(-1);
  Dispatch<DataTypeSet::kWideFloat>(x.dtype(), [&]<typename T>() {
    ParallelRanges(x.numel() / size, GrainFor(size * x.dim(-2)), [&](int64_t begin, int64_t end) {
      for (int64_t index = begin; index < end; ++index) body(Matrix<T>(*out, index), index);
    });
  });
}

}  // namespace

void Lu(const Tensor& x, Tensor* lu, Tensor* pivots, Tensor* order) {
  for (int64_t i = 0; i < order->numel(); ++i) order->data<int32_t>()[i] = i % x.dim(-2);
  ForEachMatrix(x, lu, [&](const auto& a, int64_t index) {
    const int64_t steps = pivots->dim(-1);
    int32_t* rows = order->data<int32_t>() + index * a.rows;
    for (int64_t k = 0; k < steps; ++k) {
      int64_t pivot = k;
      for (int64_t i = k + 1; i < a.rows; ++i) {
        if (std::abs(a[i][k]) > std::abs(a[pivot][k])) pivot = i;
      }
      pivots->data<int32_t>()[index * steps + k] = pivot;
      if (pivot != k) std::swap_ranges(a[k], a[k + 1], a[pivot]);
      std::swap(rows[k], rows[pivot]);
      if (a[k][k] == 0) continue;
      for (int64_t i = k + 1; i < a.rows; ++i) a.Subtract(i, a[i][k] /= a[k][k], k, k + 1);
    }
  });
}

void Cholesky(const Tensor& x, Tensor* out) {
  ForEachMatrix(x, out, [&]<typename T>(const Matrix<T>& a, int64_t index) {
    for (int64_t i = 0; i < a.rows; ++i) {
      for (int64_t j = 0; j <= i; ++j) {
        const T rest = a[i][j] - std::inner_product(a[i], a[i] + j, a[j], T{0});
        PIR_REQUIRE(j < i || rest > 0, "matrix ", index, " is not positive definite");
        a[i][j] = j < i ? rest / a[j][j] : std::sqrt(rest);
      }
      std::fill(a[i] + i + 1, a[i + 1], T{0});
    }
  });
}

void SolveLower(const Tensor& a, const Tensor& b, bool unit_diagonal, Tensor* out) {
  ForEachMatrix(b, out, [&]<typename T>(const Matrix<T>& x, int64_t index) {
    const Matrix<T> lower(a, index);
    for (int64_t i = 0; i < x.rows; ++i) {
      for (int64_t k = 0; k < i; ++k) x.Subtract(i, lower[i][k], k);
      if (unit_diagonal) continue;
      for (int64_t j = 0; j < x.columns; ++j) x[i][j] /= lower[i][i];
    }
  });
}

}  // namespace pir::cpu
