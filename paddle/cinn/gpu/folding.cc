#include "paddle/cinn/gpu/folding.h"

#include <algorithm>
#include <cfloat>
#include <utility>

namespace pir::cinn {
namespace {

using Kind = Node::Kind;
using enum DataType;

// Appends to a stage's expression. A node of -1 is a condition that always holds.
class Writer {
 public:
  explicit Writer(Stage& stage) : stage_(stage) {}

  int Add(Node node) const {
    stage_.nodes.push_back(std::move(node));
    return static_cast<int>(stage_.nodes.size()) - 1;
  }

  int Map(ScalarOp fn, DataType dtype, std::vector<int> operands) const {
    return Add({.kind = Kind::kMap, .dtype = dtype, .operands = std::move(operands), .fn = fn});
  }

  int Literal(double value) const {
    return Add({.kind = Kind::kLiteral, .dtype = kFloat32, .literal = value});
  }

  int Load(int view, int condition = -1) const {
    return Add({.kind = Kind::kLoad,
                .dtype = kFloat32,
                .operands = condition < 0 ? std::vector<int>() : std::vector{condition},
                .view = view});
  }

  // `condition`, and that the position with these strides lies in the middle one of three
  // stretches.
  int AndInside(int condition, Shape strides, const Dim& before, const Dim& extent,
                const Dim& after) const {
    if (before.bounds().max <= 0 && after.bounds().max <= 0) return condition;
    stage_.views.push_back(StridedView(-1, std::move(strides)));
    const int position = Add({.kind = Kind::kIndex,
                              .dtype = kInt32,
                              .view = static_cast<int>(stage_.views.size()) - 1,
                              .number = -before});
    const auto also = [&](ScalarOp fn, int a, int b) {
      const int test = Map(fn, kBool, {a, b});
      condition = condition < 0 ? test : Map(ScalarOp::kAnd, kBool, {condition, test});
    };
    if (before.bounds().max > 0) also(ScalarOp::kLessEqual, Number(0), position);
    if (after.bounds().max > 0) also(ScalarOp::kLess, position, Number(extent));
    return condition;
  }

  // Appends another expression, in which `anchor` takes the place of the anchor's node.
  void Append(std::vector<Node> nodes, const Node& anchor) const {
    const int shift = static_cast<int>(stage_.nodes.size());
    for (Node& node : nodes) {
      for (int& operand : node.operands) operand += shift;
      Add(node.kind == Kind::kAnchor ? anchor : node);
    }
  }

 private:
  int Number(const Dim& value) const {
    return Add({.kind = Kind::kIndex, .dtype = kInt32, .number = value});
  }

  Stage& stage_;
};

// The views of a product's or a stencil's operands, or -1.
std::pair<int, int> OperandsOf(const Stage& stage) {
  if (const auto* product = std::get_if<Product>(&stage.anchor))
    return {product->input, product->weights};
  if (const auto* stencil = std::get_if<Stencil>(&stage.anchor))
    return {stencil->input, stencil->weights};
  return {-1, -1};
}

double LowestOf(DataType dtype) {
  return dtype == kFloat16 ? -0x1.ffcp15 : dtype == kBFloat16 ? -0x1.fep127 : -FLT_MAX;
}

// Over [batch, y, x, column] and then [tap y, tap x, depth].
void FoldWindow(Stage& stage, View& input, View* weights) {
  const Window& window = stage.window.value();
  const Shape s = input.strides;
  input.offset = input.offset - window.pads[0] * s[1] - window.pads[1] * s[2];
  input.strides = {s[0], s[1] * window.strides[0],   s[2] * window.strides[1],
                   s[3], s[1] * window.dilations[0], s[2] * window.dilations[1],
                   0};
  stage.folded = {window.taps[0], window.taps[1], 1};
  if (const auto* product = std::get_if<Product>(&stage.anchor)) {
    stage.folded[2] = product->depth;
    input.strides[6] = s[3];
    input.strides[3] = product->groups > 1 ? product->depth * s[3] : 0;
    if (product->groups > 1) input.divisors[3] = stage.columns().value() / product->groups;
  }
  if (weights == nullptr) return;
  const Shape w = weights->strides;
  weights->strides = {0, 0, 0, w[3], w[0], w[1], w[2]};
}

void FoldDepth(Stage& stage, View& input, View& weights) {
  stage.folded = {std::get<Product>(stage.anchor).depth};
  input.strides.push_back(std::exchange(input.strides.back(), 0));
  weights.strides.push_back(std::exchange(weights.strides[stage.domain.size() - 2], 0));
}

}  // namespace

Shape InputShape(const Stage& stage) {
  Shape shape = stage.domain;
  if (const auto* product = std::get_if<Product>(&stage.anchor))
    shape.back() = product->depth * product->groups;
  if (stage.window) std::ranges::copy(stage.window->image, shape.begin() + 1);
  return shape;
}

Shape WeightsShape(const Stage& stage) {
  Shape shape = stage.domain;
  const auto* product = std::get_if<Product>(&stage.anchor);
  shape[shape.size() - 2] = product != nullptr ? product->depth : 1;
  if (stage.window) std::ranges::copy(stage.window->taps, shape.begin());
  return shape;
}

std::vector<gpu::Access> AccessesOf(const Stage& stage) {
  std::vector<gpu::Access> accesses;
  const auto add = [&](int index) -> gpu::Access& {
    const View& view = stage.views[index];
    Shape extents = stage.domain;
    for (const Dim& extent : stage.folded)
      extents.push_back(view.strides[extents.size()] == 0 ? 1 : extent);
    return accesses.emplace_back(gpu::Access{view, std::move(extents)});
  };
  add(0);
  for (const Node& node : stage.nodes) {
    if (node.kind == Kind::kLoad) add(node.view);
    if (node.kind != Kind::kGather) continue;
    gpu::Access& table = add(node.view);
    table.extents.push_back(node.number);
    table.view.strides.push_back(node.step);
    table.view.divisors.push_back(1);
  }
  const auto [input, weights] = OperandsOf(stage);
  if (input >= 0) add(input).extents = InputShape(stage);
  if (weights >= 0) add(weights).extents = WeightsShape(stage);
  return accesses;
}

Stage AsReduction(Stage stage) {
  const auto [input, weights] = OperandsOf(stage);
  if (input < 0) return stage;
  if (stage.window) {
    FoldWindow(stage, stage.views[input], weights >= 0 ? &stage.views[weights] : nullptr);
  } else {
    FoldDepth(stage, stage.views[input], stage.views[weights]);
  }
  const size_t rank = stage.domain.size() + stage.folded.size();
  for (View& view : stage.views) {
    view.strides.resize(rank, 0);
    view.divisors.resize(rank, 1);
  }

  std::vector<Node> epilogue = std::exchange(stage.nodes, {});
  const Writer write(stage);
  int inside = -1;
  for (int axis = 0; stage.window && axis < 2; ++axis) {
    const Window& window = *stage.window;
    Shape strides(rank, 0);
    strides[1 + axis] = window.strides[axis];
    strides[4 + axis] = window.dilations[axis];
    inside = write.AndInside(inside, std::move(strides), window.pads[axis], window.image[axis],
                             window.pads[axis + 2]);
  }
  int term = write.Load(input, inside);
  if (weights >= 0) term = write.Map(ScalarOp::kMul, kFloat32, {term, write.Load(weights)});
  const auto* stencil = std::get_if<Stencil>(&stage.anchor);
  const ScalarOp fn = stencil != nullptr ? stencil->fn : ScalarOp::kAdd;
  const DataType dtype = std::ranges::find(epilogue, Kind::kAnchor, &Node::kind)->dtype;
  Node result{Kind::kAnchor, dtype};
  if (fn == ScalarOp::kMax) {  // A pooling starts from the lowest finite value.
    const int lowest = write.Literal(LowestOf(dtype));
    if (inside >= 0) term = write.Map(ScalarOp::kSelect, kFloat32, {inside, term, lowest});
    result = {
        .kind = Kind::kMap, .dtype = kFloat32, .operands = {write.Add(result), lowest}, .fn = fn};
  }
  write.Append(std::move(epilogue), result);
  stage.anchor = Reduction{fn, term};
  stage.window.reset();
  return stage;
}

Stage EpilogueOf(Stage stage, const View& sums) {
  const auto [input, weights] = OperandsOf(stage);
  stage.views[input] = sums;
  stage.views[weights] = StridedView(-1, Shape(stage.domain.size(), 0));
  Writer(stage).Append(std::exchange(stage.nodes, {}),
                       {.kind = Kind::kLoad, .dtype = kFloat32, .view = input});
  stage.anchor = std::monostate();
  stage.window.reset();
  stage.name = "epilogue";
  return stage;
}

Stage PaddedCopy(View from, const Shape& shape, const Shape& before, const Shape& after,
                 const View& to) {
  Stage stage;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    stage.domain.push_back(before[axis] + shape[axis] + after[axis]);
    from.offset = from.offset - before[axis] * from.strides[axis];
  }
  stage.views = {to, std::move(from)};
  const Writer write(stage);
  int inside = -1;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    Shape strides(shape.size(), 0);
    strides[axis] = 1;
    inside = write.AndInside(inside, std::move(strides), before[axis], shape[axis], after[axis]);
  }
  write.Load(1, inside);
  stage.name = "copy";
  return stage;
}

View DenseView(int buffer, const Shape& shape) {
  Shape strides = RowMajorStrides(shape);
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == 1) strides[axis] = 0;
  }
  return StridedView(buffer, std::move(strides));
}

}  // namespace pir::cinn
