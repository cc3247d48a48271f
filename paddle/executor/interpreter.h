#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "paddle/executor/hooks.h"
#include "paddle/runtime/compiled_kernel.h"

namespace pir {

class Program;

struct ExecutionConfig {
  bool profile = false;
};

// Runs a lowered program. One thread at a time may use it; clones are independent of each other.
// After any exception it holds no tensor of that run, and is ready for the next.
class PirInterpreter {
 public:
  // `program` comes from PdOpLowerToKernelPass, and must not change afterwards.
  explicit PirInterpreter(std::shared_ptr<const Program> program, ExecutionConfig config = {});
  ~PirInterpreter();

  // Shares the program and its instructions, and starts with no hooks, memory or profile. It may
  // be called while another thread runs this interpreter.
  std::unique_ptr<PirInterpreter> Clone() const;

  const Program& program() const;
  // In the order of the `pd_op.data` and `pd_op.fetch` ops.
  const std::vector<std::string>& input_names() const;
  const std::vector<std::string>& output_names() const;

  // Inputs are never written, and their dtypes and shapes are not checked against the program's.
  // An output is never overwritten, but may share its buffer with an input, a parameter or another
  // output. `interrupt` is called about every 20 ms, and stops the run by throwing. Its exceptions,
  // and those of hooks, come out as they are. The caller opens the ThreadScope.
  Tensors Run(std::span<const Tensor> inputs, const std::function<void()>& interrupt = {});

  // Each replaces what was set before, from the next run on. A hook may call them.
  void SetInputHooks(std::vector<PirHookFunc> hooks);
  void SetOutputHooks(std::vector<PirHookFunc> hooks);
  // What each `pd_op.tap` calls.
  void SetTapHook(TensorHookFunc hook);

  // Gives free memory back to the system, but for `keep` bytes. Returns how much went back.
  size_t Shrink(size_t keep = 0);

  // The totals of all runs so far: a row for each plain kernel that has run, and for each part of
  // a compiled one, in program order. Empty unless the config asks for a profile.
  std::vector<ProfileEntry> Profile() const;

 private:
  struct Impl;
  explicit PirInterpreter(std::unique_ptr<Impl> impl);

  std::unique_ptr<Impl> impl_;
};

}  // namespace pir
