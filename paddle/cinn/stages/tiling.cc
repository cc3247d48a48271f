#include "paddle/cinn/stages/tiling.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "paddle/cinn/stages/axes.h"
#include "paddle/runtime/threads.h"
#include "paddle/runtime/tiles/runs.h"

namespace pir::cinn {
namespace {

// The model is a core that starts two multiply-adds and two loads a cycle, as all recent ones do.
constexpr double kLatency = 4;
constexpr double kCyclesPerVectorFromL2 = 1.5;
constexpr int64_t kMaxTilePoints = 16;
// Up to this depth, a smaller tile lets the core run its epilogue beside the next tile's
// multiplies.
constexpr double kShallowSteps = 64;
constexpr int64_t kMaxShallowSums = 18;
constexpr int64_t kMapPanelVectors = 4;

int64_t Groups(const Stage& stage) {
  const auto* product = std::get_if<Product>(&stage.anchor);
  return product != nullptr ? product->groups : 1;
}

const Dim& RowLength(const Stage& stage) { return stage.domain[stage.domain.size() - 2]; }

// The mean cycles for a point of a row. What tiles leave over goes point by point, or as one more
// tile that overlaps.
double CyclesPerPoint(const Dim& row, int64_t points, double tile, double single) {
  // Rows of unknown length are taken to be short enough for their ends to count a little.
  if (!row.is_constant())
    return tile / static_cast<double>(points) * (1 + static_cast<double>(points) / 400);
  const int64_t length = std::max<int64_t>(row.value(), 1);
  const int64_t whole = length / points;
  const double rest = static_cast<double>(length % points) * single;
  return (static_cast<double>(whole) * tile + (whole == 0 ? rest : std::min(rest, tile))) /
         static_cast<double>(length);
}

// For the broadcast input, for a product that cannot go straight into its sum, and for the constant
// that makes bytes unsigned.
int SpareRegisters(const Product& product, const Target& target) {
  const DataType operands = product.arithmetic.operands;
  const bool fused =
      operands == DataType::kFloat32 ? target.has_fma : target.dots == Target::Dots::kFused;
  return fused && operands != DataType::kInt8 ? 1 : 2;
}

Tile ChooseProductTile(const Stage& stage, const Product& product, const Target& target) {
  const Dim columns = FloorDiv(stage.columns(), product.groups);
  const int64_t wanted =
      columns.is_constant() ? std::max<int64_t>(columns.value(), 1) : 12 * target.lanes;
  const int64_t depth =
      product.depth.is_constant() ? product.depth.value() / product.arithmetic.per_word() : 64;
  // Each point of a tile needs a general register of its own if its stride is not a constant.
  const bool fixed_stride =
      stage.views[product.input].strides[stage.domain.size() - 2].is_constant();
  const double finish = 2 + std::floor(static_cast<double>(stage.nodes.size()) / 3);

  Tile best;
  double fewest = HUGE_VAL;
  for (int shared = 1; shared <= target.lanes; shared *= 2) {
    if (shared > 1 && (!product.packed || product.input_step != 1 || depth % shared != 0)) break;
    const int64_t all = DivideUp(wanted * shared, target.lanes);
    const auto steps = static_cast<double>(stage.taps() * depth) / shared;
    for (int64_t vectors = shared > 1 ? all : 1; vectors <= std::min<int64_t>(all, 8); ++vectors) {
      const bool in_l1 = steps * static_cast<double>(vectors * target.lanes * 4) <= 24 << 10;
      const auto cycles = [&](int64_t points) {
        const auto products = static_cast<double>(points * vectors);
        const auto loads = static_cast<double>(points + vectors);
        const double fetch = in_l1 ? 0 : kCyclesPerVectorFromL2 * static_cast<double>(vectors);
        const double step =
            std::max({products / 2, loads / 2, kLatency, fetch}) + loads / 16 + 0.25;
        const auto results = static_cast<double>(points * DivideUp(vectors, shared));
        return steps * step + results * (finish + 2 * std::countr_zero<unsigned>(shared)) + 10;
      };
      const int64_t spare = target.registers - vectors - SpareRegisters(product, target);
      const int64_t sums = steps <= kShallowSteps ? std::min(spare, kMaxShallowSums) : spare;
      for (int64_t points = 1;
           points <= std::min(sums / vectors, fixed_stride ? kMaxTilePoints : 6); ++points) {
        const double total = static_cast<double>(DivideUp(all, vectors)) *
                             CyclesPerPoint(RowLength(stage), points, cycles(points), cycles(1));
        if (total >= fewest) continue;
        fewest = total;
        best = {static_cast<int>(points), static_cast<int>(vectors), shared,
                std::min(vectors * target.lanes / shared, wanted)};
      }
    }
  }
  return best;
}

// A step of three terms takes a cycle for each sum, if there are registers for its operands.
Tile ChoosePairedTile(const Stage& stage, const Product& product, const Target& target) {
  const int64_t columns = stage.columns().value() / product.groups;
  // Differences round a little more, but 8 sums are too few to keep the multipliers busy.
  const bool differences = target.registers < 32;
  Tile best;
  double fewest = HUGE_VAL;
  for (int vectors = 2; vectors <= std::min<int64_t>(3, DivideUp(columns, target.lanes));
       ++vectors) {
    const auto cycles = [&](int points) {
      const double loads = 3.0 * (points + vectors);
      return std::max({1.0 * points * vectors, loads / 2, 2 * kLatency}) + loads / 32 + 0.5;
    };
    const int spare = target.registers - (differences ? 2 : 4) - 2 * vectors;
    // Larger tiles are no faster, and leave longer remainders.
    for (int points = 1; points <= std::min(spare, vectors == 2 ? 16 : 18) / vectors; ++points) {
      const double total = static_cast<double>(DivideUp(columns, int64_t{vectors} * target.lanes)) *
                           CyclesPerPoint(RowLength(stage), points, cycles(points), cycles(1));
      if (total >= fewest) continue;
      fewest = total;
      best = {points, vectors, 1, std::min<int64_t>(int64_t{vectors} * target.lanes, columns),
              differences};
    }
  }
  return best;
}

Tile ChooseStencilTile(const Stage& stage, const Target& target) {
  const Window& window = stage.window.value();
  const int64_t taps = window.taps[1];
  const auto cycles = [&](int64_t points) {
    const auto loads = static_cast<double>(
        taps + std::min(points * taps, (points - 1) * window.strides[1] + window.reach(1)));
    return std::max({static_cast<double>(points * taps) / 2, loads,
                     kLatency * static_cast<double>(taps) / 2}) +
           3;
  };
  // Wide windows are unrolled less, to bound the code.
  const int64_t most =
      std::clamp<int64_t>(std::min(target.registers - taps - 3, 128 / taps), 1, kMaxTilePoints);
  const Dim& row = RowLength(stage);
  // Networks halve their images, so a row of unknown length is likely to be a multiple of 8.
  int64_t best = row.is_constant() ? 1 : std::min<int64_t>(most, 8);
  const auto price = [&](int64_t points) {
    return CyclesPerPoint(row, points, cycles(points), cycles(1));
  };
  for (int64_t points = 2; row.is_constant() && points <= most; ++points) {
    if (price(points) < price(best)) best = points;
  }
  const Dim& columns = stage.columns();
  return {
      static_cast<int>(best), 1, 1,
      std::clamp<int64_t>(columns.is_constant() ? columns.value() : target.lanes, 1, target.lanes)};
}

void TakeDifferences(const Product& product, std::span<float> row, size_t lanes) {
  for (size_t i = row.size(); i-- > lanes;) {
    const auto a = std::bit_cast<uint32_t>(row[i]);
    const auto b = std::bit_cast<uint32_t>(row[i - lanes]);
    row[i] = product.arithmetic.operands == DataType::kFloat32
                 ? row[i] - row[i - lanes]
                 : std::bit_cast<float>(((a - b) & 0xffff) | ((a >> 16) - (b >> 16)) << 16);
  }
}

}  // namespace

Tile ChooseTile(const Stage& stage, const Target& target) {
  if (const auto* product = std::get_if<Product>(&stage.anchor)) {
    return (product->arithmetic.paired ? ChoosePairedTile : ChooseProductTile)(stage, *product,
                                                                               target);
  }
  if (std::holds_alternative<Balance>(stage.anchor)) return {.columns = 1};
  if (std::holds_alternative<Stencil>(stage.anchor)) return ChooseStencilTile(stage, target);
  if (std::holds_alternative<Transform>(stage.anchor)) {
    return {.columns = std::min<int64_t>(stage.columns().value(), target.lanes)};
  }
  const bool transposes = std::ranges::any_of(stage.nodes, [&](const Node& node) {
    return IsCrosswise(stage, node, static_cast<int>(stage.domain.size()) - 2, target);
  });
  return {.points = transposes ? target.lanes : 1,
          .vectors = kMapPanelVectors,
          .columns = kMapPanelVectors * target.lanes};
}

Dim PanelsPerGroup(const Stage& stage) {
  return CeilDiv(FloorDiv(stage.columns(), Groups(stage)), stage.tile.columns);
}

Tensor PackWeights(const Stage& stage, const Target& target, const float* weights, int64_t rows,
                   int64_t row_stride) {
  const Tile& tile = stage.tile;
  const int64_t per_group = PanelsPerGroup(stage).value();
  const int64_t group_columns = stage.columns().value() / Groups(stage);
  const int64_t width = int64_t{tile.vectors} * target.lanes;
  const int64_t steps = rows / tile.depth_lanes;
  const Tensor packed =
      Tensor::Empty(DataType::kFloat32, {Groups(stage) * per_group, steps, width});
  ParallelRanges(
      packed.dim(0), DivideUp(1 << 15, steps * width + 1), [&](int64_t begin, int64_t end) {
        for (int64_t panel = begin; panel < end; ++panel) {
          const float* first =
              weights + panel / per_group * group_columns +
              std::min(panel % per_group * tile.columns, group_columns - tile.columns);
          for (int64_t step = 0; step < steps; ++step) {
            float* to = packed.data<float>() + (panel * steps + step) * width;
            const float* from = first + step * tile.depth_lanes * row_stride;
            if (tile.depth_lanes == 1) std::copy_n(from, tile.columns, to);
            for (int64_t i = 0; tile.depth_lanes > 1 && i < tile.columns * tile.depth_lanes; ++i) {
              to[i] = from[i % tile.depth_lanes * row_stride + i / tile.depth_lanes];
            }
            std::fill(to + tile.columns * tile.depth_lanes, to + width, 0.0F);
            if (tile.differences && step % 3 != 2 && step < steps / 3 * 3)
              TakeDifferences(std::get<Product>(stage.anchor), {to, to + width}, target.lanes);
          }
        }
      });
  return packed;
}

}  // namespace pir::cinn
