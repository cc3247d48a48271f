#include "paddle/transforms/sink_transposes.h"

#include <algorithm>

#include "paddle/dialect/prim/prim.h"
#include "paddle/dialect/prim/prim_ops.h"
#include "paddle/dialect/prim/reshape_groups.h"
#include "paddle/transforms/eliminate_redundancy.h"
#include "paddle/transforms/ir_tracer.h"
#include "paddle/transforms/size_hints.h"

namespace pir {
namespace {

// The order in which a tensor's axes are stored: stored axis i is the program's axis order[i].
using Order = Ints;

Ints Inverse(const Ints& perm) {
  Ints inverse(perm.size());
  for (size_t i = 0; i < perm.size(); ++i) inverse[perm[i]] = static_cast<int64_t>(i);
  return inverse;
}

template <typename T>
std::vector<T> Permuted(const std::vector<T>& items, const Ints& perm) {
  std::vector<T> permuted;
  for (const int64_t axis : perm) permuted.push_back(items[axis]);
  return permuted;
}

Order OrderOf(Value value) {
  const auto transpose = value.defining_op<prim::TransposeOp>();
  return transpose ? Inverse(transpose.perm()) : Order();
}

// `value` with its axes in `order`. If it is a transpose, that is undone first.
Var Stored(Value value, const Order& order) {
  const auto transpose = value.defining_op<prim::TransposeOp>();
  const Var x = VarOf(transpose ? transpose.x() : value);
  if (x.rank() == 0) return x;
  return nd::Transpose(x, transpose ? Permuted(transpose.perm(), order) : order);
}

// The order of the largest operand, since the others are cheaper to move. A transpose wins a tie.
Order DominantOrder(const Operation& op) {
  Order order;
  double largest = 0;
  for (const Value operand : op.operands_source()) {
    if (IsConstant(operand)) continue;
    Order candidate = OrderOf(operand);
    const double size = TypicalSize(ShapeOf(operand)) * (candidate.empty() ? 1 : 2);
    if (size <= largest) continue;
    largest = size;
    order = std::move(candidate);
  }
  return order;
}

// `axes`, and the axes of extent 1 that it lacks. Those can go anywhere, and ahead of the next axis
// is where a convolution wants them.
Order WithUnitAxes(Order result, int64_t rank) {
  for (int64_t axis = rank - 1; axis >= 0; --axis) {
    if (std::ranges::count(result, axis) > 0) continue;
    const auto place = axis == 0 ? result.begin() : std::ranges::find(result, axis + 1);
    result.insert(place == result.end() && !result.empty() ? place - 1 : place, axis);
  }
  return result;
}

// The orders of a reshape's operand and result that are closest to `order`. Axes that it joins have
// to lie together, and go where the first of them lay; but the last axis stays last, for products.
std::pair<Order, Order> ReshapeOrders(const Shape& from, const Shape& to, const Order& order) {
  const Ints position = Inverse(order);
  std::vector<prim::ReshapeGroup> groups = prim::ReshapeGroups(from, to);
  std::ranges::sort(groups, {}, [&](const prim::ReshapeGroup& group) {
    int64_t first = INT64_MAX;
    for (const int axis : group.from) first = std::min(first, position[axis]);
    return order.back() + 1 == std::ssize(order) && std::ranges::count(group.from, order.back()) > 0
               ? INT64_MAX
               : first;
  });
  Order operand;
  Order result;
  for (const prim::ReshapeGroup& group : groups) {
    operand.insert(operand.end(), group.from.begin(), group.from.end());
    result.insert(result.end(), group.to.begin(), group.to.end());
  }
  Order kept = order;
  std::erase_if(kept, [&](int64_t axis) { return from[axis] == 1; });
  return {kept == operand ? order : WithUnitAxes(operand, std::ssize(from)),
          WithUnitAxes(result, std::ssize(to))};
}

// The op applied to operands that are stored in `order`, which is changed to the result's. Returns
// nothing for an op that cares about the order.
Var ApplyInOrder(Operation* op, Order& order) {
  const auto stored = [&](size_t i) { return Stored(op->operand_source(i), order); };
  const auto all_stored = [&] {
    Vars xs;
    for (size_t i = 0; i < op->num_operands(); ++i) xs.push_back(stored(i));
    return xs;
  };
  const Ints position = Inverse(order);
  if (auto map = op->dyn_cast<prim::MapOp>()) return prim::Map(all_stored(), map.fn());
  if (auto cast = op->dyn_cast<prim::CastOp>()) return prim::Cast(stored(0), cast.dtype());
  if (auto concat = op->dyn_cast<prim::ConcatOp>()) {
    return prim::Concat(all_stored(), position[concat.axis()]);
  }
  if (auto gather = op->dyn_cast<prim::GatherOp>()) {
    // Whole rows are gathered as vectors, but single elements one by one.
    if (order.back() == gather.axis() && gather.axis() + 1 < std::ssize(order)) return {};
    return prim::Gather(stored(0), stored(1), position[gather.axis()]);
  }
  if (auto broadcast = op->dyn_cast<prim::BroadcastOp>()) {
    return prim::Broadcast(stored(0), Permuted(broadcast.shape(), order));
  }
  if (auto repeat = op->dyn_cast<prim::RepeatOp>()) {
    return prim::Repeat(stored(0), Permuted(repeat.factors(), order));
  }
  if (auto slice = op->dyn_cast<prim::SliceOp>()) {
    return prim::Slice(stored(0), Permuted(slice.starts(), order), Permuted(slice.sizes(), order),
                       Permuted(slice.steps(), order));
  }
  if (auto reduce = op->dyn_cast<prim::ReduceOp>()) {
    return nd::Reduce(reduce.fn(), stored(0), Permuted(position, reduce.axes()));
  }
  if (auto transpose = op->dyn_cast<prim::TransposeOp>()) {
    Var x = stored(0);
    order = Permuted(Inverse(transpose.perm()), order);
    return x;
  }
  const auto reshape = op->dyn_cast<prim::ReshapeOp>();
  const auto [operand, result] = ReshapeOrders(ShapeOf(reshape.x()), reshape.shape(), order);
  const Var x = Stored(reshape.x(), operand);
  order = result;
  return nd::Reshape(x, Permuted(reshape.shape(), order));
}

template <typename... Ops>
bool IsOneOf(const Operation& op) {
  return (op.isa<Ops>() || ...);
}

void Sink(Operation* op) {
  using namespace prim;  // NOLINT(google-build-using-namespace)
  if (!IsOneOf<MapOp, CastOp, ConcatOp, GatherOp, BroadcastOp, RepeatOp, prim::SliceOp, ReduceOp,
               TransposeOp, ReshapeOp>(*op)) {
    return;
  }
  Order order = DominantOrder(*op);
  if (order.empty()) return;
  Builder builder(op);
  IrTracer tracer(builder, op->attribute(kSourceAttribute));
  const Var result = ApplyInOrder(op, order);
  if (!result) return;
  op->ReplaceAllUsesWith(tracer.Materialize(nd::Transpose(result, Inverse(order))));
  op->Erase();
}

void SinkIn(Block& block) {
  for (Operation* op : block.ops()) {
    for (Block* nested : op->blocks()) SinkIn(*nested);
    Sink(op);
  }
}

}  // namespace

void SinkTransposes(Program& program) {
  SinkIn(*program.block());
  EliminateRedundancy(program);
}

}  // namespace pir
