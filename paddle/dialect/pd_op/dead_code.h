#pragma once

#include "paddle/ir/program.h"

namespace pir {

// Erases whatever no op with side effects depends on: ops, results of an `if`, and values that a
// `while` carries, even those that feed only each other. Takes linear time.
void EraseDeadCode(Program& program);

}  // namespace pir
