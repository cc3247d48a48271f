#include "paddle/inference/session.h"

#include <algorithm>
#include <cstdio>
#include <set>
#include <utility>

#include "paddle/gpu/stream.h"
#include "paddle/inference/profile.h"
#include "paddle/lowering/taps.h"
#include "paddle/runtime/threads.h"

namespace pir {
namespace {

void CheckInput(const Port& port, const Tensor& input) {
  PIR_REQUIRE(input, "input '", port.name, "' has not been set");
  PIR_REQUIRE(input.dtype() == port.dtype, "input '", port.name, "' is ", input.dtype(),
              ", but the model expects ", port.dtype);
  PIR_REQUIRE(!port.dims || port.dims->size() == input.shape().size(), "input '", port.name,
              "' has shape ", input.shape(), ", but the model expects rank ", port.dims->size(),
              ", as in ", *port.dims);
}

std::string Describe(const std::vector<Port>& ports, const Tensors& inputs) {
  std::string text;
  for (size_t i = 0; i < ports.size(); ++i) {
    text += StrCat("\n  input '", ports[i].name, "' has shape ", inputs[i].shape());
    if (ports[i].dims) text += StrCat("; the model declares ", *ports[i].dims);
  }
  return text;
}

// A session's hooks, as they stand when a run starts.
class ActiveHooks {
 public:
  explicit ActiveHooks(const std::map<int64_t, Hook>& hooks) {
    for (const auto& [id, hook] : hooks) {
      (hook.tensors ? on_taps_ : hook.on_output ? on_output_ : on_input_).push_back(hook);
    }
  }

  bool see_every_op() const { return !on_input_.empty() || !on_output_.empty(); }

  std::vector<std::string> taps() const {
    std::set<std::string> names;
    for (const Hook& hook : on_taps_) names.insert(hook.tensors->begin(), hook.tensors->end());
    return {names.begin(), names.end()};
  }

  // The interpreter keeps pointers to this object, so call this before each of its runs.
  void SetOn(PirInterpreter& interpreter) const {
    using Functions = std::vector<PirHookFunc>;
    interpreter.SetInputHooks(on_input_.empty() ? Functions()
                                                : Functions{ForEachInputTensor(Call(on_input_))});
    interpreter.SetOutputHooks(
        on_output_.empty() ? Functions() : Functions{ForEachOutputTensor(Call(on_output_))});
    interpreter.SetTapHook(Call(on_taps_));
  }

 private:
  static TensorHookFunc Call(const std::vector<Hook>& hooks) {
    return [&hooks](const std::string& op, const std::string& name, const Tensor& tensor) {
      for (const Hook& hook : hooks) {
        if (hook.tensors && std::ranges::count(*hook.tensors, name) == 0) continue;
        hook.function(op, name, tensor);
      }
    };
  }

  std::vector<Hook> on_input_;
  std::vector<Hook> on_output_;
  std::vector<Hook> on_taps_;
};

}  // namespace

Session::Session(std::shared_ptr<Model> model)
    : model_(std::move(model)),
      stream_(model_->options().gpu && model_->ir_optim()
                  ? std::make_unique<gpu::Stream>(gpu::OpenDevice(*model_->options().gpu))
                  : nullptr) {}

Session::~Session() {
  if (!model_->options().profile || is_profile_silenced_) return;
  try {
    std::fputs(Profile().c_str(), stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "paddle-ir: cannot print the profile: %s\n", error.what());
  }
}

PirInterpreter& Session::Runner::For(const Plan& wanted) {
  if (plan != wanted) {
    interpreter = wanted->Clone();
    plan = wanted;
  }
  return *interpreter;
}

void Session::Run(const std::function<void()>& interrupt) {
  const std::vector<Port>& ports = model_->inputs();
  const auto runners = runners_.Lock();
  const Lanes::Ticket ticket = lanes_.Lock()->BeginRun(ports.size());
  for (size_t i = 0; i < ports.size(); ++i) CheckInput(ports[i], ticket.inputs[i]);

  const ThreadScope threads(model_->options().threads);
  Tensors outputs;
  try {
    outputs = Execute(*runners, ticket.inputs, interrupt);
  } catch (const InvalidArgument& error) {
    Throw(model_->name(), ": ", error.what(), Describe(ports, ticket.inputs));
  }

  runners->io_bytes = 0;
  for (const Tensor& input : ticket.inputs) runners->io_bytes += input.bytes();
  for (Tensor& output : outputs) {
    if (std::ranges::count(ticket.borrowed, output.data()) > 0) output = gpu::Clone(output);
    runners->io_bytes += output.bytes();
  }
  lanes_.Lock()->EndRun(ticket, std::move(outputs));
}

Tensors Session::Execute(Runners& runners, const Tensors& inputs,
                         const std::function<void()>& interrupt) {
  const ActiveHooks hooks(hooks_.Lock()->by_id);
  const std::shared_ptr<Plans> plans = PlansWith(hooks.taps());
  const auto run = [&](Runner& runner, const Plan& plan) {
    PirInterpreter& interpreter = runner.For(plan);
    hooks.SetOn(interpreter);
    return interpreter.Run(inputs, interrupt);
  };
  if (!model_->ir_optim() || hooks.see_every_op())
    return run(runners.reference, plans->Reference());

  const auto run_optimised = [&](const Plan& plan) {
    if (!stream_) return run(runners.optimised, plan);
    Tensors outputs;
    stream_->Run([&] { outputs = run(runners.optimised, plan); });
    return outputs;
  };
  const auto fallback = [&] {
    Tensors outputs = run(runners.reference, plans->Reference());
    ++fallback_count_;
    return outputs;
  };
  return plans->RunOptimised(inputs, run_optimised, fallback);
}

std::shared_ptr<Plans> Session::PlansWith(const std::vector<std::string>& taps) {
  if (taps.empty()) return {model_, &model_->plans()};
  const auto hooks = hooks_.Lock();
  // Plans with more taps than are wanted serve too.
  if (!hooks->tapped || !std::ranges::includes(hooks->tapped->taps(), taps)) {
    hooks->tapped = std::make_shared<Plans>(*model_, taps);
  }
  return hooks->tapped;
}

int64_t Session::AddHook(Hook hook) {
  if (hook.tensors) InsertTaps(*model_->Load(), *hook.tensors);  // Refuses unknown names now.
  const int64_t id = next_hook_id_++;
  hooks_.Lock()->by_id.emplace(id, std::move(hook));
  return id;
}

void Session::RemoveHook(int64_t id) {
  // The hook is destroyed last, outside the lock, since that runs the user's code.
  std::map<int64_t, Hook>::node_type removed;
  const auto hooks = hooks_.Lock();
  removed = hooks->by_id.extract(id);
  if (hooks->by_id.empty()) hooks->tapped = nullptr;
}

size_t Session::Shrink() {
  // Some clients call this after every run, and fresh pages would cost them dearly. What stays,
  // with inputs and outputs of up to half of it, is under the promised 32 MB.
  constexpr size_t kKept = 26 << 20;
  const auto runners = runners_.Lock();
  lanes_.Lock()->Prune();
  const size_t keep = kKept - std::min(runners->io_bytes, kKept / 2);
  const size_t for_copies = std::min(runners->io_bytes, keep / 4);

  size_t returned = arena_.Shrink(for_copies) + (stream_ ? stream_->Shrink() : 0);
  size_t for_scratch = keep - for_copies;
  for (const Runner* runner : {&runners->optimised, &runners->reference}) {
    if (runner->interpreter) returned += runner->interpreter->Shrink(std::exchange(for_scratch, 0));
  }
  return returned;
}

std::map<std::string, std::vector<ProfileEntry>> Session::ProfileEntries() {
  if (!model_->options().profile) Throw<Error>("profiling is off; enable it in the Config");
  const auto runners = runners_.Lock();
  std::map<std::string, std::vector<ProfileEntry>> entries;
  for (const auto& [plan, runner] :
       {std::pair("optimised", &runners->optimised), std::pair("reference", &runners->reference)}) {
    if (runner->interpreter) entries[plan] = runner->interpreter->Profile();
  }
  return entries;
}

std::string Session::Profile() {
  std::string text;
  for (const auto& [plan, entries] : ProfileEntries()) {
    text += StrCat(model_->name(), ", ", plan, " plan\n", FormatProfile(entries));
  }
  return text;
}

Handle::Handle(std::shared_ptr<Session> session, const std::string& name, bool is_output)
    : session_(std::move(session)), is_output_(is_output) {
  const Model& model = *session_->model();
  const std::vector<Port>& ports = is_output ? model.outputs() : model.inputs();
  index_ = std::ranges::find(ports, name, &Port::name) - ports.begin();
  if (index_ == ports.size()) {
    Throw<Error>(model.name(), " has no ", is_output ? "output" : "input", " named '", name,
                 "'; it has ", Names(ports));
  }
  port_ = &ports[index_];
}

Handle Handle::Input(std::shared_ptr<Session> session, const std::string& name) {
  return {std::move(session), name, false};
}

Handle Handle::Output(std::shared_ptr<Session> session, const std::string& name) {
  return {std::move(session), name, true};
}

void Handle::RequireInput(const char* action) const {
  if (is_output_) Throw<Error>("cannot ", action, " '", port_->name, "': it is an output");
}

void Handle::Reshape(Ints shape) {
  RequireInput("reshape");
  session_->lanes_.Lock()->Announce(index_, std::move(shape));
}

void Handle::CopyFrom(const ArrayView& array) {
  RequireInput("set");
  // The lock is held throughout, so that no run starts on a recycled buffer that is half written.
  const auto lanes = session_->lanes_.Lock();
  Tensor value = lanes->Recycle(index_);
  if (value.dtype() != array.dtype || value.shape() != array.shape) {
    const ArenaScope arena(&session_->arena_);
    gpu::Stream* stream = session_->stream_.get();
    value = stream != nullptr ? stream->pinned().Empty(array.dtype, array.shape)
                              : Tensor::Empty(array.dtype, array.shape);
  }
  CopyArray(array, value.data(), threads());
  lanes->SetInput(index_, std::move(value), /*borrowed=*/false);
}

void Handle::Share(Tensor tensor) {
  RequireInput("set");
  session_->lanes_.Lock()->SetInput(index_, std::move(tensor), /*borrowed=*/true);
}

Tensor Handle::TryValue() const {
  const auto lanes = session_->lanes_.Lock();
  return is_output_ ? lanes->Output(index_) : lanes->Input(index_);
}

Tensor Handle::value() const {
  if (Tensor tensor = TryValue()) return tensor;
  if (is_output_) Throw<Error>("output '", port_->name, "' has no value until a run has finished");
  Throw<Error>("input '", port_->name, "' has not been set");
}

Tensor Handle::Copy(const Tensor& value) const {
  Tensor copy(value.dtype(), value.shape(), session_->arena_.Allocate(value.bytes()));
  Copy(value, copy.data());
  return copy;
}

void Handle::Copy(const Tensor& value, void* to) const {
  if (gpu::Device* device = gpu::DeviceOf(value))
    return device->Copy(to, value.data(), value.bytes());
  CopyTensor(value, to, threads());
}

std::optional<Ints> Handle::TryShape() const {
  if (!is_output_) {
    if (auto announced = session_->lanes_.Lock()->Announced(index_)) return announced;
  }
  const Tensor tensor = TryValue();
  return tensor ? std::optional(tensor.shape()) : std::nullopt;
}

DataType Handle::dtype() const {
  const Tensor tensor = TryValue();
  return tensor ? tensor.dtype() : port_->dtype;
}

void Handle::set_lod(Lod lod) { (*session_->lods_.Lock())[port_] = std::move(lod); }

Lod Handle::lod() const { return (*session_->lods_.Lock())[port_]; }

std::vector<std::string> InputOrder(const Model& model, const std::vector<std::string>& names) {
  std::vector<std::string> inputs = Names(model.inputs());
  PIR_REQUIRE(names.size() == inputs.size(), "the list has ", names.size(), " tensors, but ",
              model.name(), " takes ", inputs.size(), ": ", inputs);
  return std::ranges::is_permutation(names, inputs) ? names : inputs;
}

std::vector<std::string> Names(const std::vector<Port>& ports) {
  std::vector<std::string> names;
  names.reserve(ports.size());
  for (const Port& port : ports) names.push_back(port.name);
  return names;
}

}  // namespace pir
