#pragma once

#include "paddle/kernels/cpu/scalar_math.h"
#include "paddle/kernels/scalar_op.h"
#include "paddle/runtime/dispatch.h"

namespace pir::cpu {

// Calls `body.operator()<T, kFold>()` with the element type of `dtype`, and the function for `fn`,
// which is add, mul, max or min.
template <typename Body>
void DispatchFold(DataType dtype, ScalarOp fn, const Body& body) {
  Dispatch(dtype, [&]<typename T>() {
    using C = ComputeType<T>;
    if (fn == ScalarOp::kAdd) return body.template operator()<T, math::Add<C>>();
    if (fn == ScalarOp::kMul) return body.template operator()<T, math::Mul<C>>();
    if constexpr (!IsComplex(DataTypeOf<T>)) {
      if (fn == ScalarOp::kMax) return body.template operator()<T, math::Max<C>>();
      if (fn == ScalarOp::kMin) return body.template operator()<T, math::Min<C>>();
    }
    Throw(dtype, " cannot be folded with ", InfoOf(fn).name);
  });
}

}  // namespace pir::cpu
