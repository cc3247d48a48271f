// How maps and reductions are shared among a GPU's threads, and which become one kernel.
//
// Stages that follow each other are one kernel if their domains start with the same rows, and each
// row needs only the same row of what the others store. A block then takes its rows through all of
// them, and passes values on in shared memory. That makes one kernel of a
// softmax, of a normalisation, or of a depthwise layer and the small pointwise ones after it.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "paddle/cinn/gpu/kernel_plan.h"
#include "paddle/cinn/gpu/products.h"

namespace pir::cinn {

class Mapper {
 public:
  Mapper(std::span<const Work> work, const StageGraph& graph);

  // The kernel for the stage at `first`, and as many after it as can join it.
  KernelPlan Map(size_t first) const;

 private:
  // How many stages from `first` on can be one kernel over these rows.
  size_t CountFusible(size_t first, const Dim& rows) const;
  KernelPlan MapTogether(size_t first, size_t count, const Dim& rows) const;

  std::span<const Work> work_;
  const StageGraph& graph_;
  // For each buffer, the first and the last work that names it. A result lasts for ever.
  std::map<int, std::pair<size_t, size_t>> lives_;
};

}  // namespace pir::cinn
