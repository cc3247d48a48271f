#pragma once

#include <string>
#include <vector>

#include "paddle/runtime/compiled_kernel.h"

namespace pir {

// A table with a row for each entry, in order, and their total.
std::string FormatProfile(const std::vector<ProfileEntry>& entries);

}  // namespace pir
