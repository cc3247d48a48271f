#pragma once

#include <memory>
#include <vector>

#include "paddle/runtime/compiled_kernel.h"
#include "paddle/runtime/tiles/stage_program.h"

namespace pir {

// Runs a stage program. An instance keeps the plan for the latest sizes and nothing else, so new
// shapes never fill a cache.
class StageKernel : public CompiledKernel {
 public:
  explicit StageKernel(StageProgram program);

  std::string Summary() const override;
  std::unique_ptr<Instance> Instantiate(bool profile) const override;

  const StageProgram& program() const { return program_; }

 private:
  class Runner;

  StageProgram program_;
  // The symbols that the plan depends on, and those that change only arguments and offsets.
  std::vector<Symbol> plan_symbols_;
  std::vector<Symbol> argument_symbols_;
};

}  // namespace pir
