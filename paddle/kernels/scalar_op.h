// The scalar functions that `prim.map` applies and `prim.reduce` and `prim.pool` fold with. Each
// has a plain kernel; the compiler emits the common ones.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "paddle/common/data_type.h"

namespace pir {

// X(enumerator, name, operands, dtypes, result). Operands share one dtype, but for select's first.
// Integer arithmetic wraps. On bool, add and max are `or`; mul and min are `and`.
#define PIR_SCALAR_OPS(X)                                                                        \
  X(Neg, "neg", 1, kNumber, kSame)                                                               \
  X(Abs, "abs", 1, kNumber, kReal)                                                               \
  X(Floor, "floor", 1, kFloat, kSame)                                                            \
  X(Ceil, "ceil", 1, kFloat, kSame)                                                              \
  X(Round, "round", 1, kFloat, kSame) /* Halves go to even. */                                   \
  X(Trunc, "trunc", 1, kFloat, kSame)                                                            \
  X(Sqrt, "sqrt", 1, kInexact, kSame)                                                            \
  X(Exp, "exp", 1, kInexact, kSame)                                                              \
  X(Expm1, "expm1", 1, kFloat, kSame)                                                            \
  X(Log, "log", 1, kInexact, kSame)                                                              \
  X(Log1p, "log1p", 1, kFloat, kSame)                                                            \
  X(Tanh, "tanh", 1, kInexact, kSame)                                                            \
  X(Erf, "erf", 1, kFloat, kSame)                                                                \
  X(Erfinv, "erfinv", 1, kFloat, kSame)                                                          \
  X(Sin, "sin", 1, kInexact, kSame)                                                              \
  X(Cos, "cos", 1, kInexact, kSame)                                                              \
  X(Tan, "tan", 1, kFloat, kSame)                                                                \
  X(Asin, "asin", 1, kFloat, kSame)                                                              \
  X(Acos, "acos", 1, kFloat, kSame)                                                              \
  X(Atan, "atan", 1, kFloat, kSame)                                                              \
  X(Sinh, "sinh", 1, kFloat, kSame)                                                              \
  X(Cosh, "cosh", 1, kFloat, kSame)                                                              \
  X(Asinh, "asinh", 1, kFloat, kSame)                                                            \
  X(Acosh, "acosh", 1, kFloat, kSame)                                                            \
  X(Atanh, "atanh", 1, kFloat, kSame)                                                            \
  X(Lgamma, "lgamma", 1, kFloat, kSame)                                                          \
  X(Digamma, "digamma", 1, kFloat, kSame)                                                        \
  X(Not, "not", 1, kBits, kSame)                                                                 \
  X(Real, "real", 1, kComplex, kReal)                                                            \
  X(Imag, "imag", 1, kComplex, kReal)                                                            \
  X(Add, "add", 2, kAny, kSame)                                                                  \
  X(Sub, "sub", 2, kNumber, kSame)                                                               \
  X(Mul, "mul", 2, kAny, kSame)                                                                  \
  X(Div, "div", 2, kNumber, kSame) /* Integers truncate; an integer zero divisor is an error. */ \
  X(FloorDiv, "floor_div", 2, kOrderedNumber, kSame)                                             \
  X(Rem, "rem", 2, kOrderedNumber, kSame) /* Has the divisor's sign. */                          \
  X(Pow, "pow", 2, kNumber, kSame)                                                               \
  X(Atan2, "atan2", 2, kFloat, kSame)                                                            \
  X(Max, "max", 2, kOrdered, kSame) /* NaN if either is. */                                      \
  X(Min, "min", 2, kOrdered, kSame) /* Likewise. */                                              \
  X(And, "and", 2, kBits, kSame)                                                                 \
  X(Or, "or", 2, kBits, kSame)                                                                   \
  X(Xor, "xor", 2, kBits, kSame)                                                                 \
  X(Complex, "complex", 2, kWideFloat, kToComplex)                                               \
  X(Equal, "equal", 2, kAny, kBool)                                                              \
  X(Less, "less", 2, kOrdered, kBool)                                                            \
  X(LessEqual, "less_equal", 2, kOrdered, kBool)                                                 \
  X(Select, "select", 3, kAny, kSame)

enum class ScalarOp : uint8_t {
#define PIR_ENUMERATOR(op, ...) k##op,
  PIR_SCALAR_OPS(PIR_ENUMERATOR)
#undef PIR_ENUMERATOR
};

enum class DataTypeSet : uint8_t {
  kAny,
  kNumber,         // Not bool.
  kOrdered,        // Not complex.
  kOrderedNumber,  // Neither.
  kBits,           // Bool and integers.
  kFloat,
  kWideFloat,  // float32 and float64.
  kComplex,
  kInexact,  // Floats and complex.
};

constexpr bool Contains(DataTypeSet set, DataType dtype) {
  switch (set) {
    case DataTypeSet::kAny:
      break;
    case DataTypeSet::kNumber:
      return dtype > DataType::kBool;
    case DataTypeSet::kOrdered:
      return dtype >= DataType::kBool && !IsComplex(dtype);
    case DataTypeSet::kOrderedNumber:
      return IsInteger(dtype) || IsFloat(dtype);
    case DataTypeSet::kBits:
      return dtype == DataType::kBool || IsInteger(dtype);
    case DataTypeSet::kFloat:
      return IsFloat(dtype);
    case DataTypeSet::kWideFloat:
      return IsFloat(dtype) && !IsHalf(dtype);
    case DataTypeSet::kComplex:
      return IsComplex(dtype);
    case DataTypeSet::kInexact:
      return IsFloat(dtype) || IsComplex(dtype);
  }
  return dtype != DataType::kUndefined;
}

struct ScalarOpInfo {
  enum class Result : uint8_t { kSame, kBool, kReal, kToComplex };

  std::string_view name;
  int operands;
  DataTypeSet dtypes;
  Result result;
};

inline constexpr ScalarOpInfo kScalarOps[] = {
#define PIR_ROW(op, name, operands, dtypes, result) \
  {name, operands, DataTypeSet::dtypes, ScalarOpInfo::Result::result},
    PIR_SCALAR_OPS(PIR_ROW)
#undef PIR_ROW
};

constexpr const ScalarOpInfo& InfoOf(ScalarOp op) { return kScalarOps[static_cast<int>(op)]; }

constexpr std::optional<ScalarOp> ParseScalarOp(std::string_view name) {
  for (const ScalarOpInfo& info : kScalarOps) {
    if (info.name == name) return static_cast<ScalarOp>(&info - kScalarOps);
  }
  return std::nullopt;
}

}  // namespace pir
