// The schedule of a stage program for one set of sizes and one thread count.
//
// Stages are nested in two ways, so that data stays in the nearest cache:
//  - A *run* is stages of which each point needs only the same point of the one before, such as a
//    depthwise and a pointwise convolution. They take turns on blocks of a few dozen points.
//  - A *chain* is runs that follow each other down the rows of a batch. Each thread takes a band of
//    rows through the whole chain, keeping only a ring of recent rows between runs. Rows that two
//    bands both need are computed twice.
// Threads meet only between chains. No choice made here changes any result.
#pragma once

#include <vector>

#include "paddle/runtime/tiles/footprint.h"

namespace pir {

struct Run {
  int first_stage;  // Positions in SizedProgram::stages.
  int end_stage;
  int64_t block_points;
  int64_t tile_points;  // Of its costliest stage.
  int64_t step_rows;    // How many rows one call does within a chain.
  int panel_parts =
      1;  // Above 1, threads share out the last stage's panels, and the run is a chain alone.
};

struct Call {
  int run;
  Range points;
  Range panels;  // Cut to each stage's own number.
};

// What one thread does between two meetings.
using Task = std::vector<Call>;

struct Chain {
  int first_run;
  int end_run;
  std::vector<Task> tasks;
};

struct Placement {
  enum class Kind {
    kOutside,  // An operand, a constant or a result.
    kWhole,    // In the workspace.
    kRing,     // The latest `period` elements, in each thread's scratch.
    kBlock,    // The current block of points, likewise.
  };

  Kind kind = Kind::kOutside;
  int64_t offset = 0;  // In bytes.
  int64_t period = 0;
  int host = -1;  // A whole tensor may lie not in the workspace, but in a result that is yet to be
                  // written.
};

struct TilePlan {
  TilePlan(const SizedProgram& program, int threads);

  std::vector<Run> runs;
  std::vector<Chain> chains;
  std::vector<Placement> placements;  // One for each buffer.
  int64_t workspace_bytes = 0;
  int64_t scratch_bytes = 0;  // For each thread.
};

}  // namespace pir
