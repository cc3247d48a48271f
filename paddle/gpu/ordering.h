// prim.top_k and prim.scan on the current stream, with the meaning of their plain kernels.
#pragma once

#include "paddle/kernels/scalar_op.h"
#include "paddle/runtime/tensor.h"

namespace pir::gpu {

inline constexpr DataType kOrderingTypes[] = {DataType::kInt32, DataType::kInt64,
                                              DataType::kFloat32, DataType::kFloat64};

// The values, and their indices.
Tensors TopK(const Tensor& x, int64_t k, bool largest);
Tensor Scan(const Tensor& x, ScalarOp fn, int64_t axis);

}  // namespace pir::gpu
