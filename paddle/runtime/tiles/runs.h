#pragma once

#include <vector>

#include "paddle/runtime/tiles/tile_plan.h"

namespace pir {

// Divides the stages into runs, and marks the buffers that need hold only one block.
std::vector<Run> FormRuns(const SizedProgram& program, int threads,
                          std::vector<Placement>& placements);

inline std::span<const SizedStage> StagesOf(const SizedProgram& program, const Run& run) {
  return std::span(program.stages).subspan(run.first_stage, run.end_stage - run.first_stage);
}

// The end of the block that `points` begin with. Blocks are even in size, and a window's do not
// leave a few points of a row on their own.
int64_t BlockEnd(const SizedProgram& program, const Run& run, Range points);

double CyclesPerPoint(const SizedProgram& program, const Run& run);
int64_t WeightBytes(const SizedProgram& program, const Run& run);

inline int64_t DivideUp(int64_t a, int64_t b) { return (a + b - 1) / b; }
inline int64_t RoundUp(int64_t a, int64_t unit) { return DivideUp(a, unit) * unit; }
// The `part`-th of `parts` nearly equal shares of [0, size).
inline Range Share(int64_t size, int64_t part, int64_t parts) {
  return {size * part / parts, size * (part + 1) / parts};
}

}  // namespace pir
