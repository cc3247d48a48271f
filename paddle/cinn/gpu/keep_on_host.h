#pragma once

#include "paddle/ir/program.h"

namespace pir::cinn {

// Keeps out of groups the arithmetic on a few numbers that the host has and the host needs: a
// loop's counter and its test, or a size that comes from an input. On the GPU, each such result
// would cost a copy each way and a wait. Arithmetic on shapes is dim expressions already.
void KeepOnHost(Program& program);

}  // namespace pir::cinn
