// What the printer and the parser agree on.
#pragma once

#include <string_view>

namespace pir::text {

inline constexpr std::string_view kNullValue = "<<NULL VALUE>>";
inline constexpr std::string_view kNullType = "<<NULL TYPE>>";
inline constexpr std::string_view kNullAttribute = "<#AttrNull>";
inline constexpr std::string_view kKwargPrefix = "%kwarg_";

// A backslash and kEscapes[i] stand for kEscaped[i]. Other control characters are `\xHH`.
inline constexpr std::string_view kEscaped = "\"\\\n\r\t";
inline constexpr std::string_view kEscapes = "\"\\nrt";

constexpr bool IsDigit(char c) { return c >= '0' && c <= '9'; }
constexpr bool IsWordChar(char c) {
  return IsDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '.';
}

}  // namespace pir::text
