#pragma once

#include <string>

namespace pir {

// The version of Paddle that this project stands in for. Clients parse three plain integers.
inline constexpr char kPaddleVersion[] = "3.3.1";

const char* ProjectVersion();
// Both, in the form of Paddle's `get_version()`.
std::string VersionText();

}  // namespace pir
