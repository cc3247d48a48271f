// Maths that several op families share, beyond the vocabulary of nd.h.
#pragma once

#include <limits>

#include "paddle/common/function_ref.h"
#include "paddle/dialect/nd/nd.h"

namespace pir::nd {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

// `fn(x)`, computed in float32 if `x` is a 16-bit float or an integer. The result for a 16-bit
// float is rounded back to its dtype, once; that for an integer stays float32.
Var Widened(const Var& x, FunctionRef<Var(const Var&)> fn);

inline Var IsNan(const Var& x) { return ~Equal(x, x); }
// A tensor of one element, with rank 0.
inline Var Item(const Var& x, DataType dtype) { return Cast(Reshape(x, {}), dtype); }
inline Var Flatten(const Var& x) { return Reshape(x, {x.numel()}); }

// Whether `x` is a constant of one element that equals `value`.
bool IsLiteral(const Var& x, double value);

// The axes that a Paddle reduction folds: those listed, or all if none is. A scalar has no axis to
// fold, but may be given 0 or -1.
Ints ReducedAxes(const Var& x, const Ints& axes);

}  // namespace pir::nd
