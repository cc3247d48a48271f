#include "paddle/gpu/launch_kernel.h"

#include <algorithm>
#include <list>

#include "paddle/common/logging.h"
#include "paddle/gpu/sized_program.h"
#include "paddle/gpu/stream.h"
#include "paddle/runtime/kernel_summary.h"

namespace pir::gpu {
namespace {

// A steady loop alternates between two sets of addresses, since the last outputs are still alive.
// This many remembered runs serve two shapes.
constexpr size_t kRecentRuns = 4;
// Fewer launches than this cost no more than a graph's one.
constexpr size_t kLeastGraphSteps = 3;
// A recording fails if another thread synchronises the whole GPU meanwhile, so it is tried again.
constexpr size_t kMaxFailures = 4;

class SymbolCollector {
 public:
  explicit SymbolCollector(std::vector<Symbol>& symbols) : symbols_(symbols) {}

  void operator()(const Dim& dim) const { dim.CollectSymbols(symbols_); }
  void operator()(const Shape& dims) const { std::ranges::for_each(dims, *this); }
  void operator()(const View& view) const { Add(view.offset, view.strides); }
  void operator()(const ProductViews& views) const {
    Add(views.x, views.weights, views.out, views.bias, views.residual);
  }
  void operator()(const MatmulCall& call) const {
    Add<ProductViews>(call, call.domain, call.depth, call.x_step, call.weights_step);
  }
  void operator()(const ConvolutionCall& call) const {
    Add<ProductViews>(call, call.image, call.domain);
  }
  void operator()(const KernelCall& call) const {
    Add(call.blocks);
    for (const KernelArgument& argument : call.arguments) Add(argument.number);
  }

  template <typename... Parts>
  void Add(const Parts&... parts) const {
    ((*this)(parts), ...);
  }

 private:
  std::vector<Symbol>& symbols_;
};

}  // namespace

class LaunchKernel::Runner : public Instance {
 public:
  Runner(const LaunchKernel& kernel, bool profile)
      : kernel_(kernel), program_(kernel.program_), addresses_(program_.buffers.size()) {
    for (size_t i = 0; i < addresses_.size(); ++i)
      addresses_[i] = program_.buffers[i].constant.data();
    if (!profile) return;
    for (const Launch& launch : program_.launches)
      profile_.push_back({launch.name, launch.sources});
  }

  Tensors Run(std::span<const Tensor> inputs, std::span<const int64_t> symbols) override {
    Stream& stream = Stream::Current();
    Ints key;  // All that the launches depend on.
    for (const Symbol symbol : kernel_.symbols_) key.push_back(symbols[symbol.id]);
    if (!sized_ || key != sizes_) {
      sized_ = std::make_unique<SizedProgram>(program_, symbols);
      sizes_ = key;
    }
    const std::shared_ptr<void> workspace = stream.arena().Allocate(sized_->workspace_bytes());
    sized_->Locate(static_cast<std::byte*>(workspace.get()), addresses_);
    key.push_back(reinterpret_cast<intptr_t>(workspace.get()));
    for (int i = 0; const StageBuffer& buffer : program_.buffers) {
      if (buffer.input >= 0) key.push_back(Adopt(i, inputs[buffer.input]));
      ++i;
    }
    Tensors results;
    for (const StageResult& result : program_.results) {
      results.push_back(Result(result, Evaluate(result.shape, symbols), inputs, results));
      key.push_back(Adopt(result.buffer, results.back()));
    }
    key.push_back(stream.arena().epoch());
    profile_.empty() ? Dispatch(key, stream) : Measure(stream);
    return results;
  }

  std::vector<ProfileEntry> Profile() const override {
    std::vector<ProfileEntry> entries = profile_;
    std::erase_if(entries, [](const ProfileEntry& entry) { return entry.calls == 0; });
    return entries;
  }

 private:
  struct Recent {
    Ints key;
    std::unique_ptr<Graph> graph;
  };

  // Returns the address.
  int64_t Adopt(int buffer, const Tensor& tensor) {
    PIR_CHECK(DeviceOf(tensor) != nullptr);
    PIR_REQUIRE(
        tensor.dtype() == program_.buffers[buffer].dtype && tensor.numel() == sized_->size(buffer),
        "an operand or a result of a compiled kernel is not as its type says");
    return reinterpret_cast<intptr_t>(addresses_[buffer] = tensor.data());
  }

  Tensor Result(const StageResult& result, Ints shape, std::span<const Tensor> inputs,
                const Tensors& earlier) const {
    const StageBuffer& buffer = program_.buffers[result.buffer];
    const size_t first = std::ranges::find(program_.results, result.buffer, &StageResult::buffer) -
                         program_.results.begin();
    const Tensor& shared = buffer.input >= 0        ? inputs[buffer.input]
                           : first < earlier.size() ? earlier[first]
                                                    : buffer.constant;
    return shared ? shared.Reshaped(std::move(shape))
                  : Stream::Current().arena().Empty(buffer.dtype, std::move(shape));
  }

  void Enqueue(const SizedProgram::Step& step, Stream& stream) const {
    try {
      sized_->Enqueue(step, addresses_, stream.status(), stream.queue());
    } catch (Error& error) {
      error.AddContext(program_.launches[step.launch].name);
      throw;
    }
  }

  void Dispatch(const Ints& key, Stream& stream) {
    const auto enqueue = [&] {
      for (const SizedProgram::Step& step : sized_->steps()) Enqueue(step, stream);
    };
    if (failures_ >= kMaxFailures || sized_->steps().size() < kLeastGraphSteps) return enqueue();
    const auto seen = std::ranges::find(recent_, key, &Recent::key);
    if (seen == recent_.end()) {
      enqueue();
      recent_.push_front({key});
      if (recent_.size() > kRecentRuns) recent_.pop_back();
      return;
    }
    recent_.splice(recent_.begin(), recent_, seen);
    try {
      if (!seen->graph) seen->graph = stream.queue().Record(enqueue);
    } catch (const DeviceError& error) {
      PIR_VLOG(1, "no CUDA graph for ", kernel_.Summary(), ": ", error.what());
      ++failures_;
      return enqueue();
    }
    seen->graph->Launch();
  }

  void Measure(Stream& stream) {
    for (const SizedProgram::Step& step : sized_->steps()) {
      const Launch& launch = program_.launches[step.launch];
      ProfileEntry& entry = profile_[step.launch];
      entry.seconds += stream.queue().Time([&] { Enqueue(step, stream); });
      entry.calls += 1;
      double flops = launch.multiplies.empty() ? 0 : 2;
      for (const Dim& factor : launch.multiplies) flops *= static_cast<double>((*sized_)(factor));
      entry.flops += flops;
      for (const int buffer : launch.buffers) {
        entry.bytes +=
            static_cast<double>(sized_->size(buffer) * SizeOf(program_.buffers[buffer].dtype));
      }
    }
  }

  const LaunchKernel& kernel_;
  const LaunchProgram& program_;
  std::vector<ProfileEntry> profile_;

  Ints sizes_;
  std::unique_ptr<SizedProgram> sized_;
  std::vector<std::byte*> addresses_;
  std::list<Recent> recent_;  // The latest first.
  size_t failures_ = 0;
};

LaunchKernel::LaunchKernel(LaunchProgram program) : program_(std::move(program)) {
  const SymbolCollector collect(symbols_);
  for (const StageBuffer& buffer : program_.buffers) collect(buffer.size);
  for (const Access& access : program_.accesses) collect.Add(access.view, access.extents);
  for (const Launch& launch : program_.launches) {
    collect.Add(launch.condition, launch.multiplies);
    std::visit(collect, launch.call);
  }
}

std::string LaunchKernel::Summary() const { return SummaryOf(program_.launches); }

std::unique_ptr<CompiledKernel::Instance> LaunchKernel::Instantiate(bool profile) const {
  return std::make_unique<Runner>(*this, profile);
}

}  // namespace pir::gpu
