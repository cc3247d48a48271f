#pragma once

#include "paddle/common/function_ref.h"
#include "paddle/runtime/tensor.h"

namespace pir::cpu {

// `x` as a tensor of `dtype`: `x` itself if it is one already.
Tensor CastTo(const Tensor& x, DataType dtype);

// A float32 copy of a 16-bit float tensor; any other tensor as it is.
Tensor WidenHalf(const Tensor& x);

// Has `compute` fill `out`, or, if that is of 16-bit floats, a float32 tensor that is then rounded
// into it. With WidenHalf on the operands, this spares a kernel its 16-bit instances.
void ComputeWide(Tensor* out, FunctionRef<void(Tensor*)> compute);

// The dtypes that are left to such a kernel.
constexpr bool IsWide(DataType dtype) { return dtype != DataType::kUndefined && !IsHalf(dtype); }
constexpr bool IsWideFloat(DataType dtype) { return IsFloat(dtype) && !IsHalf(dtype); }

}  // namespace pir::cpu
