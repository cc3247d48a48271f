#include "paddle/cinn/gpu/mapping.h"

#include <algorithm>
#include <bit>

#include "paddle/cinn/stages/axes.h"
#include "paddle/transforms/size_hints.h"

// The numbers here are reasoned from the hardware's published sizes. None has been tuned on it.
namespace pir::cinn {
namespace {

constexpr int kMaxLanes = 4;  // 16 bytes of float32.
constexpr int kLeastThreads = 128;
constexpr int kMostThreads = 512;
// With this many threads a large GPU is busy, and teams would only add their meetings.
constexpr double kEnoughThreads = 1 << 17;
// Across the columns, a team's thread takes at least this many steps, and has this many neighbours
// that load beside it.
constexpr int64_t kLeastSteps = 8;
constexpr int kLeastSlots = 8;

// A large GPU has about this many multiprocessors. With fewer rows than that, a fused kernel leaves
// some idle, which pays only if it is over in about the time of a launch.
constexpr double kManyRows = 128;
constexpr double kMaxRowWork = 1 << 16;
constexpr double kMaxRowWorkOfFew = 1 << 13;
constexpr size_t kMaxFusedNodes = 256;
// Half of what a block may have. Teams meet in the rest.
constexpr int64_t kMaxSharedBytes = 24 << 10;

// TypicalSize takes the first of several extents for a batch.
double TypicalRows(std::span<const Dim> extents) {
  Shape shape(extents.begin(), extents.end());
  shape.push_back(1);
  return TypicalSize(shape);
}

double Typical(const Dim& dim) {
  return static_cast<double>(std::max<int64_t>(TypicalValue(dim), 1));
}

int PowerAbove(double count) {
  return static_cast<int>(std::bit_ceil(static_cast<uint32_t>(std::min(count, 0x1p20))));
}

// Whether neighbouring threads should take neighbouring steps of the fold rather than columns.
bool ShouldFoldLanes(const Stage& stage) {
  if (stage.folded.empty()) return false;
  if (stage.domain.empty()) return true;
  const size_t column = stage.domain.size() - 1;
  bool scatters_columns = stage.columns().bounds().max < kMaxLanes;
  bool is_dense_in_fold = false;
  for (const View& view : stage.views) {
    const Shape folded(view.strides.begin() + column + 1, view.strides.end());
    if (view.buffer < 0 || folded == Shape(folded.size(), 0)) continue;
    const bool is_shared = view.strides[column] == 0 || view.divisors[column] > 1;
    scatters_columns |= !is_shared && view.strides[column] != 1;
    is_dense_in_fold |= folded.back() == 1;
  }
  return scatters_columns && is_dense_in_fold;
}

std::vector<bool> FindVectors(const MappedStage& mapped) {
  const Stage& stage = mapped.stage;
  const int along = mapped.lane_axis();
  const auto is_aligned = [&](const Dim& term) { return Mod(term, mapped.lanes) == 0; };
  std::vector<bool> is_vector;
  for (const View& view : stage.views) {
    Shape others = view.strides;
    others[along] = view.offset;
    is_vector.push_back(view.buffer >= 0 && view.strides[along] == 1 && view.divisors[along] == 1 &&
                        std::ranges::all_of(others, is_aligned));
  }
  for (const Node& node : stage.nodes) {
    if (node.kind == Node::Kind::kGather && !is_aligned(node.step)) is_vector[node.view] = false;
  }
  return is_vector;
}

// `row` is the number of elements that must not be parted from their block.
MappedStage WithLanes(Stage joined, const Dim& row) {
  JoinAllAxes(joined);
  joined.folds_lanes = ShouldFoldLanes(joined);
  MappedStage mapped{std::move(joined)};
  const Stage& stage = mapped.stage;
  for (mapped.lanes = mapped.lane_axis() < 0 ? 1 : kMaxLanes; mapped.lanes > 1; mapped.lanes /= 2) {
    const auto divides = [&](const Dim& extent) { return Mod(extent, mapped.lanes) == 0; };
    mapped.is_vector = FindVectors(mapped);
    if (stage.folds_lanes
            ? divides(stage.folded.back()) && std::ranges::count(mapped.is_vector, true) > 0
            : divides(stage.columns()) && divides(row) && mapped.is_vector[0])
      break;
  }
  if (mapped.lanes == 1) mapped.is_vector.assign(stage.views.size(), false);
  mapped.items = FloorDiv(pir::Product(stage.domain), stage.folds_lanes ? 1 : mapped.lanes);
  mapped.steps = pir::Product(stage.folded);
  return mapped;
}

// Beyond this, threads would have too little to do.
int LargestTeam(const MappedStage& mapped) {
  const Dim& steps = mapped.steps;
  // A length that varies is often shorter than the typical one.
  const int limit = steps.is_constant() ? kMostThreads : kLeastThreads;
  if (mapped.stage.folds_lanes) return std::min(PowerAbove(Typical(steps) / mapped.lanes), limit);
  const auto shares = static_cast<uint64_t>(Typical(steps)) / kLeastSteps;
  return static_cast<int>(
      std::clamp<uint64_t>(std::bit_floor(shares), 1, kMostThreads / kLeastSlots));
}

KernelPlan MapAlone(const Stage& stage) {
  MappedStage mapped = WithLanes(stage, 0);
  const bool folds_lanes = mapped.stage.folds_lanes;
  const double items = TypicalRows(stage.domain) / (folds_lanes ? 1 : mapped.lanes);
  mapped.team = LargestTeam(mapped);
  while (items * mapped.team > kEnoughThreads && mapped.team > (folds_lanes ? kWarp : 1))
    mapped.team /= 2;
  const int threads = std::max(mapped.team * (folds_lanes ? 1 : kLeastSlots), kLeastThreads);
  mapped.block_items = threads / mapped.team;
  const Dim blocks = CeilDiv(mapped.items, mapped.block_items);
  return {{std::move(mapped)}, threads, blocks};
}

// A stage's domain as rows, and what each of those holds.
class Rows {
 public:
  Rows(const Stage& stage, const Dim& rows) : stage_(stage) {
    for (Dim count = 1; count != rows; count *= stage.domain[axes_++]) {
      if (axes_ == stage.domain.size()) return;
    }
    exist_ = true;
  }

  bool exist() const { return exist_; }
  Dim elements() const { return pir::Product(std::span(stage_.domain).subspan(axes_)); }

  bool AreWorthFusing() const {
    const bool are_many = TypicalRows(std::span(stage_.domain).first(axes_)) >= kManyRows;
    return Typical(elements()) * Typical(pir::Product(stage_.folded)) <=
           (are_many ? kMaxRowWork : kMaxRowWorkOfFew);
  }

  // If the view parts its buffer evenly among the rows, the size of each part. Since the first row
  // and the last stay within the buffer, every row then stays within its part.
  std::optional<Dim> Part(const View& view, const Dim& size) const {
    std::optional<Dim> part;
    Dim covered;
    for (size_t axis = axes_; axis-- > 0;) {
      if (stage_.domain[axis] == 1) continue;
      if (!part) part = covered = view.strides[axis];
      if (view.strides[axis] != covered || view.divisors[axis] != 1) return std::nullopt;
      covered *= stage_.domain[axis];
    }
    return !part ? size : covered == size ? part : std::nullopt;
  }

  // That reasoning fails for a padded load, whose rows, other than images, may read each other's.
  bool KeepToTheirParts(const Node& load, const Dim& size) const {
    const bool is_padded = load.kind == Node::Kind::kLoad && !load.operands.empty();
    return (!is_padded || axes_ <= 1) && Part(stage_.views[load.view], size);
  }

 private:
  const Stage& stage_;
  size_t axes_ = 0;
  bool exist_ = false;
};

}  // namespace

Mapper::Mapper(std::span<const Work> work, const StageGraph& graph) : work_(work), graph_(graph) {
  const auto note = [&](int buffer, size_t at) {
    lives_.try_emplace(buffer, at, at).first->second.second = at;
  };
  for (size_t i = 0; i < work.size(); ++i) {
    for (const int buffer : work[i].launch.buffers) note(buffer, i);
    if (!work[i].stage) continue;
    for (const View& view : work[i].stage->views) note(view.buffer, i);
  }
  for (const StageResult& result : graph.results) note(result.buffer, SIZE_MAX);
}

size_t Mapper::CountFusible(size_t first, const Dim& rows) const {
  std::map<int, bool> written;  // And whether each row wrote only its own part.
  size_t nodes = 0;
  size_t end = first;
  for (; end < work_.size() && work_[end].stage; ++end) {
    const Stage& stage = *work_[end].stage;
    const Rows its(stage, rows);
    const auto size = [&](int view) { return graph_.buffers[stage.views[view].buffer].size; };
    const auto needs_other_rows = [&](const Node& node) {
      const auto found =
          node.view < 0 ? written.end() : written.find(stage.views[node.view].buffer);
      return found != written.end() &&
             !(found->second && its.KeepToTheirParts(node, size(node.view)));
    };
    nodes += stage.nodes.size();
    if (nodes > kMaxFusedNodes || !its.exist() || !its.AreWorthFusing() ||
        std::ranges::any_of(stage.nodes, needs_other_rows))
      break;
    written.try_emplace(stage.views[0].buffer, true).first->second &=
        its.Part(stage.views[0], size(0)).has_value();
  }
  return end - first;
}

KernelPlan Mapper::Map(size_t first) const {
  const Stage& stage = *work_[first].stage;
  size_t most = 1;
  Dim best;
  for (size_t axes = stage.domain.size() + 1; axes-- > 0;) {  // More rows are more blocks.
    const Dim rows = pir::Product(std::span(stage.domain).first(axes));
    if (const size_t count = CountFusible(first, rows); count > most) {
      most = count;
      best = rows;
    }
  }
  return most > 1 ? MapTogether(first, most, best) : MapAlone(stage);
}

KernelPlan Mapper::MapTogether(size_t first, size_t count, const Dim& rows) const {
  KernelPlan plan;
  int widest = 1;  // The threads that one row could use.
  for (const Work& work : work_.subspan(first, count)) {
    const Dim row = Rows(*work.stage, rows).elements();
    MappedStage& mapped = plan.stages.emplace_back(WithLanes(*work.stage, row));
    mapped.block_items = FloorDiv(row, mapped.stage.folds_lanes ? 1 : mapped.lanes);
    const int wanted = PowerAbove(Typical(mapped.block_items) * LargestTeam(mapped));
    widest = std::max(widest, row.is_constant() ? wanted : std::min(wanted, kLeastThreads));
  }
  plan.threads = std::clamp(widest, kLeastThreads, kMostThreads);
  const int block_rows = rows == 1 ? 1 : std::max(plan.threads / widest, 1);
  plan.blocks = CeilDiv(rows, block_rows);

  int64_t shared_bytes = 0;
  for (size_t i = 0; i < count; ++i) {
    MappedStage& mapped = plan.stages[i];
    mapped.block_items *= block_rows;
    mapped.team =
        std::clamp(plan.threads / PowerAbove(Typical(mapped.block_items)), 1, LargestTeam(mapped));

    const Stage& stage = *work_[first + i].stage;
    const int stored = stage.views[0].buffer;
    const StageBuffer& buffer = graph_.buffers[stored];
    const auto [birth, death] = lives_.at(stored);
    // One that is read after its last store has been seen to keep to its parts.
    const bool is_private = birth >= first && death < first + count && death > first + i &&
                            work_[death].stage->views[0].buffer != stored;
    const Dim part = Rows(stage, rows).Part(stage.views[0], buffer.size).value_or(0);
    if (!is_private || !part.is_constant() || part == 0 || plan.shared.contains(stored)) continue;
    const int64_t bytes = (part * block_rows * SizeOf(buffer.dtype)).value();
    if (shared_bytes + bytes > kMaxSharedBytes) continue;
    shared_bytes += bytes;
    plan.shared[stored] = part.value() * block_rows;
  }
  return plan;
}

}  // namespace pir::cinn
