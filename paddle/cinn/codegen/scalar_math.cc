// The coefficients are minimax fits for the relative error, rounded to float32. On a million
// arguments, that error was at most 1.1e-7 for exp, 1.8e-7 for log and 3.5e-7 for tanh and erf;
// test/cinn/scalar_math_test.cc holds them to it.
#include "paddle/cinn/codegen/scalar_math.h"

#include <cmath>
#include <numbers>

#include "paddle/common/errors.h"

namespace pir::cinn {
namespace {

using enum ScalarOp;
constexpr DataType kFloat = DataType::kFloat32;
constexpr DataType kBits = DataType::kInt32;

// ln 2, as a part whose small multiples are exact, and the rest.
constexpr double kLn2High = 355.0 / 512;
constexpr double kLn2Low = std::numbers::ln2 - kLn2High;

// The coefficients ascend.
Val Polynomial(const Val& x, std::initializer_list<double> coefficients) {
  auto next = std::rbegin(coefficients);
  Val sum = *next;
  while (++next != std::rend(coefficients)) sum = Fma(sum, x, *next);
  return sum;
}

// NaN stays NaN.
Val Clamp(const Val& x, double low, double high) { return Min(high, Max(low, x)); }

// 2^n * exp(r), with r within half of ln 2. What would be denormal is zero.
Val Exp(const Val& argument) {
  const Val x = Clamp(argument, -87.5, 89);
  // Adding this leaves the nearest integer, plus the exponent's bias less one, in the low bits.
  constexpr double kShift = 0x1.8p23 + 126;
  const Val shifted = Fma(x, std::numbers::log2e, kShift);
  const Val n = shifted - kShift;
  const Val r = Fma(n, -kLn2Low, Fma(n, -kLn2High, x));
  // Twice exp(r) times half of 2^n, since 2^128 itself overflows.
  const Val twice =
      Polynomial(r, {2, 2, 0.99999988, 0.333328604, 0.0833360106, 0.0167483687, 0.00276872376});
  return twice * Reinterpret(Reinterpret(shifted, kBits) << 23, kFloat);
}

// x = m * 2^e with m within sqrt(2) of 1, and log(m) = 2 * atanh((m - 1) / (m + 1)).
Val Log(const Val& x) {
  constexpr int kHalfSqrt2 = 0x3f3504f3;
  const Val bits = Reinterpret(x, kBits) - kHalfSqrt2;
  const Val e = Convert(bits >> 23, kFloat);
  const Val m = Reinterpret((bits & 0x7fffff) + kHalfSqrt2, kFloat);
  const Val s = (m - 1) / (m + 1);
  const Val series = Polynomial(s * s, {2, 0.666668177, 0.39974758, 0.299265146});
  const Val finite = Fma(e, kLn2High, Fma(s, series, e * kLn2Low));
  return Select(x > 0, Select(x < HUGE_VAL, finite, x),
                Select(Equal(x, 0), Constant(-HUGE_VAL, kFloat), NAN));
}

// x * P(x^2) / Q(x^2) for an odd function that rounds to 1 beyond `limit`.
Val Saturating(const Val& argument, double limit, std::initializer_list<double> p,
               std::initializer_list<double> q) {
  const Val x = Clamp(argument, -limit, limit);
  const Val square = x * x;
  return Clamp(x * Polynomial(square, p) / Polynomial(square, q), -1, 1);
}

Val Tanh(const Val& x) {
  return Saturating(x, 9.6, {1, 0.133810282, 0.00349559123, 2.06091318e-05, 1.33547235e-08},
                    {1, 0.467143446, 0.0258769952, 0.000328563998, 7.77658499e-07});
}

Val Erf(const Val& x) {
  return Saturating(
      x, 4.2,
      {1.12837911, 0.191550002, 0.0528754108, 0.00380814937, 0.000284687645, 2.02591309e-06},
      {1, 0.503089428, 0.114559501, 0.015055065, 0.00117072312, 3.78318509e-05});
}

Val Rounded(ScalarOp fn, const Val& x, const Target& target) {
  if (target.has_rounding) {
    return Intrinsic(fn == kRound ? "roundeven" : InfoOf(fn).name, x);
  }
  // From here on every float is whole, so adding it rounds to nearest.
  const double whole = x.dtype() == kFloat ? 0x1p23 : 0x1p52;
  const Val size = Intrinsic("fabs", x);
  Val nearest = Select(size < whole, size + whole - whole, size);
  if (fn == kTrunc) nearest = Select(nearest > size, nearest - 1, nearest);
  nearest = Select(x < 0, -nearest, nearest);
  if (fn == kFloor) return Select(nearest > x, nearest - 1, nearest);
  return fn == kCeil ? Select(nearest < x, nearest + 1, nearest) : nearest;
}

Val Divided(ScalarOp fn, const Val& a, const Val& b) {
  if (IsFloat(a.dtype())) return a / b;
  if (a.dtype() == DataType::kUInt8) return fn == kRem ? a % b : a / b;
  // The lowest integer over -1 would trap.
  const Val negates = Equal(b, -1);
  const Val divisor = Select(negates, 1, b);
  const Val quotient = Select(negates, -a, a / divisor);
  if (fn == kDiv) return quotient;
  const Val rest = a - quotient * b;
  const Val rounded_up = ~Equal(rest, 0) & ((rest < 0) ^ (b < 0));
  return fn == kRem ? Select(rounded_up, rest + b, rest)
                    : Select(rounded_up, quotient - 1, quotient);
}

Val Extreme(ScalarOp fn, const Val& a, const Val& b) {
  const Val unless_a_is_nan = fn == kMax ? Max(a, b) : Min(a, b);
  return IsFloat(a.dtype()) ? Select(Equal(a, a), unless_a_is_nan, a) : unless_a_is_nan;
}

std::pair<int64_t, int64_t> IntegerRange(DataType dtype) {
  if (dtype == DataType::kBool || dtype == DataType::kUInt8)
    return {0, dtype == DataType::kBool ? 1 : 255};
  const int64_t highest = INT64_MAX >> (64 - 8 * SizeOf(dtype));
  return {-highest - 1, highest};
}

}  // namespace

Val EmitScalarOp(ScalarOp fn, const Vals& operands, const Target& target) {
  const Val& a = operands.front();
  const Val& b = operands.back();
  const bool is_bool = b.dtype() == DataType::kBool;
  switch (fn) {
    case kNeg:
      return -a;
    case kAbs:
      return IsFloat(a.dtype()) ? Intrinsic("fabs", a) : Select(a < 0, -a, a);
    case kFloor:
    case kCeil:
    case kRound:
    case kTrunc:
      return Rounded(fn, a, target);
    case kSqrt:
      return Intrinsic("sqrt", a);
    case kExp:
      return Exp(a);
    case kLog:
      return Log(a);
    case kTanh:
      return Tanh(a);
    case kErf:
      return Erf(a);
    case kNot:
      return ~a;
    case kAdd:
      return is_bool ? a | b : a + b;
    case kSub:
      return a - b;
    case kMul:
      return is_bool ? a & b : a * b;
    case kDiv:
    case kFloorDiv:
    case kRem:
      return Divided(fn, a, b);
    case kMax:
    case kMin:
      return Extreme(fn, a, b);
    case kAnd:
      return a & b;
    case kOr:
      return a | b;
    case kXor:
      return a ^ b;
    case kEqual:
      return Equal(a, b);
    case kLess:
      return a < b;
    case kLessEqual:
      return a <= b;
    case kSelect:
      return Select(a, operands[1], b);
    default:
      Throw<InternalError>("there is no emitter for ", InfoOf(fn).name);
  }
}

Val EmitCast(const Val& x, DataType dtype) {
  if (!IsFloat(x.dtype()) || !IsInteger(dtype)) return Convert(x, dtype);
  const auto [lowest, highest] = IntegerRange(dtype);
  const Val inside = Convert(Convert(x, std::max(dtype, kBits)), dtype);
  const Val not_above = Select(x > static_cast<double>(lowest), inside,
                               Select(Equal(x, x), Constant(lowest, dtype), 0));
  return Select(x >= static_cast<double>(highest), highest, not_above);
}

Scalar NeutralElement(ScalarOp fn, DataType dtype) {
  if (fn == kAdd || fn == kMul) return fn == kAdd ? 0 : 1;
  if (IsFloat(dtype)) return fn == kMax ? -HUGE_VAL : HUGE_VAL;
  return fn == kMax ? IntegerRange(dtype).first : IntegerRange(dtype).second;
}

}  // namespace pir::cinn
