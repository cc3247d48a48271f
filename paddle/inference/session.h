// A predictor, as both the Python and the C++ API see it. Any thread may call any method.
#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "paddle/inference/arrays.h"
#include "paddle/inference/lanes.h"
#include "paddle/inference/model.h"
#include "paddle/runtime/allocator.h"

namespace pir {

namespace gpu {
class Stream;
}

struct Hook {
  TensorHookFunc function;
  bool on_output = true;
  // If present, an output hook sees only these, and the rest of the model stays compiled.
  std::optional<std::vector<std::string>> tensors;
};

using Lod = std::vector<std::vector<size_t>>;

class Session {
 public:
  explicit Session(std::shared_ptr<Model> model);
  // Prints the profile, if one was asked for.
  ~Session();

  // A session made with it is a clone.
  const std::shared_ptr<Model>& model() const { return model_; }

  // Checks the inputs, and runs. `interrupt` is called now and then, and stops the run by throwing.
  void Run(const std::function<void()>& interrupt = {});

  // Both take effect from the next run. A hook for named tensors makes that run compile.
  int64_t AddHook(Hook hook);
  void RemoveHook(int64_t id);

  // Gives most scratch memory back to the system. Returns how much went back.
  size_t Shrink();
  // The runs that were meant for the optimised plan, and that the reference plan answered.
  int64_t fallback_count() const { return fallback_count_; }
  // Where the time went, for each plan that has run: "optimised" and "reference".
  std::map<std::string, std::vector<ProfileEntry>> ProfileEntries();
  // The same, as tables.
  std::string Profile();
  // For a caller that shows the profile itself.
  void SilenceProfile() { is_profile_silenced_ = true; }

 private:
  friend class Handle;

  // An interpreter, and the plan of which it is a clone.
  struct Runner {
    PirInterpreter& For(const Plan& wanted);

    Plan plan;
    std::unique_ptr<PirInterpreter> interpreter;
  };
  struct Runners {
    Runner optimised;
    Runner reference;
    size_t io_bytes = 0;  // Of the latest run.
  };
  struct Hooks {
    std::map<int64_t, Hook> by_id;
    std::shared_ptr<Plans> tapped;  // Only this session runs them.
  };

  Tensors Execute(Runners& runners, const Tensors& inputs, const std::function<void()>& interrupt);
  std::shared_ptr<Plans> PlansWith(const std::vector<std::string>& taps);

  const std::shared_ptr<Model> model_;
  const std::unique_ptr<gpu::Stream> stream_;  // Null unless the model is compiled for a GPU.
  Arena arena_;               // For inputs, and for the copies that the user is given.
  Guarded<Runners> runners_;  // Held throughout a run.
  Guarded<Hooks> hooks_;
  Guarded<Lanes> lanes_;
  Guarded<std::map<const Port*, Lod>> lods_;
  std::atomic<int64_t> next_hook_id_ = 0;
  std::atomic<int64_t> fallback_count_ = 0;
  std::atomic<bool> is_profile_silenced_ = false;
};

// One input or output of a session, which it keeps alive.
class Handle {
 public:
  // These throw for an unknown name.
  static Handle Input(std::shared_ptr<Session> session, const std::string& name);
  static Handle Output(std::shared_ptr<Session> session, const std::string& name);

  const Port& port() const { return *port_; }
  bool is_output() const { return is_output_; }

  // Only for inputs.
  void Reshape(Ints shape);
  void CopyFrom(const ArrayView& array);
  // Runs read `tensor` itself, and never write it.
  void Share(Tensor tensor);

  // The values, which must not be changed, and may be on a GPU. Throws if there are none yet.
  Tensor value() const;
  // The same, or absent.
  Tensor TryValue() const;
  // A copy of `value()` on the host, in memory that is recycled when the copy is dropped.
  Tensor Copy(const Tensor& value) const;
  void Copy(const Tensor& value, void* to) const;

  // That of the latest Reshape or data.
  std::optional<Ints> TryShape() const;
  Ints shape() const { return TryShape().value_or(Ints{0}); }
  // That of the data; before any, the declared one.
  DataType dtype() const;

  void set_lod(Lod lod);
  Lod lod() const;

 private:
  Handle(std::shared_ptr<Session> session, const std::string& name, bool is_output);
  void RequireInput(const char* action) const;
  int threads() const { return session_->model()->options().threads; }

  std::shared_ptr<Session> session_;
  bool is_output_;
  size_t index_;
  const Port* port_;
};

// The input that each tensor of a list is for: by name if those are the inputs', else by position.
std::vector<std::string> InputOrder(const Model& model, const std::vector<std::string>& names);

std::vector<std::string> Names(const std::vector<Port>& ports);

}  // namespace pir
