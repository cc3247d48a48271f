#include "paddle/cinn/stages/build_stages.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>
#include <unordered_set>

#include "paddle/cinn/stages/anchors.h"
#include "paddle/cinn/stages/axes.h"
#include "paddle/cinn/stages/winograd.h"
#include "paddle/dialect/op/types.h"
#include "paddle/dialect/prim/prim_ops.h"
#include "paddle/dialect/prim/stretching.h"
#include "paddle/transforms/ir_tracer.h"

namespace pir::cinn {
namespace {

// These bound the code of one stage, and so the time to compile it.
constexpr size_t kMaxNodes = 192;
constexpr size_t kMaxCopies = 4;

bool IsElementwise(const Operation& op) { return op.isa<prim::MapOp>() || op.isa<prim::CastOp>(); }

// Its users would have to load their vectors lane by lane.
bool MayStretchColumns(const Operation& op) {
  const auto broadcast = op.dyn_cast<prim::BroadcastOp>();
  return broadcast && !broadcast.shape().empty() &&
         prim::MayStretch(ShapeOf(broadcast.x()).back(), broadcast.shape().back());
}

bool IsFlat(const Request& request) { return request.map.flat; }
bool NeedsMemory(const Request& request) { return request.view >= 0 || request.map.flat; }

// Whether the stage's vectors would cut across the value's. It is cheaper to compute such a value
// in its own layout, and transpose the result.
bool IsTransposed(const Request& request, const Shape& shape) {
  const auto last_axis = [](const Shape& extents) {
    int axis = static_cast<int>(extents.size()) - 1;
    while (axis >= 0 && extents[axis] == 1) --axis;
    return axis;
  };
  const Stage& stage = request.draft->stage;
  const int columns = last_axis(stage.domain);
  const int own = last_axis(shape);
  if (!stage.folded.empty() || columns < 0 || own < 0 ||
      shape[own].bounds().max <= kMaxShuffledStride)
    return false;
  const int along = request.map.terms[columns].axis;
  return along >= 0 && along != own;
}

class StageBuilder {
 public:
  StageBuilder(GroupOp group, const Target& target)
      : group_(group), target_(target), drafts_(group.block()) {}

  StageGraph Build() {
    std::vector<Operation*> ops = group_.block().ops();
    const std::vector<Value> results = ops.back()->operands_source();
    ops.pop_back();
    for (const Operation* op : ops) Classify(*op);
    for (const Value result : results) contiguous_.insert(Unreshaped(result));
    for (const Operation* op : ops | std::views::reverse) Visit(*op);

    const std::vector<Value> operands = KernelOperands(group_);
    for (const Value value : GetUsedExternalValues(*group_.operation())) {
      VisitOutside(value, static_cast<int>(std::ranges::find(operands, value) - operands.begin()));
    }
    for (const Value result : results) {
      graph_.results.push_back({buffers_.at(Unreshaped(result)), ShapeOf(result)});
    }

    std::multimap<size_t, Draft*> order;
    for (Draft& draft : drafts_.all()) {
      if (!draft.stage.views.empty()) order.emplace(draft.position, &draft);
    }
    for (const auto& [position, draft] : order) graph_.stages.push_back(std::move(*draft).Finish());
    return std::move(graph_);
  }

 private:
  // A reshaped result shares the buffer of what was reshaped.
  Value Unreshaped(Value value) const {
    while (value.GetParentBlock() == &group_.block() && value.defining_op<prim::ReshapeOp>()) {
      value = value.defining_op()->operand_source(0);
    }
    return value;
  }

  void Classify(const Operation& op) {
    const Value value = op.result(0);
    const std::vector<Value> operands = op.operands_source();
    positions_.emplace(value, 2 * positions_.size());  // The gaps are for copies.
    if (const std::optional<WinogradPlan> plan = ChooseWinograd(op, target_)) {
      winograd_[value] = *plan;
    } else if (IsLayer(op) || (IsElementwise(op) && std::ranges::any_of(operands, [&](Value x) {
                                 return epilogues_.contains(x) && x.type() == value.type();
                               }))) {
      epilogues_.insert(value);
    }
    const auto is_free = [&](Value x) {
      return free_.contains(x) || (IsConstant(x) && pir::Product(ShapeOf(x)) == 1);
    };
    const bool is_scalar = IsElementwise(op) && pir::Product(ShapeOf(value)) == 1;
    if ((is_scalar || IsView(op) || operands.empty()) && std::ranges::all_of(operands, is_free)) {
      free_.insert(value);
    }
  }

  void Visit(const Operation& op) {
    const Value value = op.result(0);
    position_ = positions_.at(value);
    std::vector<Request> requests = drafts_.Take(value);
    if (requests.empty() && !contiguous_.contains(value)) return;
    if (const auto plan = winograd_.find(value); plan != winograd_.end()) {
      return VisitWinograd(op, plan->second, requests);
    }
    if (!contiguous_.contains(value) && CanInline(op, requests)) {
      for (const Request& request : requests) Inline(op, request);
      return;
    }
    Draft* owner = nullptr;
    const View place = Store(value, requests, &owner);
    if (auto concat = op.dyn_cast<prim::ConcatOp>()) {
      if (owner != nullptr) owner->stage.views.clear();  // The parts go straight to the outer one.
      return VisitConcat(concat, place);
    }
    if (owner == nullptr) owner = &NewRoot(value, place);
    Inline(op, {owner, IndexMap::Identity(ShapeOf(value)), 0});
  }

  Draft& NewRoot(Value value, const View& place) {
    Draft& draft = drafts_.Add(ShapeOf(value), place, position_);
    draft.AddNode();
    return draft;
  }

  // Finds a value a place in memory, and answers its requests from there. If a concatenation wants
  // it, the place is there, and `owner` is the stage that would have copied it.
  View Store(Value value, std::vector<Request>& requests, Draft** owner) {
    const Shape shape = ShapeOf(value);
    const DataType dtype = DataTypeOf(value.type());
    const auto part = std::ranges::find_if(requests, [&](const Request& request) {
      const auto copy = copies_.find(request.draft);
      return request.node == 0 && copy != copies_.end() && copy->second.part == value;
    });
    const bool in_place = owner != nullptr && part != requests.end() &&
                          !contiguous_.contains(value) && std::ranges::none_of(requests, IsFlat) &&
                          copies_[part->draft].place.strides.back() == 1;
    View place;
    if (in_place) {
      *owner = part->draft;
      place = copies_[part->draft].place;
      part->draft->position = position_;
      requests.erase(part);
    } else {
      buffers_[value] = graph_.AddBuffer(dtype, pir::Product(shape));
      place = StridedView(buffers_[value], RowMajorStrides(shape));
    }
    for (const Request& request : requests) Drafts::Load(request, place, dtype);
    return place;
  }

  bool CanInline(const Operation& op, const std::vector<Request>& requests) const {
    if (op.isa<prim::ConcatOp>() || MayStretchColumns(op) ||
        std::ranges::any_of(requests, NeedsMemory))
      return false;
    if (IsView(op)) {
      return std::ranges::all_of(requests, [&](const Request& r) { return !!r.map.Through(op); });
    }
    if (IsLayer(op) || op.isa<prim::ReduceOp>())
      return requests.size() == 1 && CanAnchor(requests[0], op);
    const Value value = op.result(0);
    return std::ranges::all_of(requests, [&](const Request& request) {
      if (request.draft->stage.nodes.size() > kMaxNodes && op.num_operands() > 0) return false;
      if (free_.contains(value)) return true;
      if (epilogues_.contains(value) && !request.map.one_to_one) return false;
      if (IsTransposed(request, ShapeOf(value))) return false;
      return !request.map.expands && request.draft == requests[0].draft &&
             requests.size() <= kMaxCopies;
    });
  }

  // Makes the request's node compute the op.
  void Inline(const Operation& op, const Request& request) {
    Draft& draft = *request.draft;
    const IndexMap& map = request.map;
    if (IsView(op)) return drafts_.Forward(request, op.operand_source(0), map.Through(op).value());
    draft.NoteSource(op);
    if (IsLayer(op) || op.isa<prim::ReduceOp>()) return Anchor(drafts_, request, op, target_);
    const auto element = [&](Value x) {
      return drafts_.RequestElement(draft, x, map.Broadcast(ShapeOf(x)));
    };
    Node node{Node::Kind::kIndex, DataTypeOf(op.result_type(0))};
    if (auto dims = op.dyn_cast<prim::DimsOp>()) {
      node = InlineDims(dims, request);
    } else if (op.isa<prim::IotaOp>()) {
      node = Position(draft, map, node.dtype);
    } else if (auto gather = op.dyn_cast<prim::GatherOp>()) {
      node = InlineGather(gather, request);
      node.operands = {element(gather.index())};
    } else {
      const auto function = op.dyn_cast<prim::MapOp>();
      node.kind = function ? Node::Kind::kMap : Node::Kind::kCast;
      if (function) node.fn = function.fn();
      for (const Value operand : op.operands_source()) node.operands.push_back(element(operand));
    }
    draft.stage.nodes[request.node] = node;
  }

  // The index along the one axis of `map`.
  static Node Position(Draft& draft, const IndexMap& map, DataType dtype) {
    View position = map.Over(StridedView(-1, {1}));
    Node node{Node::Kind::kIndex, dtype};
    node.number = std::exchange(position.offset, 0);
    node.view = draft.AddView(position);
    return node;
  }

  // Chooses among the values by position.
  static Node InlineDims(prim::DimsOp dims, const Request& request) {
    Draft& draft = *request.draft;
    const auto add = [&](const Node& node) {
      const int index = draft.AddNode();
      draft.stage.nodes[index] = node;
      return index;
    };
    const auto number = [](const Dim& value, DataType dtype) {
      return Node{.kind = Node::Kind::kIndex, .dtype = dtype, .number = value};
    };
    const auto apply = [](ScalarOp fn, DataType dtype, std::vector<int> operands) {
      Node node{Node::Kind::kMap, dtype};
      node.fn = fn;
      node.operands = std::move(operands);
      return node;
    };
    const Shape values = dims.values();
    Node chosen = number(values[0], dims.dtype());
    if (values.size() == 1) return chosen;
    const int position =
        add(Position(draft, request.map.Flattened(ShapeOf(dims.out())), DataType::kInt32));
    for (int64_t i = 1; i < std::ssize(values); ++i) {
      const int is_earlier = add(
          apply(ScalarOp::kLess, DataType::kBool, {position, add(number(i, DataType::kInt32))}));
      chosen = apply(ScalarOp::kSelect, dims.dtype(),
                     {is_earlier, add(chosen), add(number(values[i], dims.dtype()))});
    }
    return chosen;
  }

  Node InlineGather(prim::GatherOp gather, const Request& request) {
    const int64_t axis = gather.axis();
    Shape others = ShapeOf(gather.x());
    const Dim extent = others[axis];
    const Dim step = RowMajorStrides(others)[axis];
    others[axis] = 1;
    // Flat, so that it is contiguous and the step holds.
    const IndexMap map = request.map.Broadcast(others).Flattened(ShapeOf(gather.x()));
    return {.kind = Node::Kind::kGather,
            .dtype = DataTypeOf(gather.out().type()),
            .view = drafts_.RequestView(*request.draft, Unreshaped(gather.x()), map,
                                        [](const View&) { return false; }),
            .number = extent,
            .step = step};
  }

  void VisitConcat(prim::ConcatOp concat, View place) {
    for (const Value part : concat.xs()) {
      const Shape shape = ShapeOf(part);
      // Straight after the part's own op, while what that reads is still in the cache.
      const auto made = positions_.find(part);
      Draft& copy =
          drafts_.Add(shape, place, made != positions_.end() ? made->second + 1 : position_);
      drafts_.RequestElement(copy, part, IndexMap::Identity(shape));
      copy.NoteSource(*concat.operation());
      copies_[&copy] = {part, place};
      place.offset += shape[concat.axis()] * place.strides[concat.axis()];
    }
  }

  void VisitWinograd(const Operation& op, const WinogradPlan& plan,
                     std::vector<Request>& requests) {
    const Value value = op.result(0);
    const View padded = AddWinograd(drafts_, graph_, op, plan, position_);
    if (contiguous_.contains(value) || std::ranges::any_of(requests, IsFlat)) {
      Draft& copy = NewRoot(value, Store(value, requests, nullptr));
      requests = {{&copy, IndexMap::Identity(ShapeOf(value)), 0}};
    }
    for (const Request& request : requests) Drafts::Load(request, padded, DataType::kFloat32);
  }

  void VisitOutside(Value value, int operand) {
    const Var x = VarOf(value);
    std::vector<Request> requests = drafts_.Take(value);
    if (x.is_constant() && x.numel() == 1 && !std::isnan(x.tensor().At(0).ToDouble())) {
      std::erase_if(requests, [&](const Request& request) {
        if (request.node < 0) return false;
        request.draft->stage.nodes[request.node] = {
            .kind = Node::Kind::kLiteral, .dtype = x.dtype(), .literal = x.tensor().At(0)};
        return true;
      });
    }
    if (requests.empty() && !contiguous_.contains(value)) return;
    const int buffer =
        x.is_constant() ? graph_.AddConstant(x.tensor()) : graph_.AddBuffer(x.dtype(), x.numel());
    if (!x.is_constant()) graph_.buffers[buffer].input = operand;
    buffers_[value] = buffer;
    for (const Request& request : requests) {
      Drafts::Load(request, StridedView(buffer, RowMajorStrides(x.shape())), x.dtype());
    }
  }

  // A stage that fills one part of a concatenation.
  struct Copy {
    Value part;
    View place;
  };

  GroupOp group_;
  const Target& target_;
  StageGraph graph_;
  Drafts drafts_;
  size_t position_ = 0;  // Of the op being visited.

  std::unordered_map<Value, size_t> positions_;
  std::unordered_set<Value> epilogues_;   // A layer's result, or an elementwise function of one.
  std::unordered_set<Value> free_;        // Costs next to nothing, and needs no memory.
  std::unordered_set<Value> contiguous_;  // Must have a buffer of its own.
  std::unordered_map<Value, WinogradPlan> winograd_;
  std::unordered_map<Value, int> buffers_;
  std::unordered_map<const Draft*, Copy> copies_;
};

}  // namespace

std::vector<Value> KernelOperands(GroupOp group) {
  std::vector<Value> operands = GetUsedExternalValues(*group.operation());
  std::erase_if(operands, IsConstant);
  return operands;
}

StageGraph BuildStages(GroupOp group, const Target& target) {
  return StageBuilder(group, target).Build();
}

}  // namespace pir::cinn
