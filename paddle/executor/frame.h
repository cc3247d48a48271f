#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "paddle/executor/hooks.h"
#include "paddle/executor/scope.h"
#include "paddle/runtime/compiled_kernel.h"

namespace pir {

using Clock = std::chrono::steady_clock;

struct Hooks {
  std::vector<PirHookFunc> input;
  std::vector<PirHookFunc> output;
  TensorHookFunc tap;
};

// All that changes while a program runs. Instructions are shared, and each interpreter has a frame.
struct Frame {
  // What is kept for an instruction from run to run.
  struct State {
    std::unique_ptr<CompiledKernel::Instance> instance;
    int64_t calls = 0;
    Clock::duration time{};
  };

  void PollInterrupt() {
    constexpr std::chrono::milliseconds kInterval(20);
    if (interrupt == nullptr || Clock::now() - last_poll < kInterval) return;
    (*interrupt)();
    last_poll = Clock::now();
  }

  const ValueExecutionInfo* info = nullptr;
  Scope scope;
  std::vector<int64_t> symbols;  // By Symbol::id.
  std::vector<State> states;     // By InstructionBase::Index.
  bool profile = false;

  // These hold for one run.
  std::span<const Tensor> inputs;
  Tensors outputs;
  std::shared_ptr<const Hooks> hooks;
  bool is_observed = false;  // By a hook on every instruction, or by the profile.
  const std::function<void()>* interrupt = nullptr;
  Clock::time_point last_poll;

  // Scratch of the instruction that is running, kept for its capacity.
  Tensors arguments;
  std::vector<std::shared_ptr<void>> pinned;
};

}  // namespace pir
