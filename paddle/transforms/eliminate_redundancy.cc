#include "paddle/transforms/eliminate_redundancy.h"

#include <unordered_map>

#include "paddle/dialect/op/parameters.h"
#include "paddle/dialect/pd_op/dead_code.h"
#include "paddle/transforms/ir_tracer.h"

namespace pir {
namespace {

// An op's class, operands, attributes and result types, all of which are uniqued.
using Signature = std::vector<const void*>;

struct SignatureHash {
  size_t operator()(const Signature& signature) const { return HashKey(signature); }
};
using Available = std::unordered_map<Signature, Operation*, SignatureHash>;

Signature SignatureOf(const Operation& op) {
  Signature signature = {op.info().AsOpaquePointer()};
  for (const Value operand : op.operands_source()) signature.push_back(operand.AsOpaquePointer());
  for (const Type type : op.result_types()) signature.push_back(type.AsOpaquePointer());
  for (const auto& [name, value] : op.attributes()) {
    if (name == kSourceAttribute) continue;
    signature.push_back(StrAttribute::get(op.ir_context(), name).AsOpaquePointer());
    signature.push_back(value.AsOpaquePointer());
  }
  return signature;
}

void MergeEqualOps(Block& block, Available& available) {
  std::vector<Signature> added;
  for (Operation* op : block.ops()) {
    for (Block* nested : op->blocks()) MergeEqualOps(*nested, available);
    if (op->num_regions() > 0 || op->num_results() == 0 || HasSideEffects(*op)) continue;
    const auto [entry, is_new] = available.emplace(SignatureOf(*op), op);
    if (is_new) {
      added.push_back(entry->first);
    } else {
      op->ReplaceAllUsesWith(entry->second->results());
      op->Erase();
    }
  }
  for (const Signature& signature : added) available.erase(signature);
}

}  // namespace

void EliminateRedundancy(Program& program) {
  Available available;
  MergeEqualOps(*program.block(), available);
  EraseDeadCode(program);
  EraseUnusedParameters(program);
}

}  // namespace pir
