// What a predictor and its clones share: a model's signature, and its two plans.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "paddle/common/function_ref.h"
#include "paddle/executor/interpreter.h"
#include "paddle/inference/guarded.h"
#include "paddle/inference/settings.h"

namespace pir {

// An input or an output, as the program declares it.
struct Port {
  std::string name;
  DataType dtype;
  std::optional<Ints> dims;  // With kDynamicDim where any extent goes. Absent if any rank does.

  bool operator==(const Port&) const = default;
};

// An interpreter that never runs. Each predictor runs a clone of it.
using Plan = std::shared_ptr<const PirInterpreter>;

class Model;

// The optimised plan, compiled for the extents that the inputs declare. Those are only a first
// guess: when an input differs, the plan is replaced by one in which the differing dims are
// dynamic. Dims never become static again, so this ends after a few times, and usually after one.
class OptimisedPlan {
 public:
  // Compiles `program`, which is `model`'s as loaded, with taps on the named tensors.
  OptimisedPlan(const Model& model, std::unique_ptr<Program> program,
                std::vector<std::string> taps = {});

  const std::vector<std::string>& taps() const { return taps_; }

  // Calls `run` on a plan that suits the inputs. If there is none, or if it throws InvalidArgument,
  // `fallback` gives the answer or the error.
  Tensors Run(const Tensors& inputs, FunctionRef<Tensors(const Plan&)> run,
              FunctionRef<Tensors()> fallback);

 private:
  struct State {
    std::vector<Port> inputs;  // What `plan` was compiled for.
    Plan plan;                 // Null if the model cannot run on those extents.
    bool started = false;
    // A compilation was wasted on a bad input, so the next must wait for an input that is good.
    bool wary = false;
    std::vector<std::vector<Port>> failed;  // What could not be compiled.
  };

  void Start(State& state, std::unique_ptr<Program> program) const;
  Plan Compile(std::unique_ptr<Program> program, const std::vector<Port>& inputs) const;
  // Null on failure, which is remembered.
  Plan Recompile(State& state, const std::vector<Port>& inputs) const;

  const Model& model_;
  const std::vector<std::string> taps_;
  Guarded<State> state_;
};

// Any thread may use it.
class Model {
 public:
  // Loads the model, and builds the plan that the settings ask for.
  explicit Model(Settings settings);

  const std::string& name() const { return source_.name(); }
  const PipelineOptions& options() const { return options_; }
  const std::vector<Port>& inputs() const { return inputs_; }
  const std::vector<Port>& outputs() const { return outputs_; }

  // The source program, anew and in a context of its own. A plan that consumes it is thus the only
  // owner of the original weights, and frees each as soon as it has been transformed.
  std::unique_ptr<Program> Load() const;

  // Null after `switch_ir_optim(False)`.
  OptimisedPlan* optimised() { return optimised_ ? &*optimised_ : nullptr; }
  // Built on first use.
  Plan reference();

 private:
  const ModelSource source_;
  const PipelineOptions options_;
  std::vector<Port> inputs_;
  std::vector<Port> outputs_;
  std::optional<OptimisedPlan> optimised_;
  Guarded<Plan> reference_;
};

}  // namespace pir
