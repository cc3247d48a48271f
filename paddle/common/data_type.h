#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string_view>

namespace pir {

// The element type of a tensor. Within a kind, later types are wider.
enum class DataType : uint8_t {
  kUndefined,
  kBool,
  kUInt8,
  kInt8,
  kInt16,
  kInt32,
  kInt64,
  kFloat16,
  kBFloat16,
  kFloat32,
  kFloat64,
  kComplex64,
  kComplex128,
};

constexpr bool IsInteger(DataType t) { return t >= DataType::kUInt8 && t <= DataType::kInt64; }
constexpr bool IsFloat(DataType t) { return t >= DataType::kFloat16 && t <= DataType::kFloat64; }
constexpr bool IsComplex(DataType t) { return t >= DataType::kComplex64; }
constexpr bool IsHalf(DataType t) { return t == DataType::kFloat16 || t == DataType::kBFloat16; }

size_t SizeOf(DataType dtype);

// The name as NumPy spells it, such as "float32".
std::string_view Name(DataType dtype);
std::optional<DataType> ParseDataType(std::string_view name);
std::ostream& operator<<(std::ostream& os, DataType dtype);

// The type in which a binary op on `a` and `b` computes.
DataType PromoteTypes(DataType a, DataType b);

// The type of a complex number's parts; any other type is returned as it is.
DataType RealType(DataType dtype);

}  // namespace pir
