#pragma once

#include "paddle/ir/program.h"

namespace pir {

// Local clean-ups that leave every number as it was: index maps are merged or dropped, operations
// with a neutral constant vanish, and small constant powers become products.
void Simplify(Program& program);

}  // namespace pir
