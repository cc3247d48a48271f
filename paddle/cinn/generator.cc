#include "paddle/cinn/generator.h"

#include <dlfcn.h>

#include <filesystem>

#include "paddle/cinn/generator_id.h"
#include "paddle/common/errors.h"

namespace pir::cinn {

// Only tests and tools link it in.
extern "C" [[gnu::weak]] const Generator* PaddleIrGenerator(const char*);  // NOLINT

namespace {

// Found at once, since the host may change its working folder.
const std::string kLibrary = [] {
  Dl_info self = {};
  dladdr(reinterpret_cast<void*>(&Generator::Open), &self);
  std::error_code ignored;
  return std::filesystem::absolute(self.dli_fname != nullptr ? self.dli_fname : "", ignored)
      .replace_filename("libpaddle_codegen.so")
      .string();
}();

}  // namespace

std::shared_ptr<const Generator> Generator::Open() {
  if (&PaddleIrGenerator != nullptr) return {PaddleIrGenerator(kGeneratorId), [](const auto*) {}};
  void* handle = dlopen(kLibrary.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) Throw<Error>("cannot load the code generator: ", dlerror());
  const std::shared_ptr<void> library(handle, dlclose);
  const auto entry =
      reinterpret_cast<decltype(&PaddleIrGenerator)>(dlsym(handle, "PaddleIrGenerator"));
  const Generator* generator = entry != nullptr ? entry(kGeneratorId) : nullptr;
  if (generator == nullptr) {
    Throw<Error>(kLibrary,
                 " is from another version of paddle-ir; after an upgrade, restart the process");
  }
  return {library, generator};
}

}  // namespace pir::cinn
