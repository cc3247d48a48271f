// What ordering.cc and the kernels of cuda/ordering.cu agree on. nvcc reads it, so it is C++17.
#pragma once

#include "paddle/common/data_type.h"
#include "paddle/kernels/scalar_op.h"

namespace pir::gpu {

// A block sorts a tile of `threads * items` elements.
struct SortTile {
  int threads;
  int items;
};
inline constexpr SortTile kShortTile = {32, 4};
inline constexpr SortTile kLongTile = {256, 8};

// Of all other kernels.
inline constexpr int kOrderingThreads = 128;

}  // namespace pir::gpu
