#pragma once

#include "paddle/ir/program.h"

namespace pir {

// Replaces each op with an earlier one that has the same operands and attributes and is in scope,
// and erases the ops, carried values and parameters that nothing uses. Ops with regions or side
// effects are never merged.
void EliminateRedundancy(Program& program);

}  // namespace pir
