#include "paddle/common/data_layout.h"

#include <iterator>
#include <ostream>

namespace pir {
namespace {

constexpr std::string_view kNames[] = {"Undefined(AnyLayout)", "NCHW", "NHWC", "NCDHW", "NDHWC"};

}  // namespace

std::string_view Name(DataLayout layout) { return kNames[static_cast<size_t>(layout)]; }

std::optional<DataLayout> ParseDataLayout(std::string_view name) {
  for (size_t i = 0; i < std::size(kNames); ++i) {
    if (kNames[i] == name) return static_cast<DataLayout>(i);
  }
  return std::nullopt;
}

std::ostream& operator<<(std::ostream& os, DataLayout layout) { return os << Name(layout); }

}  // namespace pir
