// NumPy-like functions on Vars, made of primitives: the vocabulary of decompositions and rewrites.
// Operands broadcast and dtypes promote, axes may be negative, and what changes nothing is free.
#pragma once

#include <type_traits>

#include "paddle/dialect/op/tracer.h"

namespace pir {
namespace nd {

// A tensor or a literal. A literal takes the dtype of the tensors beside it.
class Operand {
 public:
  // NOLINTBEGIN(google-explicit-constructor)
  Operand(Var x) : value_(std::move(x)) {}
  Operand(Scalar literal) : value_(literal) {}
  template <typename T>
    requires std::is_arithmetic_v<T>
  Operand(T literal) : value_(Scalar(literal)) {}
  // NOLINTEND(google-explicit-constructor)

  const Var* var() const { return std::get_if<Var>(&value_); }
  Var As(DataType dtype) const;

 private:
  std::variant<Var, Scalar> value_;
};

// Making tensors.

Var Constant(Scalar value, DataType dtype);  // Of rank 0.
Var Full(const Shape& shape, const Operand& value, DataType dtype);
Var FromDim(const Dim& value, DataType dtype);      // Of rank 0.
Var FromDims(const Shape& values, DataType dtype);  // Of rank 1.
// 0, 1, ..., size - 1 along `axis` of a tensor whose other extents are 1.
Var Iota(const Dim& size, DataType dtype, int axis = 0, int rank = 1);

// Elementwise. kernels/scalar_op.h defines the functions.

Var Map(ScalarOp fn, std::initializer_list<Operand> operands);
Var Cast(const Var& x, DataType dtype);
Var Where(const Var& condition, const Operand& x, const Operand& y);
inline Var Maximum(const Operand& x, const Operand& y) { return Map(ScalarOp::kMax, {x, y}); }
inline Var Minimum(const Operand& x, const Operand& y) { return Map(ScalarOp::kMin, {x, y}); }
inline Var Clamp(const Var& x, const Operand& low, const Operand& high) {
  return Minimum(Maximum(x, low), high);
}
inline Var Equal(const Operand& x, const Operand& y) { return Map(ScalarOp::kEqual, {x, y}); }
inline Var Pow(const Operand& x, const Operand& y) { return Map(ScalarOp::kPow, {x, y}); }
inline Var Abs(const Var& x) { return Map(ScalarOp::kAbs, {x}); }
inline Var Floor(const Var& x) { return Map(ScalarOp::kFloor, {x}); }
inline Var Round(const Var& x) { return Map(ScalarOp::kRound, {x}); }
inline Var Sqrt(const Var& x) { return Map(ScalarOp::kSqrt, {x}); }
inline Var Exp(const Var& x) { return Map(ScalarOp::kExp, {x}); }
inline Var Log(const Var& x) { return Map(ScalarOp::kLog, {x}); }
inline Var Tanh(const Var& x) { return Map(ScalarOp::kTanh, {x}); }
// float16 and bfloat16 as float32, so that a decomposition rounds once, at its end.
inline Var Widen(const Var& x) { return IsHalf(x.dtype()) ? Cast(x, DataType::kFloat32) : x; }

// Moving elements.

Var Reshape(const Var& x, const Shape& shape);  // No 0 or -1 is special.
Var Unsqueeze(const Var& x, int64_t axis);
Var Squeeze(const Var& x, int64_t axis);  // Its extent must be 1.
Var ToRank(const Var& x, int rank);       // Adds leading axes.
// The elements of `x` along `axis` of a tensor whose other extents are 1.
Var AlongAxis(const Var& x, int64_t axis, int rank);
Var BroadcastTo(const Var& x, const Shape& shape);
Shape BroadcastShapes(const Shape& a, const Shape& b);
Var Transpose(const Var& x, const Ints& perm);
Var MoveAxis(const Var& x, int64_t from, int64_t to);
Var SwapAxes(const Var& x, int64_t a, int64_t b);
// `size` elements from `start`, which is not negative, along one axis.
Var Slice(const Var& x, int64_t axis, const Dim& start, const Dim& size, int64_t step = 1);
Var Flip(const Var& x, int64_t axis);
// Each element `factor` times in a row.
Var Repeat(const Var& x, int64_t axis, int64_t factor);
Var Concat(const Vars& xs, int64_t axis);
Var Stack(const Vars& xs, int64_t axis);
Var Pad(const Var& x, int64_t axis, const Dim& before, const Dim& after, const Operand& value = 0);
// The slices of `x` at `index`, whose axes replace `axis`. An index must be in [0, extent).
Var Take(const Var& x, const Var& index, int64_t axis);
// Adds `extent` to negative indices.
Var WrapIndex(const Var& index, const Dim& extent);

// Reducing. An empty list of axes reduces nothing.

Ints AxisRange(int64_t begin, int64_t end);
Var Reduce(ScalarOp fn, const Var& x, const Ints& axes, bool keep_dims = true);
inline Var Sum(const Var& x, const Ints& axes, bool keep_dims = true) {
  return Reduce(ScalarOp::kAdd, x, axes, keep_dims);
}
Var Mean(const Var& x, const Ints& axes, bool keep_dims = true);
// As NumPy's: vectors are promoted to matrices, and leading axes broadcast.
Var Matmul(const Var& x, const Var& y);

}  // namespace nd

template <typename A, typename B>
concept VarOperands =
    (std::is_same_v<A, Var> || std::is_same_v<B, Var>) && std::is_convertible_v<A, nd::Operand> &&
    std::is_convertible_v<B, nd::Operand>;

#define PIR_VAR_OPERATOR(symbol, fn, ...)        \
  template <typename A, typename B>              \
    requires VarOperands<A, B>                   \
  Var operator symbol(const A& a, const B& b) {  \
    return nd::Map(ScalarOp::fn, {__VA_ARGS__}); \
  }
PIR_VAR_OPERATOR(+, kAdd, a, b)
PIR_VAR_OPERATOR(-, kSub, a, b)
PIR_VAR_OPERATOR(*, kMul, a, b)
PIR_VAR_OPERATOR(/, kDiv, a, b)
PIR_VAR_OPERATOR(&, kAnd, a, b)
PIR_VAR_OPERATOR(|, kOr, a, b)
PIR_VAR_OPERATOR(<, kLess, a, b)
PIR_VAR_OPERATOR(>, kLess, b, a)
PIR_VAR_OPERATOR(<=, kLessEqual, a, b)
PIR_VAR_OPERATOR(>=, kLessEqual, b, a)
#undef PIR_VAR_OPERATOR

inline Var operator-(const Var& x) { return nd::Map(ScalarOp::kNeg, {x}); }
inline Var operator~(const Var& x) { return nd::Map(ScalarOp::kNot, {x}); }

}  // namespace pir
