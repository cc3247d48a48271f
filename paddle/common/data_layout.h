#pragma once

#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string_view>

namespace pir {

// The order of a tensor's axes. kAny is for a kernel that does not care.
enum class DataLayout : uint8_t { kAny, kNCHW, kNHWC, kNCDHW, kNDHWC };

// The name as Paddle prints it: "NCHW", or "Undefined(AnyLayout)" for kAny.
std::string_view Name(DataLayout layout);
std::optional<DataLayout> ParseDataLayout(std::string_view name);
std::ostream& operator<<(std::ostream& os, DataLayout layout);

}  // namespace pir
