#include "paddle/cinn/stages/pairing.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>

#include "paddle/runtime/threads.h"
#include "paddle/runtime/tiles/runs.h"
#include "paddle/transforms/size_hints.h"

namespace pir::cinn {
namespace {

// The time of a paired product over that of a plain one, measured on Zen 5.
constexpr double kPairedTime = 0.73;
constexpr double kPairedTimeWithFewRegisters = 0.82;
// With fewer points the weights arrive too slowly to keep even the multipliers busy.
constexpr double kMinPoints = 24;
// A filter's density is sum(|w|)^2 / (depth * sum(w^2)): 0.64 if its weights are normally
// distributed, and 1 / depth if only one counts.
constexpr float kMinDensity = 0.2F;

bool IsFasterPaired(const Stage& stage, const Product& product, const Target& target) {
  if (!target.has_spare_adders || !product.packed || product.input_step != 1) return false;
  const int64_t columns = stage.columns().value() / product.groups;
  if (columns < 2 * target.lanes || product.depth.value() < target.lanes) return false;
  if (TypicalSize(std::span(stage.domain).first(stage.domain.size() - 1)) < kMinPoints)
    return false;
  const auto vectors = static_cast<double>(DivideUp(columns, target.lanes));
  const auto depth = static_cast<double>(product.depth.value() * stage.taps());
  const double plain = depth * vectors / 2;
  const double balancing = 3 * depth / target.lanes + 20 + 1.5 * vectors;
  return plain * (target.registers >= 32 ? kPairedTime : kPairedTimeWithFewRegisters) + balancing <
         0.92 * plain;
}

// One group's weights.
struct Filters {
  const float* row(int64_t k) const { return first + k * stride; }

  const float* first;
  int64_t stride;
  int64_t depth;
  int64_t columns;
};

float Reciprocal(float x) { return std::isnormal(x) ? 1 / x : 0; }

// Writes the group's channel scales, and its weights as Product::paired describes them. Returns
// whether they are finite and dense enough.
bool BalanceFilters(const Filters& w, float* channels, float* out, int64_t out_stride) {
  std::vector<float> scales(w.columns);
  for (int64_t k = 0; k < w.depth; ++k) {
    std::transform(scales.begin(), scales.end(), w.row(k), scales.begin(),
                   [](float sum, float x) { return sum + std::abs(x); });
  }
  if (!std::ranges::all_of(scales, [](float sum) { return std::isfinite(sum); })) return false;
  std::ranges::transform(scales, scales.begin(), Reciprocal);

  // Filters have been made alike, so each has the same say in how much a channel matters.
  const int64_t pairs = w.depth / 3;
  std::vector<float> sizes(w.columns);
  std::vector<float> squares(w.columns);
  for (int64_t k = 0; k < w.depth; ++k) {
    float* row = out + out_stride * (k < 2 * pairs   ? k / 2 * 3 + k % 2
                                     : k < 3 * pairs ? (k - 2 * pairs) * 3 + 2
                                                     : k);
    std::transform(scales.begin(), scales.end(), w.row(k), row, std::multiplies());
    channels[k] = std::transform_reduce(row, row + w.columns, 0.0F, std::plus(),
                                        [](float x) { return std::abs(x); }) /
                  static_cast<float>(w.columns);
    const float scale = Reciprocal(channels[k]);
    for (int64_t n = 0; n < w.columns; ++n) {
      row[n] *= scale;
      sizes[n] += std::abs(row[n]);
      squares[n] += row[n] * row[n];
    }
  }

  float* products = out + out_stride * w.depth;
  float* lengths = products + out_stride;
  float density = 0;
  float filters = 0;
  for (int64_t n = 0; n < w.columns; ++n) {
    const float length = std::sqrt(squares[n]);
    lengths[n] = scales[n] > 0 ? length / scales[n] : 0;
    scales[n] = Reciprocal(length);
    density += sizes[n] * scales[n] * sizes[n] * scales[n] / static_cast<float>(w.depth);
    filters += length > 0 ? 1 : 0;
  }
  std::vector<double> sums(w.columns);
  for (int64_t k = 0; k < w.depth; ++k) {
    float* row = out + out_stride * k;
    std::transform(row, row + w.columns, scales.begin(), row, std::multiplies());
    if (k >= 3 * pairs || k % 3 != 1) continue;
    for (int64_t n = 0; n < w.columns; ++n) sums[n] -= double{row[n]} * row[n - out_stride];
  }
  std::ranges::copy(sums, products);
  return density >= kMinDensity * filters;
}

}  // namespace

std::optional<Stage> PairProduct(Stage& stage, StageGraph& graph, const Target& target) {
  auto* product = std::get_if<Product>(&stage.anchor);
  if (product == nullptr || !IsFasterPaired(stage, *product, target)) return std::nullopt;
  View& weights = stage.views[product->weights];
  View& input = stage.views[product->input];
  const int64_t groups = product->groups;
  const int64_t depth = product->depth.value() * stage.taps();
  const int64_t columns = stage.columns().value();
  // The point's two statistics follow its elements, and each point starts a cache line.
  const int64_t pitch = RoundUp(depth + 2, 16);

  const Tensor channels = Tensor::Zeros(DataType::kFloat32, {groups, pitch});
  const Tensor balanced = Tensor::Empty(DataType::kFloat32, {depth + 2, columns});
  const float* original =
      graph.buffers[weights.buffer].constant.data<float>() + weights.offset.value();
  std::atomic<bool> suitable = true;
  ParallelFor(groups, [&](int64_t group, int /*slot*/) {
    const DenormalScope flush(true);
    const int64_t first = group * (columns / groups);
    const Filters filters{original + first, product->weights_step.value(), depth, columns / groups};
    if (!BalanceFilters(filters, channels.data<float>() + group * pitch,
                        balanced.data<float>() + first, columns)) {
      suitable = false;
    }
  });
  if (!suitable) return std::nullopt;

  Stage balance{
      .domain = stage.domain, .window = stage.window, .name = "balance", .sources = stage.sources};
  balance.domain.back() = pitch;
  Shape strides = RowMajorStrides(balance.domain);
  strides.back() = 0;  // The groups take turns.
  View points =
      StridedView(graph.AddBuffer(DataType::kFloat32, pir::Product(balance.domain)), strides);
  balance.domain.back() = groups;
  View scales = StridedView(graph.AddConstant(channels), Shape(strides.size(), 0));
  points.reach = scales.reach = pitch - 1;
  scales.strides.back() = pitch;
  input.strides.back() = product->depth;
  input.reach = product->depth - 1;
  balance.views = {points, input, scales};
  balance.anchor = Balance{.input = 1, .scales = 2, .depth = product->depth.value()};

  input = points;
  weights.buffer = graph.AddConstant(balanced);
  weights.offset = 0;
  stage.window.reset();
  *product = {product->input, product->weights, depth, 1, columns, groups, 0, true, true};
  return balance;
}

}  // namespace pir::cinn
