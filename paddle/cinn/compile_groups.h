#pragma once

#include <filesystem>

#include "paddle/cinn/target.h"
#include "paddle/ir/program.h"

namespace pir::cinn {

struct CompileOptions {
  Target target = Target::Host();
  std::filesystem::path cache_folder;  // None if empty.
  bool allow_16_bit = false;           // Products may round their operands to scaled int16.
};

// Replaces each cinn_op.group with a cinn_runtime.jit_kernel, which owns its code and its weights.
// Stages of the same structure share their code, and the rest is compiled on all the threads of the
// current ThreadScope.
void CompileGroups(Program& program, const CompileOptions& options = {});

}  // namespace pir::cinn
