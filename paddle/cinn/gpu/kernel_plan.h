// A GPU kernel, as plain data.
//
// An item is a few adjacent elements of a stage's domain. A block takes a stretch of the items, and
// a team of its threads takes each of those, sharing out the folded axes. The stages of one kernel
// run in turn, with barriers between.
#pragma once

#include <iosfwd>
#include <map>
#include <span>
#include <vector>

#include "paddle/cinn/stages/stage.h"
#include "paddle/cinn/target.h"
#include "paddle/gpu/launch_program.h"

namespace pir::cinn {

inline constexpr int kWarp = 32;

// One PTX serves every GPU from Turing on, since the driver compiles it for the one at hand.
inline constexpr Target kGpuTarget = {.isa = "sm_75",
                                      .triple = "nvptx64-nvidia-cuda",
                                      .features = "+ptx70",
                                      .lanes = 1,
                                      .registers = 255,
                                      .has_fma = true,
                                      .has_masks = false,
                                      .has_rounding = true,
                                      .is_gpu = true};

struct MappedStage {
  // A map or a reduction; see folding.h. Where `folds_lanes` is set, both the lanes and the team's
  // threads are adjacent along the last folded axis, and an item is one element.
  Stage stage;
  int lanes = 1;  // Elements that a thread takes at once.
  int team = 1;
  Dim items;
  Dim block_items;
  Dim steps;  // Of the whole fold.
  // For each view, whether the lanes are adjacent and aligned, and so one access.
  std::vector<bool> is_vector;

  // What the lanes run along, among all the axes; -1 if there are none.
  int lane_axis() const {
    return static_cast<int>(stage.domain.size() + (stage.folds_lanes ? stage.folded.size() : 0)) -
           1;
  }
};

struct KernelPlan {
  std::vector<MappedStage> stages;
  int threads = 0;
  Dim blocks;
  // The buffers that exist only in shared memory, and the elements that each block has of them.
  std::map<int, int64_t> shared;

  // Parameterize fills these in. The parameters are the address of each buffer that is not shared,
  // that of the status word, and the numbers.
  std::vector<DataType> buffers;
  int numbers = 0;
};

// Renumbers the buffers from 0, and turns each expression and each float32 literal into a symbol
// whose id is its place among the numbers. So kernels that differ only in those become the same.
// Returns the arguments.
std::vector<gpu::KernelArgument> Parameterize(KernelPlan& plan,
                                              std::span<const StageBuffer> buffers);

// All that code generation reads of a parameterized plan. It is the key of the code cache.
std::ostream& operator<<(std::ostream& os, const KernelPlan& plan);

}  // namespace pir::cinn
