#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "paddle/common/strings.h"

namespace pir {

// One line that names the first few parts of a compiled kernel, and counts the rest.
template <typename Part>
std::string SummaryOf(const std::vector<Part>& parts) {
  constexpr size_t kListed = 8;
  std::vector<std::string_view> names;
  for (const Part& part : parts) {
    if (names.size() < kListed) names.push_back(part.name);
  }
  const size_t more = parts.size() - names.size();
  return StrJoin(names, "; ") + (more > 0 ? StrCat("; and ", more, " more") : "");
}

}  // namespace pir
