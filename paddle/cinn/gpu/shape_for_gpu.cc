#include "paddle/cinn/gpu/shape_for_gpu.h"

#include <algorithm>
#include <ranges>
#include <unordered_map>

#include "paddle/cinn/stages/index_map.h"
#include "paddle/dialect/prim/prim_ops.h"
#include "paddle/dialect/prim/reshape_groups.h"
#include "paddle/dialect/prim/scan_ops.h"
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

// transpose(reshape(transpose(x))) => reshape(transpose(x)), where the reshape only joins axes.
// Attention's heads are then stored side by side by the product that makes them.
bool TransposeOnce(prim::TransposeOp outer, PatternRewriter& rewriter) {
  const auto reshape = outer.x().defining_op<prim::ReshapeOp>();
  const auto inner = reshape ? reshape.x().defining_op<prim::TransposeOp>() : prim::TransposeOp();
  if (!inner || !reshape.out().HasOneUse()) return rewriter.Decline("not between two transposes");
  const Ints first = inner.perm();
  const Shape fine = ShapeOf(inner.out());
  std::vector<Ints> parts(reshape.shape().size());  // The axes of x that each joined one holds.
  for (const prim::ReshapeGroup& group : prim::ReshapeGroups(fine, reshape.shape())) {
    if (group.to.size() > 1) return rewriter.Decline("the reshape splits an axis");
    if (group.to.empty()) continue;
    for (const int axis : group.from) parts[group.to[0]].push_back(first[axis]);
  }
  Ints perm;
  for (const int64_t axis : outer.perm())
    perm.insert(perm.end(), parts[axis].begin(), parts[axis].end());
  for (const int64_t axis : first) {
    if (std::ranges::count(perm, axis) == 0) perm.push_back(axis);  // It has extent 1.
  }
  return ReplaceWith(outer, rewriter, [&] {
    return nd::Reshape(nd::Transpose(VarOf(inner.x()), perm), ShapeOf(outer.out()));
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
  patterns.Add(ReduceInTwoSteps).Add(TransposeOnce).Add(CountInsteadOfScan);
  Rewrite(program, patterns);
}

}  // namespace pir::cinn
