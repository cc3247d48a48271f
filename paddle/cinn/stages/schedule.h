#pragma once

#include <vector>

#include "paddle/cinn/stages/stage.h"
#include "paddle/cinn/target.h"

namespace pir::cinn {

struct ScheduledGroup {
  StageProgram program;  // Its functions are still null.
  // What to generate for each stage. In these, every size that is not a number is an argument (a
  // symbol, numbered by its position), so stages that differ only in such sizes share their code.
  std::vector<Stage> kernels;
};

// Orders the stages, chooses each one's axes and register tile, and packs its weights. The
// originals are freed as it goes.
ScheduledGroup Schedule(StageGraph graph, const Target& target);

}  // namespace pir::cinn
