#include "paddle/executor/interpreter.h"

#include <algorithm>
#include <iterator>

#include "paddle/dialect/op/tracer.h"
#include "paddle/executor/plan.h"
#include "paddle/runtime/allocator.h"

namespace pir {

struct PirInterpreter::Impl {
  Impl(std::shared_ptr<const ExecutionPlan> shared, ExecutionConfig options)
      : plan(std::move(shared)), config(options) {
    frame.info = &plan->info;
    frame.scope = plan->info.initial_scope();
    frame.symbols.resize(plan->num_symbols);
    frame.states.resize(plan->instructions.size());
    frame.profile = config.profile;
  }

  // A run keeps the hooks that it began with, so they are never changed, only replaced.
  template <typename T>
  void SetHook(T Hooks::* member, T value) {
    auto changed = std::make_shared<Hooks>(*hooks);
    (*changed).*member = std::move(value);
    hooks = std::move(changed);
  }

  void BeginRun(std::span<const Tensor> inputs, const std::function<void()>& interrupt) {
    frame.outputs.resize(plan->output_names.size());
    frame.inputs = inputs;
    frame.hooks = hooks;
    frame.is_observed = config.profile || !hooks->input.empty() || !hooks->output.empty();
    frame.interrupt = interrupt ? &interrupt : nullptr;
    frame.last_poll = Clock::now();
  }

  Tensors EndRun() {
    frame.hooks = nullptr;
    frame.arguments.clear();
    frame.pinned.clear();
    return std::exchange(frame.outputs, {});
  }

  const std::shared_ptr<const ExecutionPlan> plan;
  const ExecutionConfig config;
  std::shared_ptr<const Hooks> hooks = std::make_shared<Hooks>();
  Arena arena;
  Frame frame;
};

PirInterpreter::PirInterpreter(std::shared_ptr<const Program> program, ExecutionConfig config)
    : impl_(std::make_unique<Impl>(std::make_shared<ExecutionPlan>(std::move(program)), config)) {}

PirInterpreter::PirInterpreter(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}

PirInterpreter::~PirInterpreter() = default;

std::unique_ptr<PirInterpreter> PirInterpreter::Clone() const {
  return std::unique_ptr<PirInterpreter>(
      new PirInterpreter(std::make_unique<Impl>(impl_->plan, impl_->config)));
}

const Program& PirInterpreter::program() const { return *impl_->plan->program; }

const std::vector<std::string>& PirInterpreter::input_names() const {
  return impl_->plan->input_names;
}

const std::vector<std::string>& PirInterpreter::output_names() const {
  return impl_->plan->output_names;
}

Tensors PirInterpreter::Run(std::span<const Tensor> inputs,
                            const std::function<void()>& interrupt) {
  PIR_REQUIRE(!impl_->frame.hooks, "a hook cannot start a run inside the run that called it");
  const std::vector<std::string>& names = input_names();
  PIR_REQUIRE(inputs.size() == names.size(), "the program has the inputs ", names, ", but got ",
              inputs.size(), " tensors");
  for (size_t i = 0; i < names.size(); ++i)
    PIR_REQUIRE(inputs[i], "the input ", names[i], " has no value");

  const ArenaScope arena(&impl_->arena);
  Tracer plain;  // The compiler may be tracing on this thread, and folding constants.
  impl_->BeginRun(inputs, interrupt);
  try {
    impl_->plan->main.Run(impl_->frame);
  } catch (...) {
    impl_->EndRun();
    impl_->frame.scope = impl_->plan->info.initial_scope();
    throw;
  }
  return impl_->EndRun();
}

void PirInterpreter::SetInputHooks(std::vector<PirHookFunc> hooks) {
  impl_->SetHook(&Hooks::input, std::move(hooks));
}

void PirInterpreter::SetOutputHooks(std::vector<PirHookFunc> hooks) {
  impl_->SetHook(&Hooks::output, std::move(hooks));
}

void PirInterpreter::SetTapHook(TensorHookFunc hook) {
  impl_->SetHook(&Hooks::tap, std::move(hook));
}

size_t PirInterpreter::Shrink(size_t keep) { return impl_->arena.Shrink(keep); }

std::vector<ProfileEntry> PirInterpreter::Profile() const {
  std::vector<ProfileEntry> rows;
  if (!impl_->config.profile) return rows;
  for (const InstructionBase* instruction : impl_->plan->instructions) {
    if (impl_->frame.states[instruction->Index()].calls == 0) continue;
    std::ranges::move(instruction->Profile(impl_->frame), std::back_inserter(rows));
  }
  return rows;
}

}  // namespace pir
