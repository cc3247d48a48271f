// From a DataType to the C++ type of its elements, and conversions between those types.
#pragma once

#include <bit>
#include <cmath>
#include <complex>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "paddle/common/data_type.h"
#include "paddle/common/errors.h"

namespace pir {

// These three only store. Each reads as its ComputeType, and is made from it explicitly.
// NOLINTBEGIN(google-explicit-constructor)

// Any byte but zero is true. Files and users supply such bytes, which a `bool` may not hold.
struct Bool {
  Bool() = default;
  explicit Bool(bool value) : bits(value) {}
  operator bool() const { return bits != 0; }

  uint8_t bits;
};

struct Float16 {
  Float16() = default;
  // Rounds to nearest even.
  explicit Float16(float value) {
    const uint32_t magnitude = std::bit_cast<uint32_t>(value) & 0x7fffffff;
    if (magnitude >= 0x47800000) {  // 2^16 or more.
      bits = magnitude > 0x7f800000 ? 0x7e00 : 0x7c00;
    } else if (magnitude < 0x38800000) {  // Subnormal: the last place of 0.5f is that of a half.
      bits = std::bit_cast<uint32_t>(std::bit_cast<float>(magnitude) + 0.5f) & 0x7ff;
    } else {
      bits = (magnitude - kRebias + 0xfff + (magnitude >> 13 & 1)) >> 13;
    }
    bits |= std::bit_cast<uint32_t>(value) >> 16 & 0x8000;
  }
  operator float() const {
    const uint32_t magnitude = bits & 0x7fff;
    const uint32_t wide = magnitude < 0x400
                              ? std::bit_cast<uint32_t>(static_cast<float>(magnitude) * 0x1p-24f)
                              : (magnitude << 13) + (magnitude >= 0x7c00 ? 2 : 1) * kRebias;
    return std::bit_cast<float>(wide | (bits & 0x8000u) << 16);
  }

  static constexpr uint32_t kRebias = (127 - 15) << 23;
  uint16_t bits;
};

struct BFloat16 {
  BFloat16() = default;
  // Rounds to nearest even.
  explicit BFloat16(float value) {
    const uint32_t wide = std::bit_cast<uint32_t>(value);
    bits = value != value ? wide >> 16 | 0x40 : (wide + 0x7fff + (wide >> 16 & 1)) >> 16;
  }
  operator float() const { return std::bit_cast<float>(uint32_t{bits} << 16); }

  uint16_t bits;
};

// NOLINTEND(google-explicit-constructor)

// X(enumerator, element type)
#define PIR_ELEMENT_TYPES(X)         \
  X(kBool, Bool)                     \
  X(kUInt8, uint8_t)                 \
  X(kInt8, int8_t)                   \
  X(kInt16, int16_t)                 \
  X(kInt32, int32_t)                 \
  X(kInt64, int64_t)                 \
  X(kFloat16, Float16)               \
  X(kBFloat16, BFloat16)             \
  X(kFloat32, float)                 \
  X(kFloat64, double)                \
  X(kComplex64, std::complex<float>) \
  X(kComplex128, std::complex<double>)

template <typename T>
inline constexpr DataType DataTypeOf = std::is_same_v<T, bool> ? DataType::kBool : DataType{};
#define PIR_SPECIALISE(dtype, T) \
  template <>                    \
  inline constexpr DataType DataTypeOf<T> = DataType::dtype;
PIR_ELEMENT_TYPES(PIR_SPECIALISE)
#undef PIR_SPECIALISE

// The type in which arithmetic on elements of type T is done.
template <typename T>
using ComputeType = std::conditional_t<IsHalf(DataTypeOf<T>), float,
                                       std::conditional_t<std::is_same_v<T, Bool>, bool, T>>;

template <typename T>
ComputeType<T> Load(T element) {
  return element;
}

// Converts an element as `prim.cast` does. Every value has a defined result.
template <typename To, typename From>
To Convert(From element) {
  const auto value = Load(element);
  constexpr DataType from = DataTypeOf<From>;
  constexpr DataType to = DataTypeOf<To>;
  if constexpr (to == DataType::kBool) {
    return To(value != ComputeType<From>{});
  } else if constexpr (IsComplex(from) && !IsComplex(to)) {
    return Convert<To>(value.real());
  } else if constexpr (IsComplex(to) && !IsComplex(from)) {
    return To(Convert<typename To::value_type>(value));
  } else if constexpr (IsFloat(from) && IsInteger(to)) {
    using Limits = std::numeric_limits<To>;
    if (value >= static_cast<ComputeType<From>>(Limits::max())) return Limits::max();
    if (value <= static_cast<ComputeType<From>>(Limits::min())) return Limits::min();
    return std::isnan(static_cast<ComputeType<From>>(value)) ? 0 : static_cast<To>(value);
  } else {
    return To(static_cast<ComputeType<To>>(value));
  }
}

// A predicate such as IsFloat is a set of dtypes, as a DataTypeSet is.
constexpr bool Contains(bool (*predicate)(DataType), DataType dtype) { return predicate(dtype); }
constexpr bool IsDefined(DataType dtype) { return dtype != DataType::kUndefined; }

// Returns `body.operator()<T>()` for the element type T of `dtype`. Only the types in `kSet` are
// instantiated, and any other is an error.
//
//   Dispatch<IsFloat>(x.dtype(), [&]<typename T>() { ... x.data<T>() ... });
template <auto kSet = IsDefined, typename Body>
decltype(auto) Dispatch(DataType dtype, const Body& body) {
#define PIR_CASE(enumerator, T)                                              \
  if constexpr (Contains(kSet, DataType::enumerator)) {                      \
    if (dtype == DataType::enumerator) return body.template operator()<T>(); \
  }
  PIR_ELEMENT_TYPES(PIR_CASE)
#undef PIR_CASE
  Throw<Unimplemented>("dtype ", dtype, " is not supported");
}

// An element of a given size, for code that moves elements and never looks inside. It is aligned
// to one byte, since a complex number is aligned only as its parts are.
template <size_t kSize>
struct Opaque {
  unsigned char bytes[kSize];
};

// Like Dispatch, with one Opaque type for all dtypes of a size.
template <typename Body>
decltype(auto) DispatchBySize(DataType dtype, const Body& body) {
  return Dispatch(dtype,
                  [&]<typename T>() { return body.template operator()<Opaque<sizeof(T)>>(); });
}

}  // namespace pir
