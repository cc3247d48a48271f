// The meaning of each ScalarOp, as a function of the same name on compute types. Each is defined
// for every value of the dtypes that scalar_op.h gives it.
#pragma once

#include <cmath>
#include <complex>
#include <concepts>
#include <cstdint>
#include <type_traits>

#include "paddle/common/errors.h"

namespace pir::cpu::math {

// A type whose arithmetic wraps where that of T would overflow. Narrow ones would promote to int.
template <typename T>
auto Wrapping(T x) {
  if constexpr (std::integral<T>) {
    return static_cast<std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>>(x);
  } else {
    return x;
  }
}

template <typename T>
T Neg(T x) {
  return -Wrapping(x);
}

template <typename T>
auto Abs(T x) {
  if constexpr (std::integral<T>) {
    return x < 0 ? Neg(x) : x;
  } else {
    return std::abs(x);
  }
}

#define PIR_FROM_STD(Name, function) \
  auto Name(auto... xs) { return std::function(xs...); }
PIR_FROM_STD(Floor, floor)
PIR_FROM_STD(Ceil, ceil)
PIR_FROM_STD(Round, rint)
PIR_FROM_STD(Trunc, trunc)
PIR_FROM_STD(Sqrt, sqrt)
PIR_FROM_STD(Exp, exp)
PIR_FROM_STD(Expm1, expm1)
PIR_FROM_STD(Log, log)
PIR_FROM_STD(Log1p, log1p)
PIR_FROM_STD(Tanh, tanh)
PIR_FROM_STD(Erf, erf)
PIR_FROM_STD(Sin, sin)
PIR_FROM_STD(Cos, cos)
PIR_FROM_STD(Tan, tan)
PIR_FROM_STD(Asin, asin)
PIR_FROM_STD(Acos, acos)
PIR_FROM_STD(Atan, atan)
PIR_FROM_STD(Sinh, sinh)
PIR_FROM_STD(Cosh, cosh)
PIR_FROM_STD(Asinh, asinh)
PIR_FROM_STD(Acosh, acosh)
PIR_FROM_STD(Atanh, atanh)
PIR_FROM_STD(Real, real)
PIR_FROM_STD(Imag, imag)
PIR_FROM_STD(Atan2, atan2)
PIR_FROM_STD(Complex, complex)
#undef PIR_FROM_STD

double Erfinv(double x);
double Lgamma(double x);
double Digamma(double x);

template <typename T>
T Not(T x) {
  if constexpr (std::same_as<T, bool>) {
    return !x;
  } else {
    return ~x;
  }
}

template <typename T>
T Add(T a, T b) {
  return Wrapping(a) + Wrapping(b);
}

template <typename T>
T Sub(T a, T b) {
  return Wrapping(a) - Wrapping(b);
}

template <typename T>
T Mul(T a, T b) {
  return static_cast<T>(Wrapping(a) * Wrapping(b));
}

template <typename T>
T Div(T a, T b) {
  if constexpr (std::integral<T>) PIR_REQUIRE(b != 0, "integer division by zero");
  if constexpr (std::signed_integral<T>) {
    if (b == -1) return Neg(a);  // The lowest value would trap.
  }
  return a / b;
}

// The remainder that has the sign of `a`.
template <typename T>
T TruncatedRem(T a, T b) {
  if constexpr (std::integral<T>) {
    return Sub(a, Mul(Div(a, b), b));
  } else {
    return std::fmod(a, b);
  }
}

// Whether a division by `b` that left `rem` has rounded up.
template <typename T>
bool RoundedUp(T rem, T b) {
  return rem != 0 && (rem < 0) != (b < 0);
}

template <typename T>
T Rem(T a, T b) {
  const T rem = TruncatedRem(a, b);
  return RoundedUp(rem, b) ? rem + b : rem;
}

template <typename T>
T FloorDiv(T a, T b) {
  const T rem = TruncatedRem(a, b);
  if constexpr (std::integral<T>) {
    return Div(a, b) - RoundedUp(rem, b);
  } else {
    // floor(a / b) is one too high where the division rounds up to an integer, as 1 / 0.1 does.
    if (b == 0) return a / b;
    const T quotient = std::rint((a - rem) / b) - RoundedUp(rem, b);
    return quotient == 0 ? std::copysign(T{0}, a / b) : quotient;
  }
}

template <typename T>
T Pow(T base, T exponent) {
  if constexpr (std::integral<T>) {
    // A negative power truncates to 0, but for those of 1 and -1, where only its parity counts.
    if (exponent < 0 && Abs(base) != 1) return 0;
    T power = 1;
    for (auto bits = Wrapping(exponent); bits != 0; bits >>= 1, base = Mul(base, base)) {
      if (bits & 1) power = Mul(power, base);
    }
    return power;
  } else {
    return exponent == T{0} ? T{1} : std::pow(base, exponent);  // The complex 0^0 would be NaN.
  }
}

// Unlike std::isnan, this takes any type.
bool IsNaN(auto x) { return x != x; }  // NOLINT(misc-redundant-expression)

template <typename T>
T Max(T a, T b) {
  return a < b || IsNaN(b) ? b : a;
}

template <typename T>
T Min(T a, T b) {
  return b < a || IsNaN(b) ? b : a;
}

auto And(auto a, auto b) { return a & b; }
auto Or(auto a, auto b) { return a | b; }
auto Xor(auto a, auto b) { return a ^ b; }
bool Equal(auto a, auto b) { return a == b; }
bool Less(auto a, auto b) { return a < b; }
bool LessEqual(auto a, auto b) { return a <= b; }
auto Select(bool condition, auto a, auto b) { return condition ? a : b; }

}  // namespace pir::cpu::math
