#include "paddle/executor/instruction.h"

#include <unordered_set>

#include "paddle/executor/plan.h"
#include "paddle/ir/builtin_attribute.h"
#include "paddle/runtime/timeline.h"

namespace pir {
namespace {

// Output hooks run before anything is released, so they see results that nobody reads.
void RunObserved(const InstructionBase& instruction, Frame& frame) {
  for (const PirHookFunc& hook : frame.hooks->input) hook(&instruction, frame.info, &frame.scope);
  const Clock::time_point start = Clock::now();
  instruction.Run(frame);
  Frame::State& state = frame.states[instruction.Index()];
  const Span span{&instruction, 0, start, Clock::now()};
  state.time += span.end - start;
  ++state.calls;
  if (Timeline* timeline = Timeline::Current()) timeline->Add({&span, 1});
  for (const PirHookFunc& hook : frame.hooks->output) hook(&instruction, frame.info, &frame.scope);
}

void Release(std::span<const int> ids, Scope& scope) {
  for (const int id : ids) scope[id] = {};
}

}  // namespace

InstructionBase::InstructionBase(const ::pir::Operation& op, InstructionBuilder& builder)
    : op_(op),
      index_(builder.Register(this)),
      dead_(builder.Ids(builder.liveness().DeadAfter(op))) {
  const auto id = op.attribute<Int64Attribute>(kOriginId);
  PIR_REQUIRE(id, op.name(), " is not lowered; run PdOpLowerToKernelPass first");
  id_ = id.data();
  results_ = builder.Ids(op.results());
  operands_.reserve(op.num_operands());
  for (size_t i = 0; i < op.num_operands(); ++i) {
    operands_.push_back(
        {builder.info().GetVarId(op.operand_source(i)), builder.liveness().IsLastUse(op, i)});
  }
}

std::vector<Value> InstructionBase::Inputs() const {
  std::vector<Value> inputs = op_.operands_source();
  if (op_.num_regions() == 0) return inputs;
  const std::unordered_set<Value> operands(inputs.begin(), inputs.end());
  for (const Value value : GetUsedExternalValues(op_)) {
    if (!operands.contains(value)) inputs.push_back(value);
  }
  return inputs;
}

ProfileEntry InstructionBase::Total(const Frame& frame, std::string name) const {
  const Frame::State& state = frame.states[index_];
  const auto source = op_.attribute<StrAttribute>("source");
  return {.name = std::move(name),
          .sources = source ? source.data() : OpLabel(op_, id_),
          .calls = state.calls,
          .seconds = std::chrono::duration<double>(state.time).count(),
          .key = this};
}

void InstructionBase::Explain(Error& error, std::span<const std::string> operands) const {
  std::string message = error.what();
  for (const std::string& operand : operands) message += "\n  " + operand;
  error = Error(std::move(message));
  error.AddContext(OpInMessage(op_, id_));
}

void InstructionBlock::Run(Frame& frame) const {
  Release(dead_on_entry, frame.scope);
  for (const Instruction& instruction : instructions) {
    if (frame.is_observed) [[unlikely]] {
      RunObserved(*instruction, frame);
    } else {
      instruction->Run(frame);
    }
    Release(instruction->Dead(), frame.scope);
  }
}

}  // namespace pir
