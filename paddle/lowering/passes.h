#pragma once

#include "paddle/ir/pass_registry.h"

namespace pir {

// Adds `transfer_dtypes`, `pd_op_to_kernel_pass` (for the CPU) and `inplace_pass`.
void RegisterLoweringPasses(PassRegistry& registry);

}  // namespace pir
