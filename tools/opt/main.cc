// paddle-ir-opt: IR text or a model in, named passes, IR text out.
#include <gflags/gflags.h>
#include <strings.h>

#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>

#include "paddle/common/errors.h"
#include "paddle/dialect/dialects.h"
#include "paddle/formats/model.h"
#include "paddle/inference/pipeline.h"
#include "paddle/ir/pass_manager.h"
#include "paddle/ir/pass_registry.h"

DEFINE_string(passes, "", "The passes to run, in order, with commas between them.");
DEFINE_string(params, "", "A model's weights. By default, the .pdiparams file beside it.");
DEFINE_bool(list_passes, false, "List the passes in the order of the pipeline, and exit.");
DEFINE_bool(print_after_all, false, "Print the IR to standard error after each pass.");
DEFINE_bool(timing, false, "Print each pass's time to standard error.");
DEFINE_bool(statistics, false, "Print each pass's counters to standard error.");

namespace pir {
namespace {

constexpr const char* kUsage =
    "usage: paddle-ir-opt [--passes=a,b] FILE\n"
    "FILE is a model (.json or .pdmodel), a file of IR text, or - for text on standard input.";

std::unique_ptr<Program> Read(const std::filesystem::path& path, IrContext* context) {
  if (path == "-") return Program::Parse(std::cin, context);
  const auto ends_in = [&](const char* extension) {
    return strcasecmp(path.extension().c_str(), extension) == 0;
  };
  if (ends_in(".json") || ends_in(".pdmodel")) {
    std::filesystem::path weights = FLAGS_params;
    if (weights.empty()) weights = std::filesystem::path(path).replace_extension(".pdiparams");
    return ModelSource::FromFiles(path, weights).Load(context);
  }
  try {
    std::ifstream file(path, std::ios::binary);
    if (!file || std::filesystem::is_directory(path)) Throw<FileError>("cannot be read");
    return Program::Parse(file, context);
  } catch (Error& error) {
    error.AddContext(path.string());
    throw;
  }
}

void Run(const std::vector<std::string>& files) {
  PassRegistry& registry = PassRegistry::Instance();
  RegisterPasses(registry);
  if (FLAGS_list_passes) {
    std::cout << StrJoin(PassNames(), "\n") << '\n';
    return;
  }
  PIR_REQUIRE(files.size() == 1, "expected one file\n", kUsage);

  const std::shared_ptr<IrContext> context = NewContext();
  PassManager passes(context.get(), /*opt_level=*/4);  // A pass that is named runs.
  std::istringstream names(FLAGS_passes);
  for (std::string name; std::getline(names, name, ',');) passes.AddPass(registry.Get(name));
  if (FLAGS_print_after_all) passes.EnableIRPrinting();
  if (FLAGS_timing) passes.EnablePassTiming();
  if (FLAGS_statistics) passes.EnablePrintStatistics();

  const std::unique_ptr<Program> program = Read(files[0], context.get());
  PIR_REQUIRE(passes.Run(program.get()), "a pass failed");
  program->Print(std::cout);
  if (!std::cout.flush()) Throw<FileError>("standard output cannot be written");
}

}  // namespace
}  // namespace pir

int main(int argc, char** argv) {
  gflags::SetUsageMessage(pir::kUsage);
  gflags::ParseCommandLineFlags(&argc, &argv, /*remove_flags=*/true);
  try {
    pir::Run({argv + 1, argv + argc});
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "paddle-ir-opt: " << error.what() << '\n';
    return 1;
  }
}
