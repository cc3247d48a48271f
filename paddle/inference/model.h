// What a predictor and its clones share: a model's signature, and its two plans.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>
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

// A model's two plans, with taps on the named tensors. Each is built when it is first needed.
//
// The optimised plan is compiled for the extents that the inputs declare. Those are only a first
// guess: when an input differs, the plan is replaced by one in which the differing dims are
// dynamic. Dims never become static again, so this ends after a few times, and usually after one.
class Plans {
 public:
  explicit Plans(const Model& model, std::vector<std::string> taps = {})
      : model_(model), taps_(std::move(taps)) {}

  const std::vector<std::string>& taps() const { return taps_; }

  // Builds the plan that the settings ask for now, from the model's program as it was loaded.
  void Prepare(std::unique_ptr<Program> program);

  Plan Reference();

  // Calls `run` on an optimised plan that suits the inputs. If there is none, or if it throws
  // InvalidArgument, `fallback` gives the answer or the error.
  Tensors RunOptimised(const Tensors& inputs, FunctionRef<Tensors(const Plan&)> run,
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

  std::unique_ptr<Program> Load() const;
  void Start(State& state, std::unique_ptr<Program> program) const;
  Plan Compile(std::unique_ptr<Program> program, const std::vector<Port>& inputs) const;
  // Null on failure, which is remembered.
  Plan Recompile(State& state, const std::vector<Port>& inputs) const;

  const Model& model_;
  const std::vector<std::string> taps_;
  Guarded<State> optimised_;
  Guarded<Plan> reference_;
};

// Any thread may use it.
class Model {
 public:
  // Loads the model, and builds the plan that the settings ask for.
  explicit Model(Settings settings);

  const std::string& name() const { return source_.name(); }
  bool ir_optim() const { return ir_optim_; }
  const PipelineOptions& options() const { return options_; }
  const std::vector<Port>& inputs() const { return inputs_; }
  const std::vector<Port>& outputs() const { return outputs_; }

  // The source program, anew and in a context of its own. A plan that consumes it is thus the only
  // owner of the original weights, and frees each as soon as it has been transformed.
  std::unique_ptr<Program> Load() const;

  Plans& plans() { return plans_; }

 private:
  const ModelSource source_;
  const bool ir_optim_;
  const PipelineOptions options_;
  std::vector<Port> inputs_;
  std::vector<Port> outputs_;
  Plans plans_{*this};
};

}  // namespace pir
