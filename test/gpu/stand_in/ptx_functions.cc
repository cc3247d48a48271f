// PTX's arithmetic. Integers of every width are worked on as 64 bits.
#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

#include "test/gpu/stand_in/ptx.h"
#include "test/gpu/stand_in/stand_in.h"

namespace pir::stand_in {
namespace {

using Function = Instruction::Function;
using Table = std::map<std::string, Function>;

// An operand of `bits` bits, as a T.
template <typename T>
T Read(uint64_t word, int bits) {
  if constexpr (std::is_same_v<T, double>) {
    return std::bit_cast<double>(word);
  } else if constexpr (std::is_same_v<T, float>) {
    return std::bit_cast<float>(static_cast<uint32_t>(word));
  } else {
    return static_cast<T>(word << (64 - bits)) >> (64 - bits);
  }
}

uint64_t Word(float value) { return std::bit_cast<uint32_t>(value); }
uint64_t Word(double value) { return std::bit_cast<uint64_t>(value); }
uint64_t Word(std::integral auto value) { return value; }

// `a` and `b` are the first two operands as T; `y` and `z` are the last two as they are.
#define LANES(...)                                                                       \
  +[](const Instruction& in, const Register& as, const Register& ys, const Register& zs, \
      Register& __restrict out) {                                                        \
    [[maybe_unused]] const int bits = in.type.bits;                                      \
    for (int lane = 0; lane < kLanes; ++lane) {                                          \
      [[maybe_unused]] const uint64_t y = ys[lane], z = zs[lane];                        \
      [[maybe_unused]] const T a = Read<T>(as[lane], bits), b = Read<T>(y, bits);        \
      out[lane] = Word(__VA_ARGS__);                                                     \
    }                                                                                    \
  }

template <typename T>
Table Comparisons() {
  return {{"setp.eq", LANES(a == b)}, {"setp.ne", LANES(a < b || a > b)},
          {"setp.lt", LANES(a < b)},  {"setp.le", LANES(a <= b)},
          {"setp.gt", LANES(a > b)},  {"setp.ge", LANES(a >= b)}};
}

// A float saturates when it becomes an integer, and NaN gives 0.
template <typename T>
uint64_t Saturated(T whole, Type to) {
  const int magnitude = to.kind == 's' ? to.bits - 1 : to.bits;
  const T limit = std::ldexp(T{1}, magnitude);
  if (whole >= limit) return UINT64_MAX >> (64 - magnitude);
  if (whole > 0) return static_cast<uint64_t>(whole);
  return whole < 0 && to.kind == 's' ? static_cast<int64_t>(std::max(whole, -limit)) : 0;
}

template <typename T>
uint64_t Whole(T whole, Type to) {
  return to.kind == 'f' ? Word(whole) : Saturated(whole, to);
}

template <typename T>
uint64_t ToFloat(T value, Type to) {
  if (to.bits == 16) return std::bit_cast<uint16_t>(static_cast<_Float16>(value));
  return to.bits == 32 ? Word(static_cast<float>(value)) : Word(static_cast<double>(value));
}

// A field of `length` bits from `position`, extended as its type says.
template <typename T>
uint64_t Field(T value, int position, int length, int bits) {
  return length == 0 ? 0 : Read<T>(value >> std::min(position, 63), std::min(length, bits));
}

// Each nibble of the selector picks a byte of the pair, or that byte's sign.
uint32_t Permute(uint64_t pair, uint64_t selector) {
  uint32_t result = 0;
  for (int i = 0; i < 4; ++i, selector >>= 4) {
    const auto byte = static_cast<int8_t>(pair >> 8 * (selector & 7));
    result |= uint32_t{static_cast<uint8_t>((selector & 8) != 0 ? byte >> 7 : byte)} << 8 * i;
  }
  return result;
}

// A zero divisor gives an unspecified value, and no trap.
template <typename T>
uint64_t Divide(T a, T b) {
  if (b == 0) return UINT64_MAX;
  if (std::is_signed_v<T> && b == T(-1)) return 0 - Word(a);
  const bool is_small = (Word(a) | Word(b)) <= UINT32_MAX;
  return is_small ? static_cast<uint32_t>(a) / static_cast<uint32_t>(b) : a / b;
}

template <typename T>
Table Integers() {
  using Wide = std::conditional_t<std::is_signed_v<T>, __int128_t, __uint128_t>;
  Table table = {
      {"mov", LANES(a)},
      {"cvta.to.global", LANES(a)},
      {"selp", LANES((z & 1) != 0 ? a : b)},
      {"add", LANES(Word(a) + y)},
      {"sub", LANES(Word(a) - y)},
      {"mul.lo", LANES(Word(a) * y)},
      {"mul.wide", LANES(Word(a) * Word(b))},
      {"mul.hi",
       LANES(bits < 64 ? Word(a * b >> (bits & 63)) : static_cast<uint64_t>(Wide{a} * b >> 64))},
      {"mad.lo", LANES(Word(a) * y + z)},
      {"mad.wide", LANES(Word(a) * Word(b) + z)},
      {"div", LANES(Divide(a, b))},
      {"rem", LANES(Word(a) - Divide(a, b) * y)},
      {"neg", LANES(0 - Word(a))},
      {"abs", LANES(a > 0 ? Word(a) : 0 - Word(a))},
      {"min", LANES(a < b ? a : b)},
      {"max", LANES(a > b ? a : b)},
      {"and", LANES(a & b)},
      {"or", LANES(a | b)},
      {"xor", LANES(a ^ b)},
      {"not", LANES(~a)},
      {"shl", LANES(static_cast<uint32_t>(y) > 63 ? 0 : Word(a) << (y & 63))},
      {"shr", LANES(static_cast<uint32_t>(y) > 63 ? a >> 63 >> 1 : a >> (y & 63))},
      {"bfe", LANES(Field(a, y & 0xff, z & 0xff, bits))},
      {"prmt", LANES(Permute(Word(a) | y << 32, z))},
      // The result may be narrower than its register, which it then fills.
      {"cvt", LANES(in.result.kind == 's' ? Word(Read<int64_t>(a, in.result.bits))
                                          : Read<uint64_t>(a, in.result.bits))},
      {"cvt.rn", LANES(ToFloat(a, in.result))},
  };
  table.merge(Comparisons<T>());
  return table;
}

template <typename T>
Table Floats() {
  Table table = {
      {"mov", LANES(a)},
      {"selp", LANES((z & 1) != 0 ? a : b)},
      {"add.rn", LANES(a + b)},
      {"sub.rn", LANES(a - b)},
      {"mul.rn", LANES(a * b)},
      {"div.rn", LANES(a / b)},
      {"rcp.rn", LANES(1 / a)},
      {"sqrt.rn", LANES(std::sqrt(a))},
      {"fma.rn", LANES(std::fma(a, b, Read<T>(z, bits)))},
      {"neg", LANES(-a)},
      {"abs", LANES(std::fabs(a))},
      {"min", LANES(std::fmin(a, b))},
      {"max", LANES(std::fmax(a, b))},
      {"setp.equ", LANES(!(a < b || a > b))},
      {"setp.neu", LANES(a != b)},
      {"setp.ltu", LANES(!(a >= b))},
      {"setp.leu", LANES(!(a > b))},
      {"setp.gtu", LANES(!(a <= b))},
      {"setp.geu", LANES(!(a < b))},
      {"setp.num", LANES(a == a && b == b)},
      {"setp.nan", LANES(a != a || b != b)},
      {"cvt.rn", LANES(ToFloat(a, in.result))},
      {"cvt.rni", LANES(Whole(std::nearbyint(a), in.result))},
      {"cvt.rzi", LANES(Whole(std::trunc(a), in.result))},
      {"cvt.rmi", LANES(Whole(std::floor(a), in.result))},
      {"cvt.rpi", LANES(Whole(std::ceil(a), in.result))},
  };
  // To the nearest is the default, and widening needs no rounding.
  for (const std::string name : {"add", "sub", "mul", "cvt"}) table[name] = table[name + ".rn"];
  table.merge(Comparisons<T>());
  return table;
}

Table Halves() {
  using T = uint64_t;
  return {
      {"cvt", LANES(ToFloat<float>(std::bit_cast<_Float16>(static_cast<uint16_t>(a)), in.result))}};
}

}  // namespace

Function FunctionOf(const Instruction& instruction) {
  static const Table kSigned = Integers<int64_t>();
  static const Table kUnsigned = Integers<uint64_t>();
  static const std::map<int, Table> kFloats = {
      {16, Halves()}, {32, Floats<float>()}, {64, Floats<double>()}};
  const Type type = instruction.type;
  const Table& table = type.kind == 'f'   ? kFloats.at(type.bits)
                       : type.kind == 's' ? kSigned
                                          : kUnsigned;
  std::string name = instruction.name;
  for (const std::string& modifier : instruction.modifiers) name += "." + modifier;
  const auto found = table.find(name);
  STAND_IN_RULE(found != table.end(), name, ".", type.kind, type.bits, " is not modelled");
  return found->second;
}

}  // namespace pir::stand_in
