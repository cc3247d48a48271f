#include "paddle/executor/plan.h"

#include <algorithm>

namespace pir {
namespace {

// Far above any model's count, and small enough for every interpreter to have a table.
constexpr int kMaxSymbols = 1 << 22;

Instruction MakeInstruction(const Operation& op, InstructionBuilder& builder) {
  for (const auto make : {MakeGpuInstruction, MakeKernelInstruction, MakeControlFlowInstruction,
                          MakeSymbolInstruction, MakeBuiltinInstruction}) {
    if (Instruction instruction = make(op, builder)) return instruction;
  }
  PIR_REQUIRE(op.HasAttribute(kOriginId), op.name(),
              " is not lowered; run PdOpLowerToKernelPass first");
  Throw<Unimplemented>(op.name(), " cannot be executed");
}

template <typename T>
size_t Append(std::vector<T>& items, const T& item) {
  items.push_back(item);
  return items.size() - 1;
}

}  // namespace

ExecutionPlan::ExecutionPlan(std::shared_ptr<const Program> lowered)
    : program(std::move(lowered)), info(*program) {
  main = InstructionBuilder(*this).Build(*program->block());
}

InstructionBlock InstructionBuilder::Build(const Block& block) {
  InstructionBlock built{.dead_on_entry = Ids(liveness_.DeadOnEntry(block))};
  for (const Operation& op : block) {
    if (!op.isa<ParameterOp>()) built.instructions.push_back(MakeInstruction(op, *this));
  }
  return built;
}

std::vector<int> InstructionBuilder::Ids(std::span<const Value> values) const {
  std::vector<int> ids(values.size());
  std::ranges::transform(values, ids.begin(), [&](Value value) { return info().GetVarId(value); });
  return ids;
}

size_t InstructionBuilder::Register(const InstructionBase* instruction) {
  return Append(plan_.instructions, instruction);
}

size_t InstructionBuilder::AddInput(const std::string& name) {
  return Append(plan_.input_names, name);
}

size_t InstructionBuilder::AddOutput(const std::string& name) {
  return Append(plan_.output_names, name);
}

void InstructionBuilder::AddSymbol(Symbol symbol) {
  PIR_REQUIRE(symbol.id >= 0 && symbol.id < kMaxSymbols, "the symbol ", Dim(symbol),
              " is past the limit of ", kMaxSymbols);
  plan_.num_symbols = std::max<size_t>(plan_.num_symbols, symbol.id + 1);
}

}  // namespace pir
