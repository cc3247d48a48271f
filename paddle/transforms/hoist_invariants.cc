#include "paddle/transforms/hoist_invariants.h"

#include <algorithm>
#include <unordered_set>

#include "paddle/dialect/pd_op/structure_ops.h"
#include "paddle/dialect/prim/symbol_ops.h"
#include "paddle/ir/control_flow_op.h"
#include "paddle/transforms/dependencies.h"

namespace pir {
namespace {

void HoistFrom(pd::WhileOp loop) {
  Block& body = loop.body();
  for (size_t i = 0; i < loop.num_results(); ++i) {
    const bool unchanged = body.back().operand_source(i + 1) == body.arg(i);
    if (!unchanged || body.arg(i).type() != loop.input(i).type()) continue;
    body.arg(i).ReplaceAllUsesWith(loop.input(i));
    loop.result(i).ReplaceAllUsesWith(loop.input(i));
  }
  std::unordered_set<int> varying;
  for (Operation* op : body.ops()) {
    for (const Symbol& symbol : prim::DefinedSymbols(*op)) varying.insert(symbol.id);
    if (op->isa<YieldOp>() || (HasSideEffects(*op) && !op->isa<prim::GuardOp>())) continue;
    const auto is_inside = [&](Value value) { return value.GetParentBlock() == &body; };
    const auto varies = [&](const Symbol& symbol) { return varying.contains(symbol.id); };
    if (std::ranges::none_of(GetUsedExternalValues(*op), is_inside) &&
        std::ranges::none_of(MentionedSymbols(*op), varies)) {
      op->MoveBefore(loop);
    }
  }
}

}  // namespace

void HoistInvariants(Program& program) {
  program.module_op()->Walk([](Operation* op) {
    if (auto loop = op->dyn_cast<pd::WhileOp>()) HoistFrom(loop);
  });
}

}  // namespace pir
