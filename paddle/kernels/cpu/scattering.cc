// Kernels of paddle/dialect/prim/scattering.yaml, and gather_tree.
#include <algorithm>
#include <utility>

#include "paddle/kernels/cpu/fold.h"
#include "paddle/kernels/cpu/strided_loop.h"
#include "paddle/runtime/dispatch.h"

namespace pir::cpu {
namespace {

void CopyUnlessInPlace(const Tensor& x, Tensor* out) {
  if (out->data() == x.data() || x.numel() == 0) return;
  const Strides strides = BroadcastStrides(x.shape());
  Copy(StridedLoop(x.shape(), strides, strides), x.dtype(), out->data(), x.data());
}

// The offsets along `axis` of `x` that `index` names. All are checked before anything is written.
Ints CheckedOffsets(const Tensor& x, const Tensor& index, int64_t axis) {
  const int64_t stride = BroadcastStrides(x.shape())[axis];
  const int64_t extent = x.dim(axis);
  Ints offsets(index.numel());
  for (int64_t i = 0; i < index.numel(); ++i) {
    const int64_t position =
        index.dtype() == DataType::kInt32 ? index.data<int32_t>()[i] : index.data<int64_t>()[i];
    PIR_REQUIRE(0 <= position && position < extent, "index ", position,
                " is out of range for axis ", axis, " of extent ", extent);
    offsets[i] = position * stride;
  }
  return offsets;
}

// The operands of `loop` are `out`, `updates` and `offsets`. It runs on one thread, since the order
// decides which of two updates of an element wins.
template <typename T, typename Combine>
void ScatterWith(const StridedLoop& loop, const Tensor& updates, const Ints& offsets, Tensor* out,
                 const Combine& combine) {
  const Offsets step = loop.inner().strides;
  loop.ForEachRun(0, loop.size(), [&](const Offsets& at, int64_t count) {
    T* to = out->data<T>() + at[0];
    const T* from = updates.data<T>() + at[1];
    if (step == Offsets{1, 1, 0}) {
      to += offsets[at[2]];
      for (int64_t i = 0; i < count; ++i) to[i] = combine(to[i], from[i]);
      return;
    }
    for (int64_t i = 0; i < count; ++i) {
      T& target = to[i * step[0] + offsets[at[2] + i * step[2]]];
      target = combine(target, from[i * step[1]]);
    }
  });
}

}  // namespace

void UpdateSlice(const Tensor& x, const Tensor& update, const Ints& starts, const Ints& sizes,
                 const Ints& steps, Tensor* out) {
  CopyUnlessInPlace(x, out);
  if (std::ranges::count(sizes, 0) > 0) return;
  const auto [offset, strides] = SliceView(x.shape(), starts, sizes, steps);
  Copy(StridedLoop(sizes, strides, BroadcastStrides(update.shape())), x.dtype(),
       out->data() + offset * SizeOf(x.dtype()), update.data());
}

void Scatter(const Tensor& x, const Tensor& index, const Tensor& updates, int64_t axis, ScalarOp fn,
             Tensor* out) {
  const Ints offsets = CheckedOffsets(x, index, axis);
  CopyUnlessInPlace(x, out);
  if (x.numel() == 0 || index.numel() == 0) return;
  Ints shape = x.shape();
  shape[axis] = index.dim(axis);
  Strides strides = BroadcastStrides(x.shape());
  strides[axis] = 0;
  const StridedLoop loop(shape, strides, BroadcastStrides(updates.shape()),
                         BroadcastStrides(index.shape()));
  if (fn == ScalarOp::kSelect) {
    DispatchBySize(x.dtype(), [&]<typename T>() {
      ScatterWith<T>(loop, updates, offsets, out, [](T /*old*/, T update) { return update; });
    });
    return;
  }
  DispatchFold(x.dtype(), fn, [&]<typename T, auto kFold>() {
    ScatterWith<T>(loop, updates, offsets, out, [](T a, T b) { return T(kFold(a, b)); });
  });
}

void Nonzero(const Tensor& x, Tensor* out) {
  const std::span<const uint8_t> mask = x.span<const uint8_t>();
  *out = Tensor::Empty(DataType::kInt64, {x.numel() - std::ranges::count(mask, 0), x.rank()});
  if (out->numel() == 0) return;
  int64_t* coordinates = out->data<int64_t>();
  for (int64_t i = 0; i < x.numel(); ++i) {
    if (mask[i] == 0) continue;
    int64_t rest = i;
    for (int axis = x.rank() - 1; axis > 0; --axis) {
      coordinates[axis] = rest % x.dim(axis);
      rest /= x.dim(axis);
    }
    coordinates[0] = rest;
    coordinates += x.rank();
  }
}

void GatherTree(const Tensor& ids, const Tensor& parents, Tensor* out) {
  if (ids.numel() == 0) return;
  const int64_t beams = ids.dim(2);
  const int64_t paths = ids.dim(1) * beams;
  Dispatch<IsInteger>(ids.dtype(), [&]<typename T>() {
    for (int64_t path = 0; path < paths; ++path) {
      const int64_t first = path - path % beams;
      int64_t beam = path % beams;
      for (int64_t step = ids.dim(0) - 1; step >= 0; --step) {
        PIR_REQUIRE(0 <= beam && beam < beams, "parent ", beam, " is out of range for ", beams,
                    " beams");
        out->data<T>()[step * paths + path] = ids.data<T>()[step * paths + first + beam];
        beam = parents.data<T>()[step * paths + first + beam];
      }
    }
  });
}

}  // namespace pir::cpu
