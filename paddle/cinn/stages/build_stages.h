#pragma once

#include <vector>

#include "paddle/cinn/stages/stage.h"
#include "paddle/cinn/target.h"
#include "paddle/dialect/cinn_op/cinn_ops.h"

namespace pir::cinn {

// The values from outside that a group's kernel takes. Constants become part of the kernel.
std::vector<Value> KernelOperands(GroupOp group);

// Decides which of a group's values are stored, and makes a stage for each of those.
//
// It walks the ops from last to first, so that on reaching a value it knows every stage that needs
// it, and at which indices. An index map is folded into the addresses of whoever reads it. An
// elementwise op is computed inside the one stage that needs it, unless that would compute it many
// times or part it from the layer that it follows. The parts of a concatenation are stored
// straight into their places.
StageGraph BuildStages(GroupOp group, const Target& target);

}  // namespace pir::cinn
