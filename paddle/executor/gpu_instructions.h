#pragma once

#include "paddle/lowering/kernel_table.h"

namespace pir {

// The ops that the executor can run on a GPU, besides compiled kernels. A program that is lowered
// with them must run within gpu::Stream::Run.
KernelTable GpuKernels();

}  // namespace pir
