#pragma once

#include <memory>

#include "paddle/ir/pass.h"

namespace toy {

// Rewrites arithmetic into fewer cycles.
std::unique_ptr<pir::Pass> CreateSimplifyPass();

// Prints the sum of the ops' costs.
void PrintCost(pir::Program& program);

}  // namespace toy
