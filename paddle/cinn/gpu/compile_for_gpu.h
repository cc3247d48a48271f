#pragma once

#include <filesystem>
#include <optional>

#include "paddle/gpu/device.h"
#include "paddle/ir/program.h"

namespace pir::cinn {

struct GpuCompileOptions {
  gpu::Device* device;
  DataType precision = DataType::kFloat32;  // Of the operands of large products.
  std::filesystem::path cache_folder;       // None if empty.
  std::optional<double> small_product;      // In multiplies. Larger ones go to libraries.
};

// As CompileGroups, but each cinn_runtime.jit_kernel is a gpu::LaunchKernel, with its weights on
// the GPU. Kernels of the same text share a module, which the driver compiles when it first runs.
void CompileGroupsForGpu(Program& program, const GpuCompileOptions& options);

}  // namespace pir::cinn
