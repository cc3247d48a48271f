// Plain kernels of the primitives, which paddle/dialect/prim/prim.yaml defines. InferMeta has
// checked the operands and the result is allocated, so a kernel checks only what depends on data.
#pragma once

#include "paddle/kernels/scalar_op.h"
#include "paddle/runtime/tensor.h"

namespace pir::cpu {

void Map(const Tensors& xs, ScalarOp fn, Tensor* out);
void Cast(const Tensor& x, DataType dtype, Tensor* out);
void Dims(const Ints& values, const Ints& shape, DataType dtype, Tensor* out);
void Iota(int64_t size, DataType dtype, Tensor* out);

void Broadcast(const Tensor& x, const Ints& shape, Tensor* out);
// `out` arrives unallocated, and is given the buffer of `x`.
void Reshape(const Tensor& x, const Ints& shape, Tensor* out);
void Transpose(const Tensor& x, const Ints& perm, Tensor* out);
void Slice(const Tensor& x, const Ints& starts, const Ints& sizes, const Ints& steps, Tensor* out);
void Repeat(const Tensor& x, const Ints& factors, Tensor* out);
void Concat(const Tensors& xs, int64_t axis, Tensor* out);
void Gather(const Tensor& x, const Tensor& index, int64_t axis, Tensor* out);

void Reduce(const Tensor& x, ScalarOp fn, const Ints& axes, Tensor* out);
void Pool(const Tensor& x, ScalarOp fn, const Ints& window, const Ints& strides, const Ints& pads,
          Tensor* out);
void Conv(const Tensor& x, const Tensor& filter, const Ints& strides, const Ints& dilations,
          const Ints& pads, int64_t groups, Tensor* out);
void Matmul(const Tensor& x, const Tensor& y, Tensor* out);

}  // namespace pir::cpu
