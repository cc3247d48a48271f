#include "paddle/common/data_type.h"

#include <algorithm>
#include <array>
#include <ostream>

namespace pir {
namespace {

struct Facts {
  std::string_view name;
  size_t size;
};

constexpr std::array<Facts, 13> kFacts = {{{"undefined", 0},
                                           {"bool", 1},
                                           {"uint8", 1},
                                           {"int8", 1},
                                           {"int16", 2},
                                           {"int32", 4},
                                           {"int64", 8},
                                           {"float16", 2},
                                           {"bfloat16", 2},
                                           {"float32", 4},
                                           {"float64", 8},
                                           {"complex64", 8},
                                           {"complex128", 16}}};

}  // namespace

size_t SizeOf(DataType dtype) { return kFacts[static_cast<size_t>(dtype)].size; }

std::string_view Name(DataType dtype) { return kFacts[static_cast<size_t>(dtype)].name; }

std::optional<DataType> ParseDataType(std::string_view name) {
  const auto* found = std::ranges::find(kFacts, name, &Facts::name);
  if (found == kFacts.end()) return std::nullopt;
  return static_cast<DataType>(found - kFacts.begin());
}

std::ostream& operator<<(std::ostream& os, DataType dtype) { return os << Name(dtype); }

DataType PromoteTypes(DataType a, DataType b) {
  using enum DataType;
  const auto [low, high] = std::minmax(a, b);
  // In these pairs neither type holds the other.
  if (low == kUInt8 && high == kInt8) return kInt16;
  if (low == kFloat16 && high == kBFloat16) return kFloat32;
  if (low == kFloat64 && high == kComplex64) return kComplex128;
  return high;
}

DataType RealType(DataType dtype) {
  if (!IsComplex(dtype)) return dtype;
  return dtype == DataType::kComplex64 ? DataType::kFloat32 : DataType::kFloat64;
}

}  // namespace pir
