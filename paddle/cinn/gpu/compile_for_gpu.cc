#include "paddle/cinn/gpu/compile_for_gpu.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>

#include "paddle/cinn/code_cache.h"
#include "paddle/cinn/generator.h"
#include "paddle/cinn/gpu/folding.h"
#include "paddle/cinn/gpu/mapping.h"
#include "paddle/cinn/stages/build_stages.h"
#include "paddle/common/logging.h"
#include "paddle/dialect/op/parameters.h"
#include "paddle/gpu/launch_kernel.h"
#include "paddle/gpu/memory.h"
#include "paddle/ir/builder.h"
#include "paddle/runtime/threads.h"
#include "paddle/transforms/ir_tracer.h"
#include "paddle/transforms/size_hints.h"

namespace pir::cinn {
namespace {

// A generated product loads an operand for every few multiplies, so a large GPU's L1 caches hold it
// to some 4e12 a second. This many take about as long as the launch that its epilogue saves.
constexpr double kSmallProduct = 1 << 23;
// Products of this share of that stay small at any likely batch size.
constexpr double kTinyShare = 1.0 / 64;
// A sum of such limits still fits an integer.
constexpr double kMaxSmallProduct = 1e14;

// The distinct kernels of a program.
class Library {
 public:
  explicit Library(const GpuCompileOptions& options)
      : device_(*options.device), cache_(options.cache_folder) {}

  // The plans are parameterized. What is new is compiled on all the threads.
  std::vector<std::shared_ptr<const gpu::Module>> Get(std::span<const KernelPlan> plans) {
    std::vector<Modules::iterator> entries;
    std::vector<size_t> missing;
    for (const KernelPlan& plan : plans) {
      const auto [entry, is_new] = modules_.try_emplace(StrCat(kGpuTarget.isa, " ", plan));
      if (is_new) missing.push_back(entries.size());
      entries.push_back(entry);
    }
    ParallelFor(std::ssize(missing), [&](int64_t i, int /*slot*/) {
      auto& [key, module] = *entries[missing[i]];
      std::optional<std::string> ptx = cache_.Load(key);
      if (!ptx) {
        std::call_once(opened_, [&] { generator_ = Generator::Open(); });
        cache_.Store(key, ptx.emplace(generator_->AssemblePtx(plans[missing[i]])));
        has_stored_ = true;
      }
      PIR_VLOG(2, key);
      PIR_VLOG(3, *ptx);
      module = device_.AddModule(*std::move(ptx));
    });
    std::vector<std::shared_ptr<const gpu::Module>> modules;
    for (const Modules::iterator entry : entries) modules.push_back(entry->second);
    return modules;
  }

  void Close() const {
    if (has_stored_) cache_.Trim();
  }

 private:
  using Modules = std::map<std::string, std::shared_ptr<const gpu::Module>>;

  gpu::Device& device_;
  const CodeCache cache_;
  Modules modules_;
  std::atomic<bool> has_stored_ = false;
  std::once_flag opened_;
  std::shared_ptr<const Generator> generator_;
};

// Not negative where the products that were taken for small ones still are, on the whole.
Dim SmallProductsHold(const StageGraph& graph, double limit) {
  Dim multiplies = 0;
  double typical = 0;
  for (const Stage& stage : graph.stages) {
    if (!SuitsLibrary(stage, graph)) continue;
    const Shape factors = MultipliesOf(stage);
    const double size = TypicalSize(factors);
    if (size <= limit * kTinyShare || size > limit) continue;
    multiplies += pir::Product(factors);
    typical += size;
  }
  return static_cast<int64_t>(2 * std::max(typical, limit)) - multiplies;
}

class GroupCompiler {
 public:
  explicit GroupCompiler(StageGraph graph) : graph_(std::move(graph)) {}

  // Whether a product is small may depend on the batch, and decides what can be fused around it. So
  // the program may hold two lists of launches, of which a run takes one.
  gpu::LaunchProgram Compile(const GpuCompileOptions& options, Library& library) && {
    for (const Stage& stage : graph_.stages)
      std::ranges::move(AccessesOf(stage), std::back_inserter(program_.accesses));
    WorkPlanner planner(graph_, options.precision);
    const double limit =
        std::clamp(options.small_product.value_or(kSmallProduct), 0.0, kMaxSmallProduct);
    const Dim are_small = SmallProductsHold(graph_, limit);
    const std::vector<Work> small = planner.Plan(limit);
    // Both lists are planned before either is mapped, since planning narrows buffers.
    if (are_small.bounds().min < 0) Append(planner.Plan(limit * kTinyShare), -are_small - 1);
    Append(small, are_small.bounds().min < 0 ? are_small : 0);

    const auto modules = library.Get(kernels_);
    for (auto module = modules.begin(); gpu::Launch & launch : program_.launches) {
      if (auto* call = std::get_if<gpu::KernelCall>(&launch.call)) call->module = *module++;
    }
    UploadConstants(*options.device);
    program_.buffers = std::move(graph_.buffers);
    program_.results = std::move(graph_.results);
    return std::move(program_);
  }

 private:
  void Append(std::span<const Work> work, const Dim& condition) {
    const Mapper mapper(work, graph_);
    for (size_t next = 0; next < work.size();) {
      gpu::Launch launch = work[next].launch;
      size_t count = 1;
      if (work[next].stage) {
        KernelPlan& plan = kernels_.emplace_back(mapper.Map(next));
        const std::vector<gpu::KernelArgument> arguments = Parameterize(plan, graph_.buffers);
        for (const gpu::KernelArgument& argument : arguments) {
          if (argument.buffer >= 0) launch.buffers.push_back(argument.buffer);
        }
        launch.call = gpu::KernelCall{nullptr, plan.blocks, plan.threads, arguments};
        count = plan.stages.size();
      }
      for (const Work& fused : work.subspan(next + 1, count - 1)) Absorb(launch, fused.launch);
      launch.name = "GPU " + launch.name;
      launch.condition = condition;
      program_.launches.push_back(std::move(launch));
      next += count;
    }
  }

  static void Absorb(gpu::Launch& launch, const gpu::Launch& other) {
    launch.name += " + " + other.name;
    if (launch.sources.find(other.sources) == std::string::npos)
      launch.sources += (launch.sources.empty() ? "" : " ") + other.sources;
    if (other.multiplies.empty()) return;
    const Dim own = launch.multiplies.empty() ? 0 : pir::Product(launch.multiplies);
    launch.multiplies = {own + pir::Product(other.multiplies)};
  }

  // Originals that have been narrowed or rearranged are dropped.
  void UploadConstants(gpu::Device& device) {
    Tensors constants(graph_.buffers.size());
    const auto keep = [&](int buffer) { constants[buffer] = graph_.buffers[buffer].constant; };
    for (const gpu::Launch& launch : program_.launches) std::ranges::for_each(launch.buffers, keep);
    for (const StageResult& result : graph_.results) keep(result.buffer);
    constants = gpu::Upload(device, constants);
    for (size_t i = 0; i < constants.size(); ++i) graph_.buffers[i].constant = constants[i];
  }

  StageGraph graph_;
  gpu::LaunchProgram program_;
  std::vector<KernelPlan> kernels_;  // In the order of their launches.
};

}  // namespace

void CompileGroupsForGpu(Program& program, const GpuCompileOptions& options) {
  std::vector<GroupOp> groups;
  program.module_op()->Walk([&](Operation* op) {
    if (auto group = op->dyn_cast<GroupOp>()) groups.push_back(group);
  });
  Library library(options);
  for (GroupOp group : groups) {
    const std::vector<Value> used = GetUsedExternalValues(*group.operation());
    const auto kernel = std::make_shared<gpu::LaunchKernel>(
        GroupCompiler(BuildStages(group, kGpuTarget)).Compile(options, library));
    group->ReplaceAllUsesWith(
        Builder(group)
            .Build<JitKernelOp>(KernelOperands(group), group->result_types(), kernel)
            ->results());
    group->Erase();
    for (const Value value : used) {
      if (value.use_empty() && IsConstant(value)) value.defining_op()->Erase();
    }
  }
  EraseUnusedParameters(program);
  library.Close();
}

}  // namespace pir::cinn
