#pragma once

#include <vector>

#include "paddle/ir/operation.h"
#include "paddle/shape/dim.h"

namespace pir {

// The symbols that the op's attributes and result types mention, and those of the ops within it.
// Like its operands, they must be defined before it runs.
std::vector<Symbol> MentionedSymbols(const Operation& op);

}  // namespace pir
