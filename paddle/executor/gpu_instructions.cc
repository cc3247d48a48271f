// Copies between places, and the few ops that have a GPU kernel of their own.
#include "paddle/executor/gpu_instructions.h"

#include <algorithm>

#include "paddle/dialect/op/attributes.h"
#include "paddle/dialect/op/tracer.h"
#include "paddle/dialect/pd_kernel/kernel_dialect.h"
#include "paddle/executor/plan.h"
#include "paddle/gpu/ordering.h"
#include "paddle/gpu/stream.h"

namespace pir {
namespace {

// Each takes one tensor, and attributes that InferMeta has checked.
struct GpuKernel {
  std::string_view op;
  std::span<const DataType> dtypes;  // Empty for all.
  Tensors (*run)(const Tensor& x, const Arguments& arguments);
};

constexpr GpuKernel kKernels[] = {
    {"prim.reshape",
     {},
     [](const Tensor& x, const Arguments& a) {
       return Tensors{x.Reshaped(ToInts(std::get<Shape>(a[1])))};
     }},
    {"prim.top_k", gpu::kOrderingTypes,
     [](const Tensor& x, const Arguments& a) {
       return gpu::TopK(x, std::get<Dim>(a[1]).value(), std::get<bool>(a[2]));
     }},
    {"prim.scan", gpu::kOrderingTypes,
     [](const Tensor& x, const Arguments& a) {
       return Tensors{gpu::Scan(x, std::get<ScalarOp>(a[1]), std::get<int64_t>(a[2]))};
     }},
};

class GpuKernelInstruction final : public InstructionBase {
 public:
  GpuKernelInstruction(PhiKernelOp op, const GpuKernel& kernel, InstructionBuilder& builder)
      : InstructionBase(*op.operation(), builder),
        record_(op.record()),
        kernel_(kernel),
        attributes_(ReadAttributes(record_, op.attributes())) {}

  void Run(Frame& frame) const override {
    const Tensor x = operands_[0].Take(frame.scope).tensor;
    try {
      Arguments arguments = attributes_;
      arguments[0] = Var(Meta{x.dtype(), ToShape(x.shape())});
      for (Argument& argument : arguments) EvaluateDims(argument, frame.symbols);
      record_.infer_meta(arguments);
      Tensors results = kernel_.run(x, arguments);
      for (size_t i = 0; i < results_.size(); ++i)
        frame.scope[results_[i]].tensor = std::move(results[i]);
    } catch (Error& error) {
      Explain(error, {{StrCat("x: ", Variable{x})}});
      throw;
    }
    if (frame.profile) gpu::Stream::Current().Wait();
  }

  std::vector<ProfileEntry> Profile(const Frame& frame) const override {
    return {Total(frame, "GPU " + Name())};
  }

 private:
  const OpRecord& record_;
  const GpuKernel& kernel_;
  const Arguments attributes_;
};

// Only the copy to the host waits, since what follows it reads the values.
class CopyInstruction final : public InstructionBase {
 public:
  CopyInstruction(const ::pir::Operation& op, Place to, InstructionBuilder& builder)
      : InstructionBase(op, builder), to_(to) {}

  void Run(Frame& frame) const override {
    gpu::Stream& stream = gpu::Stream::Current();
    Variable x = operands_[0].Take(frame.scope);
    x.tensor = to_ == Place::kGPU ? stream.ToDevice(x.tensor) : stream.ToHost(x.tensor);
    frame.scope[results_[0]] = std::move(x);
    if (frame.profile) stream.Wait();
  }

  std::vector<ProfileEntry> Profile(const Frame& frame) const override {
    return {Total(frame, Name())};
  }

 private:
  const Place to_;
};

}  // namespace

KernelTable GpuKernels() {
  KernelTable table;
  for (const GpuKernel& kernel : kKernels) {
    kernel.dtypes.empty() ? table.RegisterGpuKernel(kernel.op)
                          : table.RegisterGpuKernel(kernel.op, kernel.dtypes);
  }
  return table;
}

Instruction MakeGpuInstruction(const Operation& op, InstructionBuilder& builder) {
  const auto phi = op.dyn_cast<PhiKernelOp>();
  if (!phi || phi.kernel_key().backend != Place::kGPU) return nullptr;
  if (const std::optional<Place> to = CopyDestination(op))
    return std::make_unique<CopyInstruction>(op, *to, builder);
  const auto* kernel = std::ranges::find(kKernels, phi.op_name(), &GpuKernel::op);
  if (kernel == std::end(kKernels))
    Throw<Unimplemented>("there is no kernel of ", phi.op_name(), " for ", phi.kernel_key());
  return std::make_unique<GpuKernelInstruction>(phi, *kernel, builder);
}

}  // namespace pir
