#include "paddle/cinn/stages/anchors.h"

#include <algorithm>

#include "paddle/cinn/stages/axes.h"
#include "paddle/dialect/op/types.h"
#include "paddle/dialect/prim/prim_ops.h"
#include "paddle/transforms/ir_tracer.h"
#include "paddle/transforms/layer.h"

namespace pir::cinn {
namespace {

// Up to this many channels, a convolution reads an image in any layout: the model's own input, say.
constexpr int64_t kMaxScatteredChannels = 4;

// For each axis of the tensor, the stage's axis that indexes it, or -1.
std::vector<int> AxesOf(const IndexMap& map) {
  std::vector<int> axes(map.offsets.size(), -1);
  for (int i = 0; i < std::ssize(map.terms); ++i) {
    if (map.terms[i].axis >= 0) axes[map.terms[i].axis] = i;
  }
  return axes;
}

enum class Layout { kAny, kDenseColumns, kContiguous };

// A view over the operand's own axes. Schedule derives the anchor's steps from it.
int RequestOperand(Drafts& drafts, Draft& draft, Value operand, Layout layout) {
  const Shape shape = ShapeOf(operand);
  const IndexMap identity = IndexMap::Identity(shape);
  const int view = drafts.RequestView(
      draft, operand, layout == Layout::kContiguous ? identity.Flattened(shape) : identity,
      [&](const View& v) {
        const auto is_forward = [](const Dim& stride) {
          return stride == 0 || stride.bounds().max > 0;
        };
        return std::ranges::all_of(v.strides, is_forward) &&
               (layout == Layout::kAny || shape.back() == 1 || v.strides.back() == 1);
      });
  draft.anchor_views.push_back(view);
  return view;
}

std::string_view Suffix(DataType operands) {
  return operands == DataType::kFloat32 ? "" : " int8";  // Even where they are stored wider.
}

void AnchorConv(Drafts& drafts, Draft& draft, prim::ConvOp conv, const Target& target) {
  const Shape image = ShapeOf(conv.x());
  const Ints filter = ToInts(ShapeOf(conv.filter()));
  const int64_t groups = conv.groups();
  Stage& stage = draft.stage;
  stage.window = {
      {filter[0], filter[1]}, conv.strides(), conv.dilations(), conv.pads(), {image[1], image[2]}};
  const bool depthwise =
      groups > 1 && filter[2] == 1 && filter[3] == groups && IsConstant(conv.filter());
  const Value x = InputOf(*conv.operation(), target);
  const DataType operands = DataTypeOf(x.type());
  const bool scattered = !depthwise && x == conv.x() && filter[2] * groups <= kMaxScatteredChannels;
  const int input =
      RequestOperand(drafts, draft, x, scattered ? Layout::kAny : Layout::kDenseColumns);
  const int weights = RequestOperand(drafts, draft, conv.filter(), Layout::kContiguous);
  if (depthwise) {
    stage.anchor = Stencil{ScalarOp::kAdd, input, weights, operands};
  } else {
    stage.anchor = Product{.input = input,
                           .weights = weights,
                           .depth = filter[2],
                           .groups = groups,
                           .arithmetic = {operands}};
  }
  stage.name = StrCat(depthwise ? "depthwise " : "conv ", filter[0], "x", filter[1],
                      conv.strides() != Ints{1, 1} ? StrCat("/", conv.strides()[0]) : "", " ",
                      filter[2] * groups, "->", filter[3], Suffix(operands));
}

void AnchorPool(Drafts& drafts, Draft& draft, prim::PoolOp pool) {
  const Shape image = ShapeOf(pool.x());
  draft.stage.window = {pool.window(), pool.strides(), {1, 1}, pool.pads(), {image[1], image[2]}};
  draft.stage.anchor =
      Stencil{pool.fn(), RequestOperand(drafts, draft, pool.x(), Layout::kDenseColumns)};
  draft.stage.name =
      StrCat(InfoOf(pool.fn()).name, " pool ", StrJoin(pool.window(), "x"), " ", image[3]);
}

void AnchorMatmul(Drafts& drafts, Draft& draft, prim::MatmulOp matmul, const Target& target) {
  const Shape right = ShapeOf(matmul.y());
  const Dim& depth = right[right.size() - 2];
  const Value x = InputOf(*matmul.operation(), target);
  const DataType operands = DataTypeOf(x.type());
  const int input =
      RequestOperand(drafts, draft, x, x == matmul.x() ? Layout::kAny : Layout::kDenseColumns);
  const int weights = RequestOperand(drafts, draft, matmul.y(),
                                     target.is_gpu ? Layout::kAny : Layout::kDenseColumns);
  draft.stage.anchor =
      Product{.input = input, .weights = weights, .depth = depth, .arithmetic = {operands}};
  draft.stage.name = StrCat("matmul ", depth, "->", right.back(), Suffix(operands));
}

void AnchorReduction(Drafts& drafts, const Request& request, prim::ReduceOp reduce) {
  Draft& draft = *request.draft;
  const Shape shape = ShapeOf(reduce.x());
  IndexMap inner = request.map;
  inner.one_to_one = false;
  for (const int64_t axis : reduce.axes()) {
    inner.terms.push_back({static_cast<int>(axis), 1});
    inner.offsets[axis] = 0;
    draft.stage.folded.push_back(shape[axis]);
  }
  // Claimed first, so that nothing inside the reduction tries to.
  draft.stage.anchor = Reduction{reduce.fn()};
  const int operand = drafts.RequestElement(draft, reduce.x(), inner);
  std::get<Reduction>(draft.stage.anchor).operand = operand;
  draft.stage.name =
      StrCat("reduce ", InfoOf(reduce.fn()).name, " ", StrJoin(draft.stage.folded, "x"));
}

}  // namespace

bool IsLayer(const Operation& op) {
  return op.isa<prim::ConvOp>() || op.isa<prim::MatmulOp>() || op.isa<prim::PoolOp>();
}

Value InputOf(const Operation& op, const Target& target) {
  const std::optional<Layer> layer = Layer::Of(op.result(0));
  const Value integers = layer ? layer->integers() : Value();
  if (!integers || target.dots == Target::Dots::kNone ||
      layer->x.GetParentBlock() != op.GetParent()) {
    return op.operand_source(0);
  }
  const bool has_dots =
      target.dots == Target::Dots::kFused || DataTypeOf(integers.type()) == DataType::kInt16;
  return layer->is_depthwise() || (has_dots && layer->IsQuantised()) ? integers : layer->x;
}

bool CanAnchor(const Request& request, const Operation& op) {
  const Stage& stage = request.draft->stage;
  if (stage.has_anchor() || request.map.expands) return false;
  if (!IsLayer(op)) return true;
  // On its own, a costly function can fill its vectors with several points.
  if (ShapeOf(op.result(0)).back().bounds().max <= kMaxShuffledStride &&
      std::ranges::any_of(stage.nodes, &Node::is_costly)) {
    return false;
  }
  // The layer's vectors must stay vectors when they are stored.
  const int columns = AxesOf(request.map).back();
  return request.map.one_to_one && (columns < 0 || stage.views[0].strides[columns] == 1 ||
                                    request.map == IndexMap::Identity(stage.domain));
}

void Anchor(Drafts& drafts, const Request& request, const Operation& op, const Target& target) {
  Draft& draft = *request.draft;
  draft.stage.nodes[request.node] = {Node::Kind::kAnchor, DataTypeOf(op.result_type(0))};
  if (auto reduce = op.dyn_cast<prim::ReduceOp>()) return AnchorReduction(drafts, request, reduce);
  draft.anchor_domain = ShapeOf(op.result(0));
  draft.anchor_axes = AxesOf(request.map);
  if (auto conv = op.dyn_cast<prim::ConvOp>()) return AnchorConv(drafts, draft, conv, target);
  if (auto pool = op.dyn_cast<prim::PoolOp>()) return AnchorPool(drafts, draft, pool);
  AnchorMatmul(drafts, draft, op.dyn_cast<prim::MatmulOp>(), target);
}

}  // namespace pir::cinn
