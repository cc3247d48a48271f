#include "paddle/inference/arrays.h"

#include <algorithm>

#include "paddle/kernels/cpu/strided_loop.h"
#include "paddle/runtime/threads.h"

namespace pir {

void CopyArray(const ArrayView& from, void* to, int threads) {
  // One core copies this much in about the time that a sleeping worker takes to wake.
  constexpr size_t kParallelBytes = 512 << 10;

  if (std::ranges::count(from.shape, 0) > 0) return;
  const cpu::Strides row_major = cpu::BroadcastStrides(from.shape);
  cpu::Strides strides = row_major;
  std::ranges::copy(from.strides, strides.begin());
  const cpu::StridedLoop loop(from.shape, row_major, strides);
  const ThreadScope scope(loop.size() * SizeOf(from.dtype) >= kParallelBytes ? threads : 1);
  cpu::Copy(loop, from.dtype, static_cast<std::byte*>(to),
            static_cast<const std::byte*>(from.data));
}

}  // namespace pir
