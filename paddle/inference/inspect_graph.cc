#include "paddle/inference/inspect_graph.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "paddle/dialect/pd_op/structure_ops.h"
#include "paddle/ir/builtin_type.h"
#include "paddle/ir/control_flow_op.h"
#include "paddle/lowering/names.h"

namespace pir {
namespace {

using Positions = std::unordered_map<const Operation*, int>;

bool IsListed(const Operation& op) {
  return op.isa<pd::DataOp>() || op.isa<pd::FetchOp>() ||
         !(OnlyPassesOn(op) || op.isa<YieldOp>() || op.isa<ModuleOp>());
}

// What a value that no listed op computes is a copy of.
std::vector<Value> Origins(Value value) {
  if (const Operation* op = value.defining_op()) return op->operands_source();
  const auto loop = value.GetParentBlock()->GetParentOp()->dyn_cast<pd::WhileOp>();
  const std::vector<Value> args = loop.body().args();
  const size_t index = std::ranges::find(args, value) - args.begin();
  return {loop.input(index), loop.body().back().operand_source(index + 1)};
}

std::vector<int> Producers(const Operation& op, const Positions& positions) {
  std::vector<Value> pending = op.operands_source();
  for (const Block* block : op.blocks()) {
    std::ranges::copy(block->back().operands_source(), std::back_inserter(pending));
  }
  std::vector<int> producers;
  std::unordered_set<Value> seen = {Value()};
  for (size_t i = 0; i < pending.size(); ++i) {
    const Value value = pending[i];
    if (!seen.insert(value).second) continue;
    if (const auto found = positions.find(value.defining_op()); found != positions.end()) {
      producers.push_back(found->second);
    } else {
      std::ranges::copy(Origins(value), std::back_inserter(pending));
    }
  }
  return producers;
}

std::vector<GraphOp::Result> Results(const Operation& op, const ValueNames& names) {
  if (const auto fetch = op.dyn_cast<pd::FetchOp>()) {
    return {{fetch.output_name(), fetch.x().type()}};
  }
  std::vector<GraphOp::Result> results;
  for (const Value value : op.results()) {
    for (size_t i = 0; i < names[value].size(); ++i) {
      const auto list = value.type().dyn_cast<VectorType>();
      results.push_back({names[value][i], list ? list[i] : value.type()});
    }
  }
  return results;
}

}  // namespace

std::vector<GraphOp> DescribeGraph(const Program& program) {
  std::vector<const Operation*> listed;
  Positions positions;
  program.module_op()->Walk([&](Operation* op) {
    if (!IsListed(*op)) return;
    positions.emplace(op, listed.size());
    listed.push_back(op);
  });

  const OpIds ids(program);
  const ValueNames names(program, ids);
  std::vector<GraphOp> graph;
  graph.reserve(listed.size());
  for (const Operation* op : listed) {
    const auto parent = positions.find(op->GetParentOp());
    graph.push_back({.label = OpLabel(*op, ids[op]),
                     .parent = parent != positions.end() ? parent->second : -1,
                     .inputs = Producers(*op, positions),
                     .results = Results(*op, names)});
  }
  return graph;
}

}  // namespace pir
