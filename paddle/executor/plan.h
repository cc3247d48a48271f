// A lowered program as instructions: all that the clones of an interpreter share.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "paddle/dialect/op/record.h"
#include "paddle/executor/instruction.h"
#include "paddle/lowering/liveness.h"

namespace pir {

struct ExecutionPlan {
  explicit ExecutionPlan(std::shared_ptr<const Program> lowered);

  std::shared_ptr<const Program> program;
  ValueExecutionInfo info;
  InstructionBlock main;
  std::vector<const InstructionBase*> instructions;  // Of all blocks, in the order of the text.
  std::vector<std::string> input_names;
  std::vector<std::string> output_names;
  size_t num_symbols = 0;
};

// What an instruction's constructor may ask of, and add to, the plan.
class InstructionBuilder {
 public:
  explicit InstructionBuilder(ExecutionPlan& plan) : plan_(plan), liveness_(*plan.program) {}

  InstructionBlock Build(const Block& block);

  const ValueExecutionInfo& info() const { return plan_.info; }
  const Liveness& liveness() const { return liveness_; }
  std::vector<int> Ids(std::span<const Value> values) const;

  // These three return the position of what they add.
  size_t Register(const InstructionBase* instruction);
  size_t AddInput(const std::string& name);
  size_t AddOutput(const std::string& name);
  void AddSymbol(Symbol symbol);

 private:
  ExecutionPlan& plan_;
  Liveness liveness_;
};

// Replaces the expressions in an attribute, if it has any, with their values.
void EvaluateDims(Argument& attribute, std::span<const int64_t> symbols);

// Each gives null for an op that is not of its kind.
Instruction MakeGpuInstruction(const Operation& op, InstructionBuilder& builder);
Instruction MakeKernelInstruction(const Operation& op, InstructionBuilder& builder);
Instruction MakeControlFlowInstruction(const Operation& op, InstructionBuilder& builder);
Instruction MakeSymbolInstruction(const Operation& op, InstructionBuilder& builder);
Instruction MakeBuiltinInstruction(const Operation& op, InstructionBuilder& builder);

}  // namespace pir
