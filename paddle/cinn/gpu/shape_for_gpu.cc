#include "paddle/cinn/gpu/shape_for_gpu.h"

#include <algorithm>
#include <ranges>
#include <unordered_map>

#include "paddle/cinn/stages/index_map.h"
#include "paddle/dialect/prim/prim_ops.h"
#include "paddle/dialect/prim/scan_ops.h"
#include "paddle/dialect/prim/scattering_ops.h"
#include "paddle/transforms/ir_tracer.h"
#include "paddle/transforms/layer.h"
#include "paddle/transforms/size_hints.h"

namespace pir::cinn {
namespace {

// The largest team takes 64 steps to fold this many, which is about the time of a launch.
constexpr double kLongFold = 1 << 12;
constexpr double kFewResults = 1 << 13;

bool ReduceInTwoSteps(prim::ReduceOp reduce, PatternRewriter& rewriter) {
  const Ints axes = reduce.axes();
  const Var x = VarOf(reduce.x());
  const double results = TypicalSize(ShapeOf(reduce.out()));
  if (axes.size() < 2 || results > kFewResults || TypicalSize(x.shape()) <= results * kLongFold)
    return rewriter.Decline("it has threads enough");
  return ReplaceWith(reduce, rewriter, [&] {
    return nd::Reduce(reduce.fn(), nd::Reduce(reduce.fn(), x, {axes.begin() + 1, axes.end()}),
                      {axes[0]});
  });
}

// The part of `x` from `axis` on, with the update in its place.
Var Updated(const Var& x, const Var& update, const Shape& starts, int axis = 0) {
  while (axis < x.rank() && update.dim(axis) == x.dim(axis)) ++axis;
  if (axis == x.rank()) return update;
  const Dim end = starts[axis] + update.dim(axis);
  Vars parts = {
      nd::Slice(x, axis, 0, starts[axis]),
      Updated(nd::Slice(x, axis, starts[axis], update.dim(axis)), update, starts, axis + 1),
      nd::Slice(x, axis, end, x.dim(axis) - end)};
  std::erase_if(parts, [&](const Var& part) { return part.dim(axis) == 0; });
  return parts.empty() ? x : nd::Concat(parts, axis);
}

// update_slice(x, u) => concat(x[:start], u, x[end:]). Copying all of x costs less than a trip to
// the host, where the plain kernel would work in place.
bool JoinInsteadOfUpdate(prim::UpdateSliceOp op, PatternRewriter& rewriter) {
  const Var x = VarOf(op.x());
  if (op.steps() != Ints(x.rank(), 1) || IsComplex(x.dtype()))
    return rewriter.Decline("it has gaps, or no generated code");
  return ReplaceWith(op, rewriter, [&] {
    return Updated(x, nd::BroadcastTo(VarOf(op.update()), op.sizes()), op.starts());
  });
}

// cumsum(broadcast(c)) => broadcast(c * (iota + 1)). Text models number their positions this way,
// and the scan would cut their one graph in two.
bool CountInsteadOfScan(prim::ScanOp scan, PatternRewriter& rewriter) {
  const auto broadcast = scan.x().defining_op<prim::BroadcastOp>();
  const Var x = VarOf(scan.x());
  if (scan.fn() != ScalarOp::kAdd || !IsInteger(x.dtype()) || !broadcast ||
      ShapeOf(broadcast.x())[scan.axis()] != 1)
    return rewriter.Decline("not a sum of equal integers");
  return ReplaceWith(scan, rewriter, [&] {
    const Var count =
        nd::Iota(x.dim(scan.axis()), x.dtype(), static_cast<int>(scan.axis()), x.rank()) + 1;
    return nd::BroadcastTo(VarOf(broadcast.x()) * count, x.shape());
  });
}

struct Sibling {
  Value result;
  BiasedLayer biased;
};

// The product with its bias, if only views of that are used.
std::optional<Sibling> AsSibling(const Operation& op) {
  if (!op.isa<prim::MatmulOp>() || !op.result(0).HasOneUse()) return std::nullopt;
  Value result = op.result(0);
  const Operation* user = (*result.uses().begin()).owner();
  if (user->isa<prim::MapOp>()) result = user->result(0);
  const std::optional<BiasedLayer> biased = BiasedLayer::Of(result);
  const auto is_view = [](OpOperand use) { return IsView(*use.owner()); };
  if (!biased || biased->layer.x != op.operand_source(0) ||
      !std::ranges::all_of(result.uses(), is_view))
    return std::nullopt;
  return Sibling{result, *biased};
}

// `first` comes before all the others.
void Merge(Operation* first, const std::vector<Sibling>& siblings) {
  Builder builder(first);
  IrTracer tracer(builder, first->attribute(kSourceAttribute));
  Vars weights;
  Vars biases;
  for (const auto& [layer, bias] : siblings | std::views::transform(&Sibling::biased)) {
    weights.push_back(nd::Reshape(layer.weights, {layer.inputs(), layer.outputs()}));
    biases.push_back(nd::BroadcastTo(nd::ToRank(bias, 1), {layer.outputs()}));
  }
  const Var all =
      nd::Matmul(VarOf(first->operand_source(0)), nd::Concat(weights, 1)) + nd::Concat(biases, 0);
  int64_t start = 0;
  for (const Sibling& sibling : siblings) {
    const int64_t size = sibling.biased.layer.outputs();
    sibling.result.ReplaceAllUsesWith(tracer.Materialize(nd::Slice(all, -1, start, size)));
    start += size;
  }
}

void MergeSiblings(const Block& block) {
  std::unordered_map<Value, std::vector<Operation*>> by_input;
  std::vector<Value> inputs;
  for (Operation& op : block) {
    for (const Block* nested : op.blocks()) MergeSiblings(*nested);
    if (!AsSibling(op)) continue;
    std::vector<Operation*>& products = by_input[op.operand_source(0)];
    if (products.empty()) inputs.push_back(op.operand_source(0));
    products.push_back(&op);
  }
  for (const Value input : inputs) {
    const std::vector<Operation*>& products = by_input[input];
    std::vector<Sibling> siblings;
    for (const Operation* product : products) siblings.push_back(AsSibling(*product).value());
    if (siblings.size() > 1) Merge(products[0], siblings);
  }
}

}  // namespace

void ShapeForGpu(Program& program) {
  MergeSiblings(*program.block());
  RewritePatternSet patterns(program.ir_context());
  patterns.Add(ReduceInTwoSteps).Add(JoinInsteadOfUpdate).Add(CountInsteadOfScan);
  Rewrite(program, patterns);
}

}  // namespace pir::cinn
