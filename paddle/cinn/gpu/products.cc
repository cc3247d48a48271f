#include "paddle/cinn/gpu/products.h"

#include <algorithm>

#include "paddle/cinn/gpu/folding.h"
#include "paddle/cinn/stages/axes.h"
#include "paddle/dialect/nd/nd.h"
#include "paddle/dialect/op/tracer.h"
#include "paddle/transforms/size_hints.h"

namespace pir::cinn {
namespace {

using Kind = Node::Kind;

// A product that is narrower or shallower is bound by memory, and would leave a library's tiles
// nearly empty.
constexpr int64_t kLeastWidth = 8;
// The fewest channels that cuDNN gives to tensor cores.
constexpr int64_t kLeastChannels = 4;

const Product& ProductOf(const Stage& stage) { return std::get<Product>(stage.anchor); }

bool IsMatmul(const Stage& stage) {
  const std::optional<Window>& w = stage.window;
  return !w || (stage.taps() == 1 && w->strides == Ints{1, 1} && w->pads == Shape(4, 0) &&
                ProductOf(stage).groups == 1);
}

// For elements of 16 bits or more.
bool IsAligned(const View& view) { return Mod(view.offset, gpu::kVectorBytes / 2) == 0; }

bool IsDense(const View& view, const Shape& shape) {
  return view.strides == DenseView(view.buffer, shape).strides && IsAligned(view);
}

// Whether the elements of a matrix are adjacent one way, and a positive step apart the other.
bool IsMatrix(const Dim& rows, const Dim& row_step, const Dim& columns, const Dim& column_step) {
  const auto lies_along = [](const Dim& length, const Dim& step, const Dim& lines, const Dim& gap) {
    return (length == 1 || step == 1) && (lines == 1 || gap == length || gap.bounds().min > 0);
  };
  return lies_along(columns, column_step, rows, row_step) ||
         lies_along(rows, row_step, columns, column_step);
}

// Joins the first `count` axes as far as the views allow, and returns the new domain.
Shape JoinLeading(const Shape& domain, size_t count, std::initializer_list<View*> views) {
  Stage leading{.domain = {domain.begin(), domain.begin() + count}};
  for (const View* view : views)
    leading.views.push_back(
        StridedView(-1, {view->strides.begin(), view->strides.begin() + count}));
  JoinAllAxes(leading);
  const auto replace = [&](Shape all, Shape first, const Dim& unit) {
    if (first.empty()) first.push_back(unit);
    first.insert(first.end(), all.begin() + count, all.end());
    return first;
  };
  for (size_t i = 0; View * view : views)
    *view = StridedView(view->buffer, replace(view->strides, leading.views[i++].strides, 0),
                        view->offset);
  return replace(domain, leading.domain, 1);
}

// Whether all the axes but the last are one matrix's rows.
bool IsOneMatrix(View view, const Shape& shape) {
  const Shape joined = JoinLeading(shape, shape.size() - 1, {&view});
  return joined.size() == 2 && IsMatrix(joined[0], view.strides[0], joined[1], view.strides[1]);
}

// Reads a stage's expression as relu(scale * anchor + bias + residual), if it is that.
class EpilogueMatcher {
 public:
  EpilogueMatcher(const Stage& stage, gpu::ProductViews& call) : stage_(stage), call_(call) {}

  bool Match() {
    const Node& root = stage_.nodes.back();
    const Node* rectified = Rectified(root);
    call_.relu = rectified != nullptr;
    return MatchTerm(call_.relu ? *rectified : root) && has_anchor_;
  }

  // Two branches that meet each bring one.
  const std::vector<View>& biases() const { return biases_; }

 private:
  // The other operand, and the literal.
  std::optional<std::pair<const Node*, double>> WithLiteral(const Node& node, ScalarOp fn) const {
    for (int side = 0; node.kind == Kind::kMap && node.fn == fn && side < 2; ++side) {
      const Node& literal = stage_.nodes[node.operands[side]];
      if (literal.kind == Kind::kLiteral)
        return std::pair(&stage_.nodes[node.operands[1 - side]], literal.literal.ToDouble());
    }
    return std::nullopt;
  }

  // The x of max(x, 0), or of `0 < x ? x : 0`.
  const Node* Rectified(const Node& node) const {
    if (const auto bound = WithLiteral(node, ScalarOp::kMax))
      return bound->second == 0 ? bound->first : nullptr;
    if (node.kind != Kind::kMap || node.fn != ScalarOp::kSelect) return nullptr;
    const auto is_zero = [&](int index) {
      return stage_.nodes[index].kind == Kind::kLiteral &&
             stage_.nodes[index].literal.ToDouble() == 0;
    };
    const Node& test = stage_.nodes[node.operands[0]];
    const bool is_relu = test.kind == Kind::kMap && test.fn == ScalarOp::kLess &&
                         is_zero(test.operands[0]) && test.operands[1] == node.operands[1] &&
                         is_zero(node.operands[2]);
    return is_relu ? &stage_.nodes[node.operands[1]] : nullptr;
  }

  bool MatchTerm(const Node& node) {
    if (node.kind == Kind::kMap && node.fn == ScalarOp::kAdd)
      return MatchTerm(stage_.nodes[node.operands[0]]) && MatchTerm(stage_.nodes[node.operands[1]]);
    if (node.kind == Kind::kLoad) return MatchLoad(stage_.views[node.view]);
    const auto scaled = WithLiteral(node, ScalarOp::kMul);
    // Given a factor of zero, a library would not read the operands, and so lose their NaNs.
    if (scaled && (call_.scale = static_cast<float>(scaled->second)) == 0) return false;
    return (scaled ? *scaled->first : node).kind == Kind::kAnchor &&
           !std::exchange(has_anchor_, true);
  }

  bool MatchLoad(const View& view) {
    if (view.divisors != Ints(view.divisors.size(), 1) || !IsAligned(view)) return false;
    Shape by_column(view.strides.size(), 0);
    by_column.back() = 1;
    if (view.strides == by_column) {
      biases_.push_back(view);
      return biases_.size() <= kMaxBiases;
    }
    return view.strides == stage_.views[0].strides &&
           std::exchange(call_.residual, view).buffer < 0;
  }

  static constexpr size_t kMaxBiases = 4;

  const Stage& stage_;
  gpu::ProductViews& call_;
  bool has_anchor_ = false;
  std::vector<View> biases_;
};

// The pads of a convolution that has the same on both sides, or might as well have.
std::optional<Ints> EvenPads(const Stage& stage) {
  const Window& window = stage.window.value();
  Ints pads;
  for (const int axis : {0, 1}) {
    const Dim& pad = window.pads[axis];
    if (!pad.is_constant() || pad.value() < 0) return std::nullopt;
    const Dim outputs =
        FloorDiv(window.image[axis] + pad * 2 - window.reach(axis), window.strides[axis]) + 1;
    if (pad != window.pads[axis + 2] && outputs != stage.domain[axis + 1]) return std::nullopt;
    pads.push_back(pad.value());
  }
  return pads;
}

}  // namespace

bool SuitsLibrary(const Stage& stage, const StageGraph& graph) {
  const auto* product = std::get_if<Product>(&stage.anchor);
  if (product == nullptr || stage.columns().bounds().max < kLeastWidth ||
      (product->depth * stage.taps()).bounds().max < kLeastWidth)
    return false;
  const Tensor& filter = graph.buffers[stage.views[product->weights].buffer].constant;
  return IsMatmul(stage) || (filter && pir::Product(WeightsShape(stage)) == filter.numel());
}

Shape MultipliesOf(const Stage& stage) {
  const auto* product = std::get_if<Product>(&stage.anchor);
  if (product == nullptr && !stage.window) return {};
  Shape factors = stage.domain;
  factors.push_back((product != nullptr ? product->depth : 1) * stage.taps());
  return factors;
}

std::vector<Work> WorkPlanner::Plan(double most_generated) {
  for (Stage stage : graph_.stages) {
    if (pir::Product(stage.domain) == 0) continue;
    const auto anchor = std::ranges::find(stage.nodes, Kind::kAnchor, &Node::kind);
    precision_ = anchor != stage.nodes.end() && IsHalf(anchor->dtype) ? anchor->dtype : asked_;
    if (SuitsLibrary(stage, graph_) && TypicalSize(MultipliesOf(stage)) > most_generated) {
      IsMatmul(stage) ? AddMatmul(stage) : AddConvolution(stage);
      continue;
    }
    if (const auto* product = std::get_if<Product>(&stage.anchor)) {
      View& weights = stage.views[product->weights];
      if (graph_.buffers[weights.buffer].constant) weights = Narrowed(weights);
    }
    AddStage(AsReduction(stage), stage);
    work_.back().launch.multiplies = MultipliesOf(stage);
  }
  return std::exchange(work_, {});
}

void WorkPlanner::AddStage(Stage stage, const Stage& source) {
  const std::string name = !stage.name.empty()       ? stage.name
                           : stage.nodes.size() == 1 ? "copy"
                                                     : "map";
  work_.push_back({{.name = name, .sources = source.sources}, std::move(stage)});
}

template <typename Call>
void WorkPlanner::AddCall(const Stage& stage, const char* library, Call call,
                          std::optional<Stage> rest) {
  gpu::Launch launch{.name = StrCat(library, " ", stage.name),
                     .sources = stage.sources,
                     .multiplies = MultipliesOf(stage)};
  for (const View* view : {&call.x, &call.weights, &call.out, &call.bias, &call.residual}) {
    if (view->buffer >= 0 && std::ranges::count(launch.buffers, view->buffer) == 0)
      launch.buffers.push_back(view->buffer);
  }
  launch.call = std::move(call);
  work_.push_back({std::move(launch)});
  if (rest) AddStage(*std::move(rest), stage);
}

// Where all the rows share their weights, they are made one matrix, and only then is anything
// added.
void WorkPlanner::AddMatmul(const Stage& stage) {
  const size_t row = stage.domain.size() - 2;
  const size_t column = row + 1;
  const auto is_batch_of_matrices = [&](const View& view, const Shape& shape) {
    return IsMatrix(shape[row], view.strides[row], shape[column], view.strides[column]) &&
           std::ranges::all_of(view.strides, [](const Dim& s) { return s.bounds().min >= 0; });
  };
  const View& weights = stage.views[ProductOf(stage).weights];
  const bool is_shared = std::ranges::count(std::span(weights.strides).first(row), Dim(0)) == row;
  const auto suits = [&](const View& view, const Shape& shape) {
    return is_shared ? IsOneMatrix(view, shape) : is_batch_of_matrices(view, shape);
  };
  const auto factor = [&](const View& view, Shape shape, bool is_usable) {
    if (is_usable && CanNarrow(view)) return Narrowed(view);
    for (size_t axis = 0; axis < row; ++axis) {
      if (view.strides[axis] == 0 && (!is_shared || &view == &weights)) shape[axis] = 1;
    }
    return Copied(stage, view, shape, Shape(shape.size(), 0), Shape(shape.size(), 0));
  };

  gpu::MatmulCall call;
  const View& x = stage.views[ProductOf(stage).input];
  call.x = factor(x, InputShape(stage), suits(x, InputShape(stage)));
  call.weights =
      factor(weights, WeightsShape(stage), is_batch_of_matrices(weights, WeightsShape(stage)));
  std::optional<Stage> rest = SetResult(
      stage, is_shared,
      [&](const View& out) { return out.strides.back() == 1 && suits(out, stage.domain); }, call);
  call.depth = ProductOf(stage).depth;
  call.x_step = std::exchange(call.x.strides[column], 0);
  call.weights_step = std::exchange(call.weights.strides[row], 0);
  call.domain =
      JoinLeading(stage.domain, is_shared ? column : row, {&call.x, &call.weights, &call.out});
  AddCall(stage, "cuBLAS", std::move(call), std::move(rest));
}

void WorkPlanner::AddConvolution(const Stage& stage) {
  const Window& window = stage.window.value();
  const Product& product = ProductOf(stage);
  const View& x = stage.views[product.input];
  const std::optional<Ints> pads = EvenPads(stage);
  gpu::ConvolutionCall call;
  call.image = InputShape(stage);
  call.pads = pads.value_or(Ints{0, 0});
  int64_t depth = product.depth.value();
  if (pads && IsDense(x, call.image) && CanNarrow(x)) {
    call.x = Narrowed(x);
  } else {
    if (IsHalf(precision_) && product.groups == 1) depth = std::max(depth, kLeastChannels);
    const Shape p = pads ? Shape(4, 0) : window.pads;
    const Shape before = {0, p[0], p[1], 0};
    const Shape after = {0, p[2], p[3], depth - product.depth};
    call.x = Copied(stage, x, call.image, before, after);
    for (int axis = 1; axis < 4; ++axis) call.image[axis] += before[axis] + after[axis];
  }
  call.weights = Filter(stage, depth);
  call.filter = graph_.buffers[call.weights.buffer].constant.shape();
  call.domain = stage.domain;
  call.strides = window.strides;
  call.dilations = window.dilations;
  std::optional<Stage> rest = SetResult(
      stage, /*adds=*/true, [&](const View& out) { return IsDense(out, stage.domain); }, call);
  if (call.bias.buffer < 0 && (call.relu || call.residual.buffer >= 0))
    call.bias.buffer = graph_.AddConstant(Tensor::Zeros(precision_, {stage.columns().value()}));
  AddCall(stage, "cuDNN", std::move(call), std::move(rest));
}

std::optional<Stage> WorkPlanner::SetResult(const Stage& stage, bool adds,
                                            FunctionRef<bool(const View&)> suits,
                                            gpu::ProductViews& call) {
  gpu::ProductViews fused{.x = call.x, .weights = call.weights, .out = stage.views[0]};
  EpilogueMatcher matcher(stage, fused);
  if (matcher.Match() && suits(fused.out) &&
      SumBiases(matcher.biases(), stage.columns(), fused.bias)) {
    std::vector<View*> views = {&fused.out, &fused.bias, &fused.residual};
    std::erase_if(views, [](const View* view) { return view->buffer < 0; });
    if ((adds || (views.size() == 1 && !fused.relu)) &&
        std::ranges::all_of(views, [&](const View* view) { return CanNarrow(*view); })) {
      for (View* view : views) *view = Narrowed(*view);
      call = std::move(fused);
      return std::nullopt;
    }
  }
  call.out = DenseView(graph_.AddBuffer(precision_, pir::Product(stage.domain)), stage.domain);
  return EpilogueOf(stage, call.out);
}

bool WorkPlanner::SumBiases(std::span<const View> biases, const Dim& columns, View& sum) {
  if (biases.size() == 1) sum = biases[0];
  if (biases.size() <= 1) return true;
  const Tracer fold;
  Var total;
  for (const View& bias : biases) {
    const Tensor& constant = graph_.buffers[bias.buffer].constant;
    if (!constant || columns != constant.numel()) return false;
    const Var term(constant.Reshaped({constant.numel()}));
    total = total ? total + term : term;
  }
  sum = {graph_.AddConstant(total.tensor())};
  return true;
}

// The types of a group's operands and results are fixed.
bool WorkPlanner::CanNarrow(const View& view) const {
  const StageBuffer& buffer = graph_.buffers[view.buffer];
  if (buffer.dtype == precision_ || buffer.constant) return true;
  return buffer.dtype == DataType::kFloat32 && precision_ == asked_ && buffer.input < 0 &&
         std::ranges::count(graph_.results, view.buffer, &StageResult::buffer) == 0;
}

// Generated code converts as it loads and stores, so other stages need not be told.
View WorkPlanner::Narrowed(View view) {
  const Tensor constant = graph_.buffers[view.buffer].constant;
  if (!constant || constant.dtype() == precision_) {
    graph_.buffers[view.buffer].dtype = precision_;
    return view;
  }
  const auto [copy, is_new] = narrowed_.emplace(std::pair(view.buffer, precision_), 0);
  const Tracer fold;
  if (is_new) copy->second = graph_.AddConstant(nd::Cast(Var(constant), precision_).tensor());
  view.buffer = copy->second;
  return view;
}

View WorkPlanner::Copied(const Stage& source, const View& view, const Shape& shape,
                         const Shape& before, const Shape& after) {
  Shape padded;
  for (size_t axis = 0; axis < shape.size(); ++axis)
    padded.push_back(before[axis] + shape[axis] + after[axis]);
  const View copy = DenseView(graph_.AddBuffer(precision_, pir::Product(padded)), padded);
  AddStage(PaddedCopy(view, shape, before, after, copy), source);
  return copy;
}

View WorkPlanner::Filter(const Stage& stage, int64_t channels) {
  const int original = stage.views[ProductOf(stage).weights].buffer;
  const Ints shape = ToInts(WeightsShape(stage));
  const auto [copy, is_new] =
      filters_.emplace(std::pair(original, Ints{shape[3], shape[0], shape[1], channels}), 0);
  if (is_new) {
    const Tracer fold;
    const Var filter(graph_.buffers[original].constant.Reshaped(shape));
    const Var padded = nd::Pad(nd::MoveAxis(filter, 3, 0), 3, 0, channels - shape[2]);
    copy->second = graph_.AddConstant(nd::Cast(padded, precision_).tensor());
  }
  return {copy->second};
}

}  // namespace pir::cinn
