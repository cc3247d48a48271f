#pragma once

#include <string>

#include "paddle/cinn/stages/stage.h"
#include "paddle/cinn/target.h"

namespace pir::cinn {

struct KernelPlan;

// A stage's machine code and constants. It refers to nothing outside itself, so it runs from any
// address that is a multiple of kImageAlignment. The function starts at its first byte.
using Image = std::string;
inline constexpr size_t kImageAlignment = 64;

// LLVM's back end for the target must be linked in and registered; the host's and NVPTX always are.
// Any number of threads may call these.
Image Assemble(const Stage& kernel, const Target& target);
// The same code as assembly text, for reading.
std::string AssemblyText(const Stage& kernel, const Target& target);

// PTX, which is what a GPU's driver takes, for a parameterized plan.
std::string AssemblePtx(const KernelPlan& plan);

}  // namespace pir::cinn
