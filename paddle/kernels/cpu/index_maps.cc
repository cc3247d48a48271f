// The primitives that only move elements.
#include <algorithm>
#include <utility>

#include "paddle/kernels/cpu/primitives.h"
#include "paddle/kernels/cpu/strided_loop.h"
#include "paddle/runtime/dispatch.h"
#include "paddle/runtime/threads.h"

namespace pir::cpu {
namespace {

// Fills `out` with the elements of `x` that `strides` reach from `offset`.
void CopyView(const Tensor& x, int64_t offset, const Strides& strides, Tensor* out) {
  Copy(StridedLoop(out->shape(), BroadcastStrides(out->shape()), strides), x.dtype(), out->data(),
       x.data() + offset * SizeOf(x.dtype()));
}

constexpr bool IsIndex(DataType t) { return t == DataType::kInt32 || t == DataType::kInt64; }

}  // namespace

void Broadcast(const Tensor& x, const Ints&, Tensor* out) {
  CopyView(x, 0, BroadcastStrides(x.shape()), out);
}

void Reshape(const Tensor& x, const Ints& shape, Tensor* out) { *out = x.Reshaped(shape); }

void Transpose(const Tensor& x, const Ints& perm, Tensor* out) {
  const Strides source = BroadcastStrides(x.shape());
  Strides strides = {};
  for (int i = 0; i < x.rank(); ++i) strides[i] = source[perm[i]];
  CopyView(x, 0, strides, out);
}

void Slice(const Tensor& x, const Ints& starts, const Ints& sizes, const Ints& steps, Tensor* out) {
  if (out->numel() == 0) return;
  const auto [offset, strides] = SliceView(x.shape(), starts, sizes, steps);
  CopyView(x, offset, strides, out);
}

void Repeat(const Tensor& x, const Ints& factors, Tensor* out) {
  if (out->numel() == 0) return;
  const Strides to = BroadcastStrides(out->shape());
  const Strides from = BroadcastStrides(x.shape());
  StridedLoop loop;
  for (int i = 0; i < x.rank(); ++i) {
    loop.Nest({x.dim(i), {to[i] * factors[i], from[i]}});
    loop.Nest({factors[i], {to[i], 0}});
  }
  Copy(loop, x.dtype(), out->data(), x.data());
}

void Concat(const Tensors& xs, int64_t axis, Tensor* out) {
  const Strides strides = BroadcastStrides(out->shape());
  std::byte* to = out->data();
  for (const Tensor& x : xs) {
    if (x.numel() == 0) continue;
    Copy(StridedLoop(x.shape(), strides, BroadcastStrides(x.shape())), x.dtype(), to, x.data());
    to += x.dim(axis) * strides[axis] * SizeOf(x.dtype());
  }
}

void Gather(const Tensor& x, const Tensor& index, int64_t axis, Tensor* out) {
  Strides x_strides = BroadcastStrides(x.shape());
  const int64_t axis_stride = std::exchange(x_strides[axis], 0);
  const int64_t extent = x.dim(axis);
  const auto offset_of = [=](int64_t i) {
    PIR_REQUIRE(i >= 0 && i < extent, "index ", i, " is out of range for axis ", axis,
                " of extent ", extent);
    return i * axis_stride;
  };
  const StridedLoop loop(out->shape(), BroadcastStrides(out->shape()), x_strides,
                         BroadcastStrides(index.shape()));
  const Offsets step = loop.inner().strides;
  DispatchBySize(x.dtype(), [&]<typename T>() {
    Dispatch<IsIndex>(index.dtype(), [&]<typename Index>() {
      const auto run = [&](const Offsets& at, int64_t count) {
        T* to = out->data<T>() + at[0];
        const T* from = x.data<T>() + at[1];
        const Index* indices = index.data<Index>() + at[2];
        if (step[1] == 1 && step[2] == 0) {
          std::copy_n(from + offset_of(*indices), count, to);
          return;
        }
        for (int64_t i = 0; i < count; ++i) {
          to[i] = from[i * step[1] + offset_of(indices[i * step[2]])];
        }
      };
      ParallelRanges(loop.size(), kGrain,
                     [&](int64_t begin, int64_t end) { loop.ForEachRun(begin, end, run); });
    });
  });
}

}  // namespace pir::cpu
