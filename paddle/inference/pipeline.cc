#include "paddle/inference/pipeline.h"

#include <algorithm>
#include <cstdio>
#include <utility>

#include "paddle/common/strings.h"
#include "paddle/lowering/lower_to_kernel.h"

namespace pir {
namespace {

constexpr char kLowerToKernel[] = "lower_to_kernel";

void PrintAfter(const std::string& pass, const Program& program, const PipelineOptions& options) {
  const auto& printed = options.printed_passes;
  if (!options.print_ir || (!printed.empty() && std::ranges::count(printed, pass) == 0)) return;
  std::fputs(StrCat("// IR after ", pass, "\n", program.ToString(), "\n").c_str(), stderr);
}

}  // namespace

std::unique_ptr<Program> LowerReference(std::unique_ptr<Program> program,
                                        const PipelineOptions& options) {
  program = PdOpLowerToKernelPass(*program);
  PrintAfter(kLowerToKernel, *program, options);
  return program;
}

std::unique_ptr<Program> LowerOptimised(std::unique_ptr<Program> program,
                                        const PipelineOptions& options) {
  return LowerReference(std::move(program), options);
}

std::vector<std::string> PassNames() { return {kLowerToKernel}; }

}  // namespace pir
