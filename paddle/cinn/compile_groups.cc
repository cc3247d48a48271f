#include "paddle/cinn/compile_groups.h"

#include <sys/mman.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "paddle/cinn/code_cache.h"
#include "paddle/cinn/generator.h"
#include "paddle/cinn/stages/build_stages.h"
#include "paddle/cinn/stages/schedule.h"
#include "paddle/common/logging.h"
#include "paddle/dialect/op/parameters.h"
#include "paddle/ir/builder.h"
#include "paddle/runtime/threads.h"
#include "paddle/runtime/tiles/runs.h"
#include "paddle/runtime/tiles/stage_kernel.h"
#include "paddle/transforms/ir_tracer.h"

namespace pir::cinn {
namespace {

// The distinct kernels of a program, in executable memory.
class Library {
 public:
  explicit Library(const CompileOptions& options) : options_(options) {}

  // Returns the kernel's number. It must outlive Build.
  size_t Add(const Stage& kernel) {
    const auto [entry, is_new] =
        numbers_.emplace(StrCat(options_.target.isa, " ", kernel), kernels_.size());
    if (is_new) kernels_.push_back({&entry->first, &kernel});
    return entry->second;
  }

  std::shared_ptr<const void> Build() {
    if (kernels_.empty()) return nullptr;
    const CodeCache cache(options_.cache_folder);
    std::vector<Kernel*> missing;
    for (Kernel& kernel : kernels_) {
      kernel.image = cache.Load(*kernel.key).value_or("");
      if (kernel.image.empty()) missing.push_back(&kernel);
    }
    const std::shared_ptr<const Generator> generator =
        !missing.empty() || IsLogged(3) ? Generator::Open() : nullptr;
    ParallelFor(std::ssize(missing), [&](int64_t i, int /*slot*/) {
      missing[i]->image = generator->Assemble(*missing[i]->stage, options_.target);
      cache.Store(*missing[i]->key, missing[i]->image);
    });
    if (!missing.empty()) cache.Trim();
    for (const Kernel& kernel : kernels_) {
      PIR_VLOG(2, kernel.stage->name, ": ", *kernel.key);
      PIR_VLOG(3, generator->AssemblyText(*kernel.stage, options_.target));
    }
    return Load();
  }

  StageFunction function(size_t number) const { return kernels_[number].function; }

 private:
  struct Kernel {
    const std::string* key;
    const Stage* stage;
    Image image;
    StageFunction function = nullptr;
  };

  std::shared_ptr<const void> Load() {
    size_t size = 0;
    for (const Kernel& kernel : kernels_)
      size += RoundUp(std::ssize(kernel.image), kImageAlignment);
    void* pages = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) throw std::bad_alloc();
    const std::shared_ptr<void> owner(pages, [size](void* start) { munmap(start, size); });
    char* next = static_cast<char*>(pages);
    for (Kernel& kernel : kernels_) {
      std::ranges::copy(kernel.image, next);
      kernel.function = reinterpret_cast<StageFunction>(next);
      next += RoundUp(std::ssize(kernel.image), kImageAlignment);
    }
    if (mprotect(pages, size, PROT_READ | PROT_EXEC) != 0) {
      Throw<Unimplemented>(
          "this system does not let generated code run; call switch_ir_optim(False)");
    }
    __builtin___clear_cache(static_cast<char*>(pages), next);
    return owner;
  }

  const CompileOptions& options_;
  std::map<std::string, size_t> numbers_;
  std::vector<Kernel> kernels_;
};

}  // namespace

void CompileGroups(Program& program, const CompileOptions& options) {
  struct Job {
    GroupOp group;
    std::vector<Value> operands;
    StageGraph graph;
    ScheduledGroup scheduled;
    std::vector<size_t> kernels;
  };
  std::optional<RecycleScope> recycle(std::in_place);
  std::vector<Job> jobs;
  program.module_op()->Walk([&](Operation* op) {
    if (auto group = op->dyn_cast<GroupOp>()) {
      jobs.push_back({group, KernelOperands(group), BuildStages(group, options.target)});
    }
  });
  // The stages now hold the weights. Once the program lets go of them, packing frees each in turn.
  for (const Job& job : jobs) {
    const std::vector<Value> used = GetUsedExternalValues(*job.group.operation());
    job.group.block().clear();
    for (const Value value : used) {
      if (value.use_empty() && IsConstant(value)) value.defining_op()->Erase();
    }
  }
  EraseUnusedParameters(program);

  Library library(options);
  Arena weights;
  for (Job& job : jobs) {
    job.scheduled = Schedule(std::move(job.graph), options.target, weights, options.allow_16_bit);
    for (const Stage& kernel : job.scheduled.kernels) job.kernels.push_back(library.Add(kernel));
  }
  recycle.reset();
  const std::shared_ptr<const void> code = library.Build();

  // From last to first, so that no job's operand has been replaced before it is used.
  for (Job& job : jobs | std::views::reverse) {
    StageProgram& stages = job.scheduled.program;
    stages.code = code;
    for (size_t i = 0; i < job.kernels.size(); ++i)
      stages.stages[i].function = library.function(job.kernels[i]);
    const auto kernel = Builder(job.group).Build<JitKernelOp>(
        job.operands, job.group->result_types(), std::make_shared<StageKernel>(std::move(stages)));
    job.group->ReplaceAllUsesWith(kernel->results());
    job.group->Erase();
  }
  TrimHeap();
}

}  // namespace pir::cinn
