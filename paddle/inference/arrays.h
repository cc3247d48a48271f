// Copies between tensors and the user's arrays.
#pragma once

#include "paddle/runtime/tensor.h"

namespace pir {

// Memory of any alignment.
struct ArrayView {
  DataType dtype;
  Ints shape;
  const void* data;
  Ints strides;  // In elements, of any sign. Empty for row-major.
};

// Copies in row-major order, on up to `threads` threads if the array is large.
void CopyArray(const ArrayView& from, void* to, int threads);

inline void CopyTensor(const Tensor& from, void* to, int threads) {
  CopyArray({from.dtype(), from.shape(), from.data()}, to, threads);
}

}  // namespace pir
