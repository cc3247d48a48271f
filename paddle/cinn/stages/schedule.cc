#include "paddle/cinn/stages/schedule.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <unordered_map>

#include "paddle/cinn/stages/arithmetic.h"
#include "paddle/cinn/stages/axes.h"
#include "paddle/cinn/stages/kernel_arguments.h"
#include "paddle/cinn/stages/order.h"
#include "paddle/cinn/stages/tiling.h"

namespace pir::cinn {
namespace {

Dim PatchReach(const Shape& steps, size_t rows, size_t columns) {
  return steps[0] * static_cast<int64_t>(rows - 1) + steps[1] * static_cast<int64_t>(columns - 1);
}

// The anchor's views arrive over its operands' own axes. This puts them over the domain, and moves
// the axes that the anchor loops over by itself into steps and reaches.
struct OperandFitter {
  void operator()(std::monostate /*none*/) const {}

  void operator()(const Reduction& /*reduction*/) const {}

  void operator()(const Balance& /*balance*/) const {}

  void operator()(Product& product) const {
    View& input = stage.views[product.input];
    View& weights = stage.views[product.weights];
    product.input_step = std::exchange(input.strides.back(), 0);
    product.group_step = product.groups > 1 ? product.depth * product.input_step : 0;
    input.reach = (product.depth * product.groups - 1) * product.input_step;
    if (stage.window) {
      FitFilter(weights, product.depth);
      product.weights_step = stage.columns();
      FitWindow(input);
    } else {
      product.weights_step = std::exchange(weights.strides[weights.strides.size() - 2], 0);
      weights.reach = (product.depth - 1) * product.weights_step;
    }
    const auto outer = std::span(weights.strides).first(weights.strides.size() - 1);
    product.packed = graph.buffers[weights.buffer].constant && weights.offset.is_constant() &&
                     IsStatic({{product.depth, product.weights_step, stage.columns()}}) &&
                     std::ranges::all_of(outer, [](const Dim& stride) { return stride == 0; });
  }

  void operator()(const Stencil& stencil) const {
    stage.views[stencil.input].windowed = true;
    if (stencil.weights >= 0) FitFilter(stage.views[stencil.weights], 1);
  }

  void operator()(Transform& transform) const {
    View& input = stage.views[transform.input];
    input.windowed = stage.window.has_value();
    if (!input.windowed) {
      input.reach = PatchReach(transform.input_steps, transform.vertical[0].size(),
                               transform.horizontal[0].size());
    }
    stage.views[0].reach =
        PatchReach(transform.output_steps, transform.vertical.size(), transform.horizontal.size());
  }

  void FitFilter(View& filter, const Dim& depth) const {
    filter.strides = {0, 0, 0, 1};
    filter.reach = (depth * stage.taps() - 1) * stage.columns();
  }

  // One tap without padding is only a stride, and then rows can be joined.
  void FitWindow(View& input) const {
    const Window& window = stage.window.value();
    input.windowed = stage.taps() > 1 || window.pads != Shape(4, 0);
    if (input.windowed) return;
    for (const int axis : {1, 2}) input.strides[axis] *= window.strides[axis - 1];
    stage.window.reset();
  }

  Stage& stage;
  const StageGraph& graph;
};

// Packed weights, each kept once however many layers share it.
class PackedWeights {
 public:
  int Add(const Tensor& packed, StageGraph& graph) {
    // Weights that differ do so at once, so a sample tells nearly all apart.
    const std::string_view bytes(packed.data<char>(), packed.bytes());
    std::vector<int>& alike =
        buffers_[{bytes.size(), std::hash<std::string_view>()(bytes.substr(0, 1024))}];
    const auto same = std::ranges::find_if(alike, [&](int buffer) {
      return std::memcmp(graph.buffers[buffer].constant.data(), bytes.data(), bytes.size()) == 0;
    });
    return same != alike.end() ? *same : alike.emplace_back(graph.AddConstant(packed));
  }

 private:
  std::map<std::pair<size_t, size_t>, std::vector<int>> buffers_;
};

// Replaces constant weights with packed ones. Returns their size in bytes.
int64_t Pack(Stage& stage, StageGraph& graph, const Target& target, PackedWeights& all) {
  const auto* product = std::get_if<Product>(&stage.anchor);
  const auto* stencil = std::get_if<Stencil>(&stage.anchor);
  const int index = product != nullptr && product->packed ? product->weights
                    : stencil != nullptr                  ? stencil->weights
                                                          : -1;
  if (index < 0) return 0;
  View& view = stage.views[index];
  const float* weights = graph.buffers[view.buffer].constant.data<float>() + view.offset.value();
  const Tensor packed =
      product != nullptr
          ? PackWeights(stage, target, weights,
                        stage.taps() * product->depth.value() / product->arithmetic.per_word(),
                        product->weights_step.value())
          : PackWeights(stage, target, weights, stage.taps(), stage.columns().value());
  view = StridedView(all.Add(packed, graph), Shape(view.strides.size(), 0));
  view.reach = packed.numel() - 1;
  return static_cast<int64_t>(packed.bytes());
}

void Estimate(const Stage& stage, const Target& target, CompiledStage& compiled) {
  const Dim folded = pir::Product(stage.folded);
  const auto work = static_cast<int64_t>(1 + stage.nodes.size() / 2);
  const Dim vectors = CeilDiv(stage.columns(), target.lanes);
  Dim multiplies = 0;  // For each column.
  compiled.cycles_per_point =
      vectors * work * (stage.folds_lanes ? CeilDiv(folded, target.lanes) + 2 : folded);
  if (const auto* product = std::get_if<Product>(&stage.anchor)) {
    multiplies = product->depth * stage.taps();
    compiled.cycles_per_point +=
        FloorDiv(compiled.panels * stage.tile.vectors * multiplies,
                 (product->arithmetic.paired ? 3 : 2) * product->arithmetic.per_word() *
                     stage.tile.depth_lanes);
  } else if (const auto* balance = std::get_if<Balance>(&stage.anchor)) {
    compiled.cycles_per_point =
        stage.columns() * (3 * balance->depth * stage.taps() / target.lanes + 20);
  } else if (std::holds_alternative<Stencil>(stage.anchor)) {
    multiplies = stage.taps();
    compiled.cycles_per_point += vectors * (stage.taps() * 2 / 3);
  } else if (const auto* transform = std::get_if<Transform>(&stage.anchor)) {
    compiled.cycles_per_point =
        vectors * 3 * std::ssize(transform->vertical[0]) * std::ssize(transform->horizontal[0]);
  }
  compiled.flops_per_point = 2 * multiplies * stage.columns();
}

// The views that the scheduler needs: those with a buffer, and with folded axes as reach.
std::vector<View> RunTimeViews(const Stage& stage) {
  std::vector<View> views = stage.views;
  const size_t rank = stage.domain.size();
  for (size_t i = 0; i < views.size(); ++i) {
    View& view = views[i];
    for (size_t k = 0; k < stage.folded.size(); ++k) {
      const Dim last =
          FloorDiv(stage.folded[k] - 1, view.divisors[rank + k]) * view.strides[rank + k];
      const bool backwards = view.strides[rank + k].bounds().max < 0;
      (backwards ? view.reach_back : view.reach) += last;
    }
    for (const Node& node : stage.nodes) {
      if (node.kind == Node::Kind::kGather && node.view == i)
        view.reach += (node.number - 1) * node.step;
    }
  }
  std::erase_if(views, [](const View& view) { return view.buffer < 0; });
  return views;
}

// Turns the sizes of a stage into arguments, and returns their values.
Shape Parameterize(Stage& kernel) {
  KernelArguments arguments;
  kernel.domain[0] = kernel.domain.size() > 2 ? Dim(0) : kernel.domain[0];  // Nothing reads it.
  arguments.Replace(kernel.domain);
  arguments.Replace(kernel.folded);
  int slot = 0;
  for (View& view : kernel.views) {
    if (view.buffer >= 0) view.buffer = slot++;
    arguments.Replace(view.strides);
  }
  for (Node& node : kernel.nodes) arguments.Replace(node);
  if (kernel.window) {
    arguments.Replace(kernel.window->pads);
    arguments.Replace(kernel.window->image);
  }
  if (auto* product = std::get_if<Product>(&kernel.anchor)) {
    for (Dim* dim :
         {&product->depth, &product->input_step, &product->weights_step, &product->group_step})
      arguments.Replace(*dim);
  } else if (auto* transform = std::get_if<Transform>(&kernel.anchor)) {
    arguments.Replace(transform->input_steps);
    arguments.Replace(transform->output_steps);
  }
  return arguments.values();
}

// Schedules a stage whose axes have been chosen.
void Append(Stage& stage, StageGraph& graph, const Target& target, PackedWeights& packed,
            ScheduledGroup& group) {
  Stage kernel = stage;
  JoinPointAxes(kernel);
  stage.tile = kernel.tile = ChooseTile(kernel, target);

  CompiledStage& compiled = group.program.stages.emplace_back();
  compiled.weight_bytes = Pack(stage, graph, target, packed);
  const auto* product = std::get_if<Product>(&stage.anchor);
  compiled.domain = stage.domain;
  compiled.views = RunTimeViews(stage);
  compiled.window = stage.window;
  compiled.panels = PanelsPerGroup(stage) * (product != nullptr ? product->groups : 1);
  compiled.prepares_next = std::holds_alternative<Balance>(stage.anchor);
  compiled.tile_points = stage.tile.points;
  compiled.name = !stage.name.empty() ? stage.name : stage.nodes.size() == 1 ? "copy" : "map";
  compiled.sources = stage.sources;
  Estimate(stage, target, compiled);
  compiled.arguments = Parameterize(kernel);
  group.kernels.push_back(std::move(kernel));
}

// Counts the views of each buffer, and frees a constant when it loses its last.
class BufferUses {
 public:
  explicit BufferUses(StageGraph& graph) : graph_(graph) {
    for (const StageResult& result : graph.results) ++uses_[result.buffer];
    for (const Stage& stage : graph.stages) Add(stage.views);
  }

  void Add(const std::vector<View>& views) {
    for (const View& view : views) ++uses_[view.buffer];
  }

  // `views` is brought up to date.
  void Update(std::vector<View>& views, const Stage& stage) {
    Add(stage.views);
    for (const View& view : std::exchange(views, stage.views)) {
      if (--uses_[view.buffer] == 0) graph_.buffers[view.buffer] = {DataType::kFloat32, 0};
    }
  }

 private:
  StageGraph& graph_;
  std::unordered_map<int, int> uses_;
};

}  // namespace

ScheduledGroup Schedule(StageGraph graph, const Target& target, Arena& weights, bool allow_16_bit) {
  ScheduledGroup group;
  OrderStages(graph);
  BufferUses uses(graph);
  PackedWeights packed;
  for (Stage& stage : graph.stages) {
    std::vector<View> views = stage.views;
    std::visit(OperandFitter{stage, graph}, stage.anchor);
    std::optional<Stage> balance = ChooseArithmetic(stage, graph, target, allow_16_bit);
    if (balance) uses.Add(balance->views);
    uses.Update(views, stage);
    const ArenaScope packing(&weights);
    // The two must have the same rows, and a window dictates its own.
    if (!balance || !balance->window) ChooseAxes(stage, target);
    if (balance) {
      ChooseAxes(*balance, target);
      Append(*balance, graph, target, packed, group);
    }
    Append(stage, graph, target, packed, group);
    uses.Update(views, stage);
  }
  group.program.buffers = std::move(graph.buffers);
  group.program.results = std::move(graph.results);
  return group;
}

}  // namespace pir::cinn
