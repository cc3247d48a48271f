#include "paddle/inference/model.h"

#include <algorithm>
#include <utility>

#include "paddle/common/flags.h"
#include "paddle/common/logging.h"
#include "paddle/dialect/dialects.h"
#include "paddle/dialect/op/types.h"
#include "paddle/dialect/pd_op/structure_ops.h"
#include "paddle/gpu/device.h"
#include "paddle/lowering/taps.h"
#include "paddle/runtime/threads.h"

namespace pir {
namespace {

Port PortOf(const std::string& name, Type type) {
  const auto dense = type.dyn_cast<DenseTensorType>();
  return {name, DataTypeOf(type), dense ? std::optional(dense.dims()) : std::nullopt};
}

void DeclareInputs(Program& program, const std::vector<Port>& inputs) {
  auto input = inputs.begin();
  for (Operation& op : *program.block()) {
    if (!op.isa<pd::DataOp>()) continue;
    if (const auto& dims = (input++)->dims) {
      op.result(0).set_type(op.result(0).type().dyn_cast<DenseTensorType>().WithDims(*dims));
    }
  }
}

// Height and width, if the dims may be an image's.
std::vector<size_t> SpatialAxes(const Ints& dims) {
  if (dims.size() != 4) return {};
  const auto is_channels = [](int64_t extent) { return extent >= 1 && extent <= 4; };
  if (is_channels(dims[3]) && !is_channels(dims[1])) return {1, 2};
  return {2, 3};
}

bool Fits(const std::vector<Port>& ports, const Tensors& inputs) {
  return std::ranges::equal(ports, inputs, [](const Port& port, const Tensor& input) {
    return !port.dims || AreShapesCompatible(*port.dims, input.shape());
  });
}

// Makes dynamic each dim in which an input differs. An image that differs in height will soon
// differ in width, so those go together.
std::vector<Port> Widened(std::vector<Port> ports, const Tensors& inputs) {
  for (size_t i = 0; i < ports.size(); ++i) {
    if (!ports[i].dims) continue;
    Ints& dims = *ports[i].dims;
    const std::vector<size_t> spatial = SpatialAxes(dims);
    for (size_t axis = 0; axis < dims.size(); ++axis) {
      if (dims[axis] == kDynamicDim || dims[axis] == inputs[i].shape()[axis]) continue;
      dims[axis] = kDynamicDim;
      if (std::ranges::count(spatial, axis) > 0) dims[spatial[0]] = dims[spatial[1]] = kDynamicDim;
    }
  }
  return ports;
}

std::optional<Tensors> TryRun(const Plan& plan, FunctionRef<Tensors(const Plan&)> run) {
  try {
    if (plan) return run(plan);
  } catch (const InvalidArgument& error) {
    PIR_VLOG(2, "the optimised plan declines the run: ", error.what());
  }
  return std::nullopt;
}

using Pipeline = std::unique_ptr<Program>(std::unique_ptr<Program>, const PipelineOptions&);

Plan MakePlan(const Model& model, Pipeline* lower, std::unique_ptr<Program> program) {
  const ThreadScope threads(model.options().threads);
  try {
    return std::make_shared<PirInterpreter>(lower(std::move(program), model.options()),
                                            ExecutionConfig{.profile = model.options().profile});
  } catch (Error& error) {
    error.AddContext(model.name());
    throw;
  }
}

PipelineOptions WithDefaults(PipelineOptions options) {
  if (options.threads <= 0) options.threads = DefaultThreadCount();
  options.print_ir |= ReadFlags().print_ir;
  // A Config may have been pickled on another machine.
  if (options.gpu && !FindGpuOrAnnounce()) options.gpu.reset();
  if (options.gpu) {
    const gpu::Properties device = gpu::Describe(*options.gpu);
    if (options.gpu_precision == DataType::kBFloat16 && device.capability < 80) {
      Throw<gpu::DeviceError>("GPU ", device.id, " (", device.name,
                              ") has no bfloat16, which needs compute capability 8.0; use Half");
    }
  }
  return options;
}

}  // namespace

void Plans::Prepare(std::unique_ptr<Program> program) {
  if (model_.ir_optim()) return Start(*optimised_.Lock(), std::move(program));
  *reference_.Lock() = MakePlan(model_, LowerReference, std::move(program));
}

std::unique_ptr<Program> Plans::Load() const {
  std::unique_ptr<Program> program = model_.Load();
  if (!taps_.empty()) InsertTaps(*program, taps_);
  return program;
}

Plan Plans::Reference() {
  const auto plan = reference_.Lock();
  if (!*plan) *plan = MakePlan(model_, LowerReference, Load());
  return *plan;
}

void Plans::Start(State& state, std::unique_ptr<Program> program) const {
  state.inputs = model_.inputs();
  try {
    state.plan = Compile(std::move(program), state.inputs);
  } catch (const InvalidArgument& error) {
    PIR_VLOG(1, "no plan for the declared extents: ", error.what());
  }
  state.started = true;
}

Plan Plans::Compile(std::unique_ptr<Program> program, const std::vector<Port>& inputs) const {
  for (const Port& input : inputs) {
    PIR_VLOG(1, model_.name(), ": compiling for ", input.name, input.dims.value_or(Ints()));
  }
  DeclareInputs(*program, inputs);
  return MakePlan(model_, LowerOptimised, std::move(program));
}

Plan Plans::Recompile(State& state, const std::vector<Port>& inputs) const {
  if (std::ranges::count(state.failed, inputs) > 0) return nullptr;
  try {
    return Compile(Load(), inputs);
  } catch (const gpu::DeviceError&) {
    throw;
  } catch (const Error& error) {
    PIR_VLOG(1, "no plan for the new extents: ", error.what());
    state.failed.push_back(inputs);
    return nullptr;
  }
}

Tensors Plans::RunOptimised(const Tensors& inputs, FunctionRef<Tensors(const Plan&)> run,
                            FunctionRef<Tensors()> fallback) {
  auto state = optimised_.Lock();
  if (!state->started) Start(*state, Load());

  // Dynamic extents are at least 1, so no other plan would take an empty input.
  const bool fits = Fits(state->inputs, inputs);
  if (fits || std::ranges::count(inputs, 0, &Tensor::numel) > 0) {
    const Plan plan = fits ? state->plan : nullptr;
    state.reset();
    std::optional<Tensors> outputs = TryRun(plan, run);
    return outputs ? std::move(*outputs) : fallback();
  }

  // The wider plan replaces the old one only once the input has proved to be good.
  const std::vector<Port> wider = Widened(state->inputs, inputs);
  Plan plan = std::exchange(state->wary, true) ? nullptr : Recompile(*state, wider);
  std::optional<Tensors> outputs = TryRun(plan, run);
  if (!outputs) {
    state.reset();
    outputs = fallback();
    state = optimised_.Lock();
    if (Fits(state->inputs, inputs) || Widened(state->inputs, inputs) != wider) {
      return std::move(*outputs);  // A clone has replaced the plan meanwhile.
    }
    if (!plan) plan = Recompile(*state, wider);
  }
  state->wary = false;
  if (plan) {
    state->inputs = wider;
    state->plan = std::move(plan);
  }
  return std::move(*outputs);
}

Model::Model(Settings settings)
    : source_(OpenModel(settings)),
      ir_optim_(settings.ir_optim),
      options_(WithDefaults(std::move(settings.pipeline))) {
  std::unique_ptr<Program> program = Load();
  for (Operation& op : *program->block()) {
    if (const auto data = op.dyn_cast<pd::DataOp>()) {
      inputs_.push_back(PortOf(data.input_name(), data.out().type()));
    } else if (const auto fetch = op.dyn_cast<pd::FetchOp>()) {
      outputs_.push_back(PortOf(fetch.output_name(), fetch.x().type()));
    }
  }
  plans_.Prepare(std::move(program));
}

std::unique_ptr<Program> Model::Load() const {
  const ThreadScope threads(options_.threads);
  return source_.Load(NewContext().get());
}

}  // namespace pir
