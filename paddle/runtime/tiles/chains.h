#pragma once

#include <vector>

#include "paddle/runtime/tiles/tile_plan.h"

namespace pir {

// Divides the runs into chains, lists the calls of each task, and marks the buffers that need hold
// only a ring of rows.
std::vector<Chain> FormChains(const SizedProgram& program, std::span<const Run> runs, int threads,
                              std::vector<Placement>& placements);

}  // namespace pir
