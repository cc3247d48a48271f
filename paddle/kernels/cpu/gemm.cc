// The only file that includes Eigen, which is slow to compile.
#include "paddle/kernels/cpu/gemm.h"

#define EIGEN_DONT_PARALLELIZE
#include <Eigen/Core>

namespace pir::cpu {
namespace {

template <typename T>
auto AsEigen(MatrixRef<T> m) {
  using Matrix =
      Eigen::Matrix<std::remove_const_t<T>, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  using Mapped = std::conditional_t<std::is_const_v<T>, const Matrix, Matrix>;
  return Eigen::Map<Mapped, Eigen::Unaligned, Eigen::OuterStride<>>(m.data, m.rows, m.columns,
                                                                    Eigen::OuterStride<>(m.stride));
}

template <typename T>
void Multiply(MatrixRef<const T> a, MatrixRef<const T> b, MatrixRef<T> c) {
  // Eigen sums a dot product in one go. In stretches, a very long one keeps its small terms.
  constexpr int64_t kDepth = 2048;
  auto result = AsEigen(c);
  result.setZero();
  for (int64_t k = 0; k < a.columns; k += kDepth) {
    result.noalias() +=
        AsEigen(a.Block(0, k, a.rows, kDepth)) * AsEigen(b.Block(k, 0, kDepth, b.columns));
  }
}

}  // namespace

void Gemm(MatrixRef<const float> a, MatrixRef<const float> b, MatrixRef<float> c) {
  Multiply(a, b, c);
}

void Gemm(MatrixRef<const double> a, MatrixRef<const double> b, MatrixRef<double> c) {
  Multiply(a, b, c);
}

}  // namespace pir::cpu
