#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>

#include "paddle/kernels/cpu/fold.h"
#include "paddle/kernels/cpu/strided_loop.h"
#include "paddle/kernels/scalar_op.h"
#include "paddle/runtime/dispatch.h"
#include "paddle/runtime/threads.h"

namespace pir::cpu {
namespace {

template <typename T, auto kFold>
void ScanWith(const Tensor& x, int axis, Tensor* out) {
  const int64_t length = x.dim(axis);
  const int64_t inner =
      std::reduce(x.shape().begin() + axis + 1, x.shape().end(), int64_t{1}, std::multiplies());
  const int64_t block = length * inner;
  ParallelRanges(x.numel() / block, GrainFor(block), [&](int64_t begin, int64_t end) {
    for (int64_t b = begin; b < end; ++b) {
      const T* from = x.data<T>() + b * block;
      T* to = out->data<T>() + b * block;
      std::copy_n(from, inner, to);
      for (int64_t i = inner; i < block; ++i) to[i] = T(kFold(to[i - inner], from[i]));
    }
  });
}

template <typename T>
T LogAddExp(T a, T b) {
  if (a == b) return a + std::numbers::ln2_v<T>;  // Infinities have no difference.
  return std::max(a, b) + std::log1p(std::exp(-std::abs(a - b)));
}

}  // namespace

void Scan(const Tensor& x, ScalarOp fn, int64_t axis, Tensor* out) {
  if (x.numel() == 0) return;
  DispatchFold(x.dtype(), fn, [&]<typename T, auto kFold>() { ScanWith<T, kFold>(x, axis, out); });
}

void LogSumScan(const Tensor& x, Tensor* out) {
  if (x.numel() == 0) return;
  if (x.dtype() == DataType::kFloat32)
    return ScanWith<float, LogAddExp<float>>(x, x.rank() - 1, out);
  ScanWith<double, LogAddExp<double>>(x, x.rank() - 1, out);
}

}  // namespace pir::cpu
