// The primitives that convert numbers to a dtype.
#include "paddle/kernels/cpu/cast.h"

#include <algorithm>

#include "paddle/kernels/cpu/primitives.h"
#include "paddle/kernels/cpu/strided_loop.h"
#include "paddle/runtime/dispatch.h"
#include "paddle/runtime/threads.h"

namespace pir::cpu {

void Cast(const Tensor& x, DataType dtype, Tensor* out) {
  ParallelRanges(x.numel(), kGrain, [&](int64_t begin, int64_t end) {
    Dispatch(x.dtype(), [&]<typename From>() {
      Dispatch(dtype, [&]<typename To>() {
        std::transform(x.data<From>() + begin, x.data<From>() + end, out->data<To>() + begin,
                       [](From value) { return Convert<To>(value); });
      });
    });
  });
}

void Dims(const Ints& values, const Ints&, DataType dtype, Tensor* out) {
  PIR_CHECK(std::ssize(values) == out->numel());
  Dispatch(dtype, [&]<typename T>() {
    std::ranges::transform(values, out->data<T>(), Convert<T, int64_t>);
  });
}

void Iota(int64_t size, DataType dtype, Tensor* out) {
  Dispatch(dtype, [&]<typename T>() {
    T* values = out->data<T>();
    for (int64_t i = 0; i < size; ++i) values[i] = Convert<T>(i);
  });
}

Tensor CastTo(const Tensor& x, DataType dtype) {
  if (x.dtype() == dtype) return x;
  Tensor out = Tensor::Empty(dtype, x.shape());
  Cast(x, dtype, &out);
  return out;
}

Tensor WidenHalf(const Tensor& x) { return IsHalf(x.dtype()) ? CastTo(x, DataType::kFloat32) : x; }

void ComputeWide(Tensor* out, FunctionRef<void(Tensor*)> compute) {
  if (!IsHalf(out->dtype())) return compute(out);
  Tensor wide = Tensor::Empty(DataType::kFloat32, out->shape());
  compute(&wide);
  Cast(wide, out->dtype(), out);
}

}  // namespace pir::cpu
