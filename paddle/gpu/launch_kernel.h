#pragma once

#include <vector>

#include "paddle/gpu/launch_program.h"
#include "paddle/runtime/compiled_kernel.h"

namespace pir::gpu {

// Runs a LaunchProgram on the current stream, without waiting for it. Operands and results are on
// the GPU. When a run has the sizes and the addresses of a recent one, it is recorded as a graph,
// and from then on is a single launch.
class LaunchKernel final : public CompiledKernel {
 public:
  explicit LaunchKernel(LaunchProgram program);

  const LaunchProgram& program() const { return program_; }
  std::string Summary() const override;
  std::unique_ptr<Instance> Instantiate(bool profile) const override;

 private:
  class Runner;

  LaunchProgram program_;
  std::vector<Symbol> symbols_;  // All that the program mentions.
};

}  // namespace pir::gpu
