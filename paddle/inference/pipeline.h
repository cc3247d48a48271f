// From a loaded pd_op program to one that the executor runs.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "paddle/common/data_type.h"
#include "paddle/ir/pass_registry.h"
#include "paddle/ir/program.h"

namespace pir {

struct PipelineOptions {
  int threads = 0;        // For compiling and for running.
  std::string cache_dir;  // For compiled code. Empty for the default.
  std::vector<std::string> deleted_passes;
  bool print_ir = false;
  std::vector<std::string> printed_passes;  // Empty for all.
  bool profile = false;
  bool allow_16_bit = false;
  std::optional<int> gpu;  // The one that the optimised plan runs on.
  DataType gpu_precision = DataType::kFloat32;
};

// The reference plan: every source op as it is written, on plain kernels.
std::unique_ptr<Program> LowerReference(std::unique_ptr<Program> program,
                                        const PipelineOptions& options);

// The optimised plan, for inputs of the extents that the DataOps declare.
std::unique_ptr<Program> LowerOptimised(std::unique_ptr<Program> program,
                                        const PipelineOptions& options);

// The passes that LowerOptimised runs, in order. Some come more than once.
std::vector<std::unique_ptr<Pass>> OptimisingPasses(const PipelineOptions& options);
// Their names, each once.
std::vector<std::string> PassNames();
// Adds them all, with default options.
void RegisterPasses(PassRegistry& registry);

}  // namespace pir
