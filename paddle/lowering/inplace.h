// Lets a kernel work in the buffer of an operand that dies there, by marking it `is_inplace`.
//
// The op's record names the operand. Inputs and parameters are left alone. A view, a tensor array
// or a hook may still share the buffer, so the executor reuses it only if it has no other owner.
#pragma once

#include "paddle/ir/program.h"

namespace pir {

// `program` is lowered.
void InplacePass(Program& program);

}  // namespace pir
