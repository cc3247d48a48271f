#pragma once

#include "paddle/ir/program.h"

namespace pir {

// Moves the ops and guards that are the same in every iteration of a loop to before it.
//
// A hoisted op runs even if the loop does not. Should it fail then, the reference plan answers.
void HoistInvariants(Program& program);

}  // namespace pir
