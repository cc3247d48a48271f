// Arithmetic on words: vectors whose 32-bit lanes each hold a float, two int16 or four int8. Words
// of integers are typed int32.
#pragma once

#include "paddle/cinn/codegen/code.h"

namespace pir::cinn {

inline DataType WordType(DataType operands) {
  return operands == DataType::kFloat32 ? operands : DataType::kInt32;
}

// `sum` plus the products of the elements of `x` and `w`. Integers wrap around. Bytes of `w` are
// signed; if those of `x` are too, 128 is added to each of them first.
Val Dot(DataType operands, const Val& x, const Val& w, const Val& sum, const Target& target);
// Element by element.
Val AddWords(DataType operands, const Val& a, const Val& b);

// Adding this to a float below 2^22 leaves the nearest integer in the low bits. Ties go to even.
inline constexpr double kRoundingShift = 0x1.8p23;
// The low 16 bits of each lane of `a` and then of `b`, as words.
Val JoinLowHalves(const Val& a, const Val& b);

}  // namespace pir::cinn
