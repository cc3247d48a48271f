#pragma once

#include <ostream>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

namespace pir {

// Prints a list as `[1, 2, 3]`.
template <typename T>
std::ostream& operator<<(std::ostream& os, const std::vector<T>& items) {
  os << '[';
  for (size_t i = 0; i < items.size(); ++i) os << (i > 0 ? ", " : "") << items[i];
  return os << ']';
}

// The arguments, streamed one after another.
template <typename... Args>
std::string StrCat(const Args&... args) {
  std::ostringstream os;
  os.imbue(std::locale::classic());
  ((os << args), ...);
  return os.str();
}

template <typename Range>
std::string StrJoin(const Range& items, std::string_view separator) {
  std::string text;
  bool first = true;
  for (const auto& item : items) {
    text += StrCat(first ? "" : separator, item);
    first = false;
  }
  return text;
}

}  // namespace pir
