#include "paddle/cinn/stages/arithmetic.h"

#include <algorithm>
#include <cmath>

#include "paddle/cinn/stages/filters.h"
#include "paddle/runtime/tiles/cost_model.h"
#include "paddle/runtime/tiles/runs.h"
#include "paddle/transforms/size_hints.h"

namespace pir::cinn {
namespace {

// The time of a paired product over that of a plain one, measured on Zen 5.
constexpr double kPairedTime = 0.73;
// With fewer points the weights arrive too slowly to keep even the multipliers busy.
constexpr double kMinPairedPoints = 24;
// A layer that takes less than this is not worth any loss of precision.
constexpr double kMinNarrowedCycles = 2000;

// Estimates the cycles that one group of a product takes.
class Estimator {
 public:
  Estimator(const Stage& stage, const Product& product, const Target& target)
      : target_(target),
        points_(TypicalSize(std::span(stage.domain).first(stage.domain.size() - 1))),
        depth_(static_cast<double>(product.depth.value() * stage.taps())),
        columns_(stage.columns().value() / product.groups) {}

  bool CanPair() const {
    return target_.has_spare_adders && points_ >= kMinPairedPoints && columns_ > target_.lanes;
  }

  double Cycles(const Arithmetic& arithmetic) const {
    const double words = depth_ / arithmetic.per_word();
    const auto whole = static_cast<double>(DivideUp(columns_, target_.lanes));
    const double filled = static_cast<double>(columns_) / target_.lanes;
    double point = words / 2 * (arithmetic.paired ? whole * kPairedTime : filled);
    if (arithmetic.balanced) point += 3 * depth_ / target_.lanes + 20. + 1.5 * whole;
    const double fetch = 4 * words * static_cast<double>(columns_) * cost::kByteFromL3;
    return std::max(point * points_, fetch);
  }

 private:
  const Target& target_;
  double points_;
  double depth_;
  int64_t columns_;
};

Arithmetic Fastest(const Stage& stage, const Product& product, const Target& target,
                   bool allow_16_bit) {
  Arithmetic best;
  if (product.input_step != 1 || product.depth.value() < target.lanes) return best;
  const Estimator estimator(stage, product, target);
  const double plain = estimator.Cycles(best);
  double fewest = 0.92 * plain;
  const auto consider = [&](const Arithmetic& arithmetic) {
    if (estimator.Cycles(arithmetic) >= fewest) return;
    fewest = estimator.Cycles(arithmetic);
    best = arithmetic;
  };
  if (estimator.CanPair()) consider({.balanced = true, .paired = true});
  if (allow_16_bit && target.dots != Target::Dots::kNone && product.depth.value() % 2 == 0 &&
      plain * static_cast<double>(product.groups) >= kMinNarrowedCycles) {
    consider({.operands = DataType::kInt16, .balanced = true});
    if (estimator.CanPair() && target.dots == Target::Dots::kFused) {
      consider({.operands = DataType::kInt16, .balanced = true, .paired = true});
    }
  }
  return best;
}

Filters FiltersOf(const Stage& stage, const Product& product, const StageGraph& graph) {
  const View& view = stage.views[product.weights];
  return {graph.buffers[view.buffer].constant.data<float>() + view.offset.value(),
          product.weights_step.value(), product.depth.value() * stage.taps(),
          stage.columns().value(), product.groups};
}

View ConstantView(const Stage& stage, StageGraph& graph, const Tensor& constant) {
  View view = StridedView(graph.AddConstant(constant), Shape(stage.domain.size(), 0));
  view.reach = constant.numel() - 1;
  return view;
}

void Install(const PreparedFilters& filters, Stage& stage, Product& product, StageGraph& graph) {
  stage.views[product.weights] = ConstantView(stage, graph, filters.words);
  product.weights_step = stage.columns();
  if (!filters.statistics) return;
  product.statistics = static_cast<int>(stage.views.size());
  stage.views.push_back(ConstantView(stage, graph, filters.statistics));
}

// Makes the product read, in place of its input and window, the rows that the result writes.
Stage InsertBalance(Stage& stage, Product& product, StageGraph& graph, const Tensor& channels,
                    const Target& target) {
  const Arithmetic& arithmetic = product.arithmetic;
  const int64_t depth = product.depth.value();
  const int64_t length = depth * stage.taps();
  // Two words of statistics follow the elements, and each point starts a cache line. Narrow
  // elements are stored in whole vectors, so the last tap may run over.
  const int64_t per_word = arithmetic.per_word();
  const int64_t written = length - depth + RoundUp(depth, per_word == 1 ? 1 : 2 * target.lanes);
  const int64_t pitch = RoundUp(std::max(length + 2 * per_word, written), 16 * per_word);

  Stage balance{
      .domain = stage.domain, .window = stage.window, .name = "balance", .sources = stage.sources};
  balance.domain.back() = pitch;
  Shape strides = RowMajorStrides(balance.domain);
  strides.back() = 0;  // The groups take turns.
  View points =
      StridedView(graph.AddBuffer(arithmetic.operands, pir::Product(balance.domain)), strides);
  points.reach = pitch - 1;
  balance.domain.back() = product.groups;
  View scales = ConstantView(stage, graph, channels);
  scales.strides.back() = channels.dim(1);
  scales.reach = channels.dim(1) - 1;
  View input = std::exchange(stage.views[product.input], points);
  input.strides.back() = depth;
  input.reach = depth - 1;
  balance.views = {points, input, scales};
  balance.anchor = Balance{.input = 1, .scales = 2, .depth = depth, .arithmetic = arithmetic};

  stage.window.reset();
  product.depth = length;
  product.group_step = 0;
  return balance;
}

}  // namespace

std::optional<Stage> ChooseArithmetic(Stage& stage, StageGraph& graph, const Target& target,
                                      bool allow_16_bit) {
  auto* product = std::get_if<Product>(&stage.anchor);
  if (product == nullptr || !product->packed) return std::nullopt;
  const Filters filters = FiltersOf(stage, *product, graph);
  if (product->arithmetic.operands != DataType::kFloat32) {
    const int64_t parts = stage.window ? stage.window->taps[0] : 1;
    Install(NarrowFilters(filters, product->arithmetic.operands, parts), stage, *product, graph);
    return std::nullopt;
  }
  const Arithmetic arithmetic = Fastest(stage, *product, target, allow_16_bit);
  if (!arithmetic.balanced) return std::nullopt;
  const std::optional<PreparedFilters> balanced = BalanceFilters(filters, arithmetic);
  if (!balanced) return std::nullopt;
  product->arithmetic = arithmetic;
  if (arithmetic.operands != DataType::kFloat32) stage.name += " int16";
  Install(*balanced, stage, *product, graph);
  return InsertBalance(stage, *product, graph, balanced->channels, target);
}

}  // namespace pir::cinn
