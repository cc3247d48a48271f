#include "paddle/runtime/tiles/runs.h"

#include <algorithm>
#include <cmath>

#include "paddle/runtime/tiles/cost_model.h"

namespace pir {
namespace {

// With weights outside L2, this many points hide the time to fetch them.
constexpr int64_t kPointsForColdWeights = 96;

// How many ways to share out the panels. Each thread then reads only its part of the weights, but
// all of its points' inputs.
int ChoosePanelParts(const SizedProgram& program, const SizedStage& stage, int threads,
                     double weight_price) {
  const double cycles = stage.cycles_per_point * static_cast<double>(stage.points());
  const double weights = static_cast<double>(stage.weight_bytes) * weight_price;
  double inputs = 0;
  for (const Footprint& input : stage.inputs()) {
    const SizedBuffer& buffer = program.buffers[input.buffer()];
    if (stage.weight_bytes > 0 && !buffer.writers.empty()) {
      inputs += static_cast<double>(input.extent().size() * buffer.element_bytes);
    }
  }
  const auto price = [&](int parts) {
    const auto share = [](int64_t size, int64_t ways) {
      return static_cast<double>(DivideUp(size, ways)) / static_cast<double>(size);
    };
    const double panels = share(stage.panels, parts);
    const double points = share(stage.points(), threads / parts);
    const double meeting = 2 * cost::kBarrier + inputs * points * cost::kByteFromOtherCore;
    return (cycles * points + weights) * panels + (parts > 1 ? meeting : 0);
  };
  int best = 1;
  for (int parts = 2; parts <= std::min<int64_t>(threads, stage.panels); ++parts) {
    if (threads % parts == 0 && price(parts) < price(best)) best = parts;
  }
  return best;
}

// Whether the stage reads something that the run writes, and reads all of that point by point.
bool Continues(const SizedProgram& program, const Run& run, const SizedStage& stage) {
  const SizedStage& first = program.stages[run.first_stage];
  if (stage.rows != first.rows || stage.points_per_row != first.points_per_row) return false;
  bool reads = false;
  for (const Footprint& input : stage.inputs()) {
    for (const SizedStage& earlier : StagesOf(program, run)) {
      if (earlier.output().buffer() != input.buffer()) continue;
      if (input.point_pitch() == 0 || input.point_pitch() != earlier.output().point_pitch()) {
        return false;
      }
      reads = true;
    }
  }
  return reads;
}

// Returns the bytes that each point of a block takes.
int64_t MarkBlocks(const SizedProgram& program, const Run& run,
                   std::vector<Placement>& placements) {
  int64_t bytes = 0;
  for (const SizedStage& stage : StagesOf(program, run)) {
    const SizedBuffer& buffer = program.buffers[stage.output().buffer()];
    Placement& placement = placements[stage.output().buffer()];
    const bool local = buffer.writers[0] >= run.first_stage && buffer.last_user < run.end_stage &&
                       buffer.last_user > buffer.writers.back();
    if (!buffer.is_temporary || !local || placement.kind == Placement::Kind::kBlock) continue;
    placement.kind = Placement::Kind::kBlock;
    placement.period = std::min(stage.output().point_pitch(), buffer.size);
    bytes += placement.period * buffer.element_bytes;
  }
  return bytes;
}

void ChooseSizes(const SizedProgram& program, Run& run, int64_t point_bytes) {
  const std::span<const SizedStage> stages = StagesOf(program, run);
  const CacheSizes& caches = program.caches;
  const int64_t tile = std::ranges::max(stages, {}, &SizedStage::cycles_per_point).tile_points;
  const int64_t weights = WeightBytes(program, run);
  const bool cold = weights > caches.l2 / 2;
  const int64_t wanted =
      std::max<int64_t>(cold ? kPointsForColdWeights : 4 * tile,
                        std::lround(cost::kMinCall / CyclesPerPoint(program, run)));
  const int64_t row = stages[0].points_per_row;
  run.step_rows = DivideUp(wanted, row);

  // Every panel reads the block's inputs again, so even a lone stage works in blocks.
  int64_t touched = 0;
  for (const SizedStage& stage : stages) {
    for (const Footprint& footprint : stage.footprints) {
      const SizedBuffer& buffer = program.buffers[footprint.buffer()];
      if (buffer.writers.empty() && stage.weight_bytes > 0) continue;
      touched += footprint.extent().size() * buffer.element_bytes / stage.points();
    }
  }
  point_bytes = std::max({point_bytes, touched / 2, int64_t{1}});
  const int64_t fitting = caches.l2 / (cold ? 2 : 4) / point_bytes;
  int64_t points = std::max(caches.l1 / 2 / point_bytes, std::min(wanted, fitting));
  if (weights > caches.l1) points = std::max(points, std::min(fitting, 4 * kPointsForColdWeights));
  // Weights that stream from far away cost more than a block that spills from L2.
  if (cold) points = std::max(points, std::min(kPointsForColdWeights, weights / point_bytes / 2));
  run.block_points = RoundUp(std::max<int64_t>(points, 1), tile);
}

}  // namespace

std::vector<Run> FormRuns(const SizedProgram& program, int threads,
                          std::vector<Placement>& placements) {
  int64_t all_weights = 0;
  for (const SizedStage& stage : program.stages) all_weights += stage.weight_bytes;
  const double weight_price =
      all_weights > program.caches.l3 / 2 ? cost::kByteFromMemory : cost::kByteFromL3;

  std::vector<Run> runs;
  for (int i = 0; i < std::ssize(program.stages); ++i) {
    const SizedStage& stage = program.stages[i];
    const int parts = ChoosePanelParts(program, stage, threads, weight_price);
    const bool joins =
        !runs.empty() && parts == 1 && runs.back().panel_parts == 1 &&
        Continues(program, runs.back(), stage) &&
        // Two sets of weights would push each other out on every block.
        std::min(stage.weight_bytes, WeightBytes(program, runs.back())) <= program.caches.l2 / 4;
    if (joins) {
      runs.back().end_stage = i + 1;
    } else {
      runs.push_back({.first_stage = i, .end_stage = i + 1, .panel_parts = parts});
    }
  }
  for (Run& run : runs) ChooseSizes(program, run, MarkBlocks(program, run, placements));
  return runs;
}

double CyclesPerPoint(const SizedProgram& program, const Run& run) {
  double cycles = 0;
  for (const SizedStage& stage : StagesOf(program, run)) cycles += stage.cycles_per_point;
  return cycles;
}

int64_t WeightBytes(const SizedProgram& program, const Run& run) {
  int64_t bytes = 0;
  for (const SizedStage& stage : StagesOf(program, run)) bytes += stage.weight_bytes;
  return bytes;
}

}  // namespace pir
