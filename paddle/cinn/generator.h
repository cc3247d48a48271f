// The way to LLVM. The emitters and LLVM live in libpaddle_codegen.so, which is loaded only while
// there is code to generate: it takes more memory than most models, and slows the start of a
// process.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "paddle/cinn/stages/stage.h"
#include "paddle/cinn/target.h"

namespace pir::cinn {

struct KernelPlan;

// A stage's machine code and constants. It refers to nothing outside itself, so it runs from any
// address that is a multiple of kImageAlignment. The function starts at its first byte.
using Image = std::string;
inline constexpr size_t kImageAlignment = 64;

// Any number of threads may use one. It throws only standard exceptions, which outlive its library.
class Generator {
 public:
  // The one that is linked into this program, or else the library that lies beside this code.
  static std::shared_ptr<const Generator> Open();

  // LLVM's back end for the target must be registered; the host's and NVPTX always are.
  virtual Image Assemble(const Stage& kernel, const Target& target) const = 0;
  // The same code as assembly text, for reading.
  virtual std::string AssemblyText(const Stage& kernel, const Target& target) const = 0;
  // PTX, which is what a GPU's driver takes, for a parameterized plan.
  virtual std::string AssemblePtx(const KernelPlan& plan) const = 0;

 protected:
  ~Generator() = default;
};

// The library's one export. Null unless `id` is the kGeneratorId that it was built with.
extern "C" const Generator* PaddleIrGenerator(const char* id);

}  // namespace pir::cinn
