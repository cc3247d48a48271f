#pragma once

#include "paddle/cinn/codegen/code.h"
#include "paddle/cinn/gpu/kernel_plan.h"

namespace pir::cinn {

// Writes the whole of `function`, from a parameterized plan.
void EmitKernel(const KernelPlan& plan, const Function& function);

}  // namespace pir::cinn
