#include "paddle/runtime/tiles/runs.h"

#include <algorithm>
#include <cmath>

#include "paddle/runtime/tiles/cost_model.h"

namespace pir {
namespace {

// With weights outside L2, this many points hide the time to fetch them.
constexpr int64_t kPointsForColdWeights = 96;
// More stages than this would leave no room in the cache for a useful block.
constexpr int kMaxRunStages = 64;

// How many ways to share out the panels of a stage, with the one that prepares it if there is one.
// Each thread then reads only its part of the weights, but all of its points' inputs.
int ChoosePanelParts(const SizedProgram& program, std::span<const SizedStage> unit, int threads,
                     double weight_price) {
  const SizedStage& stage = unit.back();
  const auto points = static_cast<double>(stage.points());
  const double weights = static_cast<double>(stage.weight_bytes) * weight_price;
  double inputs = 0;
  for (const Footprint& input : unit[0].inputs()) {
    const SizedBuffer& buffer = program.buffers[input.buffer()];
    if (stage.weight_bytes > 0 && !buffer.writers.empty()) {
      inputs += static_cast<double>(input.extent().size() * buffer.element_bytes);
    }
  }
  const auto price = [&](int parts) {
    const auto share = [](int64_t size, int64_t ways) {
      return static_cast<double>(DivideUp(size, ways)) / static_cast<double>(size);
    };
    const double of_points = share(stage.points(), threads / parts);
    // Weights are fetched ahead, so the shorter of the two is mostly hidden.
    const auto [shorter, longer] =
        std::minmax({stage.cycles_per_point * points * of_points, weights});
    double cycles = (longer + shorter * cost::kUnhidden) * share(stage.panels, parts);
    if (unit.size() > 1)
      cycles += unit[0].cycles_per_point * points * of_points * share(unit[0].panels, parts);
    return parts == 1 ? cycles
                      : cycles + 2 * cost::kBarrier + inputs * of_points * cost::kByteFromOtherCore;
  };
  int best = 1;
  for (int parts = 2; parts <= std::min<int64_t>(threads, stage.panels); ++parts) {
    if (threads % parts == 0 && price(parts) < price(best)) best = parts;
  }
  return best;
}

// Whether the stages read something that the run writes, and read all of that point by point.
bool Continues(const SizedProgram& program, const Run& run, std::span<const SizedStage> stages) {
  const SizedStage& first = program.stages[run.first_stage];
  if (stages[0].rows != first.rows || stages[0].points_per_row != first.points_per_row)
    return false;
  if (run.end_stage - run.first_stage >= kMaxRunStages) return false;
  bool reads = false;
  for (const SizedStage& stage : stages) {
    for (const Footprint& input : stage.inputs()) {
      for (const int writer : program.buffers[input.buffer()].writers) {
        if (writer < run.first_stage || writer >= run.end_stage) continue;
        const int64_t pitch = program.stages[writer].output().point_pitch();
        if (pitch == 0 || pitch != input.point_pitch()) return false;
        reads = true;
      }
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

// The bytes that a point of a block keeps in the cache: its scratch, or the input that each panel
// of a lone stage reads again.
int64_t BytesPerPoint(const SizedProgram& program, const Run& run, int64_t scratch) {
  int64_t touched = 0;
  for (const SizedStage& stage : StagesOf(program, run)) {
    for (const Footprint& footprint : stage.footprints) {
      const SizedBuffer& buffer = program.buffers[footprint.buffer()];
      if (buffer.writers.empty() && stage.weight_bytes > 0) continue;
      touched =
          std::max(touched, footprint.extent().size() * buffer.element_bytes / stage.points());
    }
  }
  return std::max({scratch, touched, int64_t{1}});
}

void ChooseSizes(const SizedProgram& program, Run& run, int64_t point_bytes) {
  const std::span<const SizedStage> stages = StagesOf(program, run);
  const CacheSizes& caches = program.caches;
  run.tile_points =
      std::ranges::max_element(stages, {}, &SizedStage::cycles_per_point)->tile_points;
  const int64_t weights = WeightBytes(program, run);
  const bool cold = weights > caches.l2 / 2;
  const int64_t wanted =
      std::max<int64_t>(cold ? kPointsForColdWeights : 4 * run.tile_points,
                        std::lround(cost::kMinCall / CyclesPerPoint(program, run)));
  run.step_rows = DivideUp(wanted, stages[0].points_per_row);

  const int64_t fitting = caches.l2 * (cold ? 3 : 1) / 4 / point_bytes;
  int64_t points = std::max(caches.l1 / 2 / point_bytes, std::min(wanted, fitting));
  if (weights > caches.l1) points = std::max(points, std::min(fitting, 4 * kPointsForColdWeights));
  // Weights that stream from far away cost more than a block that spills from L2.
  if (cold) points = std::max(points, std::min(kPointsForColdWeights, weights / point_bytes / 2));
  run.block_points = RoundUp(std::max<int64_t>(points, 1), run.tile_points);
}

}  // namespace

std::vector<Run> FormRuns(const SizedProgram& program, int threads,
                          std::vector<Placement>& placements) {
  int64_t all_weights = 0;
  for (const SizedStage& stage : program.stages) all_weights += stage.weight_bytes;
  const double weight_price =
      all_weights > program.caches.l3 / 2 ? cost::kByteFromMemory : cost::kByteFromL3;

  std::vector<Run> runs;
  for (int first = 0; first < std::ssize(program.stages); first = runs.back().end_stage) {
    Run next{first, first + (program.stages[first].prepares_next ? 2 : 1)};
    next.panel_parts = ChoosePanelParts(program, StagesOf(program, next), threads, weight_price);
    const bool joins = !runs.empty() && next.panel_parts == 1 && runs.back().panel_parts == 1 &&
                       Continues(program, runs.back(), StagesOf(program, next)) &&
                       // Two sets of weights would push each other out on every block.
                       std::min(WeightBytes(program, next), WeightBytes(program, runs.back())) <=
                           program.caches.l2 / 4;
    if (joins) {
      runs.back().end_stage = next.end_stage;
    } else {
      runs.push_back(next);
    }
  }
  for (Run& run : runs)
    ChooseSizes(program, run, BytesPerPoint(program, run, MarkBlocks(program, run, placements)));
  return runs;
}

int64_t BlockEnd(const SizedProgram& program, const Run& run, Range points) {
  const SizedStage& first = program.stages[run.first_stage];
  const int64_t row = first.points_per_row;
  if (points.size() <= run.block_points) return points.end;
  const auto even = [&](int64_t unit) {
    const int64_t blocks = DivideUp(points.size(), run.block_points / unit * unit);
    return points.begin + RoundUp(DivideUp(points.size(), blocks), unit);
  };
  if (!first.has_window || first.tile_points == 1) return even(run.tile_points);
  if (row <= run.block_points) return even(row) / row * row;
  points.end = std::min(points.end, RoundUp(points.begin + 1, row));
  return std::min(even(run.tile_points), points.end);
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
