#pragma once

#include <vector>

#include "paddle/cinn/stages/stage.h"
#include "paddle/cinn/target.h"
#include "paddle/runtime/allocator.h"

namespace pir::cinn {

struct ScheduledGroup {
  StageProgram program;  // Its functions are still null.
  // What to generate for each stage. In these, every size that is not a number is an argument (a
  // symbol, numbered by its position), so stages that differ only in such sizes share their code.
  std::vector<Stage> kernels;
};

// Orders the stages, chooses each one's axes and register tile, and packs its weights. The
// originals are freed as it goes. Packed weights lie in `weights` in the order of their use, so
// that they share huge pages, and fetching past the end of one layer's brings the next layer's.
ScheduledGroup Schedule(StageGraph graph, const Target& target, Arena& weights,
                        bool allow_16_bit = false);

}  // namespace pir::cinn
