#include "paddle/cinn/build_groups.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <unordered_map>

#include "paddle/cinn/support.h"
#include "paddle/dialect/cinn_op/cinn_ops.h"
#include "paddle/dialect/op/generated_op.h"
#include "paddle/dialect/prim/prim_ops.h"
#include "paddle/dialect/prim/symbol_ops.h"
#include "paddle/ir/builder.h"
#include "paddle/ir/control_flow_op.h"
#include "paddle/transforms/dependencies.h"

namespace pir::cinn {
namespace {

// Planning a group takes time that is quadratic in its size. Real networks stay well below this.
constexpr size_t kMaxGroupOperands = 1 << 14;
constexpr std::string_view kUnfused = "unfused";

// Steps alternate: in even ones run unsupported ops, and in odd ones a group.
struct Entry {
  Operation* op;
  bool supported;
  std::vector<int> after;  // The entries that it must follow.
  int step = 0;
};

// Gives each op the earliest step that it can have.
std::vector<Entry> Analyze(const Block& block, Place place) {
  std::vector<Entry> entries;
  std::unordered_map<const Operation*, int> index_of;
  std::unordered_map<int, int> definer;
  int last_effect = -1;
  int latest_guard = -1;
  for (Operation& op : block) {
    const int index = index_of[&op] = static_cast<int>(entries.size());
    Entry entry{&op, IsFusible(op, place)};
    for (const Value value : GetUsedExternalValues(op)) {
      if (value.GetParentBlock() == &block && value.defining_op() != nullptr) {
        entry.after.push_back(index_of[value.defining_op()]);
      }
    }
    for (const Symbol& symbol : MentionedSymbols(op)) {
      if (const auto found = definer.find(symbol.id); found != definer.end())
        entry.after.push_back(found->second);
    }
    for (const Symbol& symbol : prim::DefinedSymbols(op)) definer[symbol.id] = index;
    // A guard runs as soon as its symbols are known, and whatever came after it may rely on it.
    const bool is_guard = op.isa<prim::GuardOp>();
    if (!is_guard && latest_guard >= 0 &&
        (op.num_operands() > 0 || op.num_regions() > 0 || entry.supported)) {
      entry.after.push_back(latest_guard);
    }
    if (!is_guard && HasSideEffects(op)) {
      if (last_effect >= 0) entry.after.push_back(last_effect);
      last_effect = index;
    }
    for (const int earlier : entry.after) entry.step = std::max(entry.step, entries[earlier].step);
    if (entry.step % 2 != (entry.supported ? 1 : 0)) ++entry.step;
    if (is_guard && (latest_guard < 0 || entry.step >= entries[latest_guard].step))
      latest_guard = index;
    entries.push_back(std::move(entry));
  }
  return entries;
}

// Moves each supported op to the last group before its first user.
void Delay(std::vector<Entry>& entries) {
  std::vector<int> deadline(entries.size(), INT32_MAX);
  for (size_t i = entries.size(); i-- > 0;) {
    Entry& entry = entries[i];
    if (entry.supported && deadline[i] != INT32_MAX)
      entry.step = deadline[i] - (deadline[i] % 2 == 0 ? 1 : 0);
    for (const int earlier : entry.after)
      deadline[earlier] = std::min(deadline[earlier], entry.step);
  }
}

void MakeGroup(Block& block, const std::vector<Operation*>& ops) {
  Builder builder(ops[0]->ir_context(), &block);
  Block members;
  for (Operation* op : ops) op->MoveTo(&members, members.end());
  const auto is_outside = [&](OpOperand use) { return use.owner()->GetParent() != &members; };
  std::vector<Value> results;
  for (const Operation* op : ops) {
    if (std::ranges::any_of(op->result(0).uses(), is_outside)) results.push_back(op->result(0));
  }
  const auto group = builder.Build<GroupOp>(TypesOf(results));
  for (size_t i = 0; i < results.size(); ++i)
    results[i].ReplaceUsesWithIf(group.result(i), is_outside);
  for (Operation* op : ops) op->MoveTo(&group.block(), group.block().end());
  builder.SetInsertionPointToBlockEnd(&group.block());
  builder.Build<YieldOp>(results);
}

void GroupBlock(Block& block, Place place) {
  for (const Operation& op : block) {
    if (op.isa<GroupOp>()) continue;
    for (Block* nested : op.blocks()) GroupBlock(*nested, place);
  }
  std::vector<Entry> entries = Analyze(block, place);
  Operation* terminator = block.terminator();
  if (terminator != nullptr)
    entries.back().step = (std::ranges::max(entries, {}, &Entry::step).step + 1) & ~1;
  Delay(entries);
  std::map<int, size_t> operands;
  std::map<std::pair<int, size_t>, std::vector<Operation*>> parts;  // By step, and part of it.
  for (const Entry& entry : entries) {
    parts[{entry.step, operands[entry.step] / kMaxGroupOperands}].push_back(entry.op);
    operands[entry.step] += entry.op->num_operands();
  }
  for (const auto& [part, ops] : parts) {
    // Reshapes alone cost nothing as they are.
    if (part.first % 2 == 1 && !std::ranges::all_of(ops, &Operation::isa<prim::ReshapeOp>)) {
      MakeGroup(block, ops);
      continue;
    }
    for (Operation* op : ops) op->MoveTo(&block, block.end());
  }
}

}  // namespace

// Decompose has already broken up the ops that may be fused.
bool IsFusible(const Operation& op, Place place) {
  const OpRecord* record = RecordOf(&op);
  return record != nullptr && record->decompose == nullptr && !op.HasAttribute(kUnfused) &&
         CompatibleInfo::IsSupportForCinn(op, {}, place);
}

void KeepUnfused(Operation* op) {
  op->set_attribute(kUnfused, BoolAttribute::get(op->ir_context(), true));
}

void BuildGroups(Program& program, Place place) { GroupBlock(*program.block(), place); }

}  // namespace pir::cinn
