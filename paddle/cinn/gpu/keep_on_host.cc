#include "paddle/cinn/gpu/keep_on_host.h"

#include <algorithm>
#include <ranges>
#include <unordered_set>

#include "paddle/cinn/build_groups.h"
#include "paddle/dialect/op/types.h"
#include "paddle/dialect/pd_op/structure_ops.h"
#include "paddle/dialect/prim/scan_ops.h"
#include "paddle/dialect/prim/sorting_ops.h"
#include "paddle/lowering/liveness.h"
#include "paddle/transforms/ir_tracer.h"

namespace pir::cinn {
namespace {

bool IsFewNumbers(Value value) {
  return IsExact(value.type()) &&
         pir::Product(ShapeOf(value)).bounds().max <= Var::kMaxKnownElements;
}

bool RunsOnHost(const Operation& op) {
  return !IsFusible(op, Place::kGPU) && !op.isa<prim::TopKOp>() && !op.isa<prim::ScanOp>() &&
         !op.isa<pd::FetchOp>();
}

}  // namespace

void KeepOnHost(Program& program) {
  std::vector<Operation*> candidates;
  std::unordered_set<const Operation*> is_candidate;
  // What a loop or a branch passes on may be anywhere, but counters and flags are on the host.
  const auto is_on_host = [&](Value value) {
    const Operation* source = Liveness::Root(value).defining_op();
    if (source == nullptr || source->num_regions() > 0)
      return IsFewNumbers(value) && !IsFloat(DataTypeOf(value.type()));
    return is_candidate.contains(source) || IsConstant(value) || RunsOnHost(*source);
  };
  const auto visit = [&](Operation* op) {
    if (op->num_results() != 1 || !IsFewNumbers(op->result(0)) || !IsFusible(*op, Place::kGPU) ||
        !std::ranges::all_of(op->operands_source(), is_on_host))
      return;
    candidates.push_back(op);
    is_candidate.insert(op);
  };
  program.module_op()->Walk(visit, WalkOrder::kPreOrder);
  for (Operation* op : candidates | std::views::reverse) {
    if (std::ranges::any_of(op->result(0).uses(),
                            [](OpOperand use) { return RunsOnHost(*use.owner()); }))
      KeepUnfused(op);
  }
}

}  // namespace pir::cinn
