// The scalar functions of kernels/scalar_op.h, as code. They call no library.
#pragma once

#include "paddle/cinn/codegen/code.h"
#include "paddle/kernels/scalar_op.h"

namespace pir::cinn {

// For the functions that CanEmit admits. An integer divisor must not be zero.
Val EmitScalarOp(ScalarOp fn, const Vals& operands, const Target& target);

// As prim.cast defines it.
Val EmitCast(const Val& x, DataType dtype);

// What a fold with `fn` starts from.
Scalar NeutralElement(ScalarOp fn, DataType dtype);

}  // namespace pir::cinn
