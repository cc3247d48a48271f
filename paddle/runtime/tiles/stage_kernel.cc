#include "paddle/runtime/tiles/stage_kernel.h"

#include <algorithm>
#include <chrono>

#include "paddle/runtime/allocator.h"
#include "paddle/runtime/kernel_summary.h"
#include "paddle/runtime/threads.h"
#include "paddle/runtime/tiles/runs.h"
#include "paddle/runtime/tiles/tile_plan.h"
#include "paddle/runtime/timeline.h"

namespace pir {
namespace {

void Collect(std::span<const Dim> dims, std::vector<Symbol>& symbols) {
  for (const Dim& dim : dims) dim.CollectSymbols(symbols);
}

// Stores the symbols' values in `known`, and returns whether any has changed.
bool Update(std::span<const Symbol> which, std::span<const int64_t> symbols, Ints& known) {
  bool changed = false;
  known.resize(which.size());
  for (size_t i = 0; i < which.size(); ++i) {
    changed |= std::exchange(known[i], symbols[which[i].id]) != symbols[which[i].id];
  }
  return changed;
}

}  // namespace

class StageKernel::Runner : public Instance {
 public:
  Runner(const StageKernel& kernel, bool profile) : kernel_(kernel), program_(kernel.program_) {
    if (!profile) return;
    for (const CompiledStage& stage : program_.stages)
      profile_.push_back({.name = stage.name, .sources = stage.sources, .key = &stage});
  }

  Tensors Run(std::span<const Tensor> inputs, std::span<const int64_t> symbols) override {
    const DenormalScope flush(true);
    timeline_ = profile_.empty() ? nullptr : Timeline::Current();
    Prepare(symbols);
    for (const int index : input_buffers_) {
      const StageBuffer& buffer = program_.buffers[index];
      const Tensor& input = inputs[buffer.input];
      PIR_REQUIRE(input.dtype() == buffer.dtype && input.numel() == sized_->buffers[index].size,
                  "an operand of a compiled kernel is not as its type says");
      addresses_[index] = input.data();
    }
    // The results outlive the workspace, so they must not lie above it in the arena.
    Tensors results = AllocateResults(inputs);
    const int64_t bytes = plan_->workspace_bytes + plan_->scratch_bytes * threads_;
    const std::shared_ptr<void> memory = bytes > 0 ? Allocate(bytes) : nullptr;
    workspace_ = static_cast<std::byte*>(memory.get());

    for (const Chain& chain : plan_->chains) {
      if (chain.tasks.size() == 1) {
        RunTask(chain.tasks[0], 0);
      } else {
        ParallelFor(std::ssize(chain.tasks),
                    [&](int64_t i, int slot) { RunTask(chain.tasks[i], slot); });
      }
      if (!profile_.empty()) Account(chain, symbols);
    }
    return results;
  }

  std::vector<ProfileEntry> Profile() const override { return profile_; }

 private:
  struct Stage {
    Ints arguments;
    Ints offsets;  // Of each view, in bytes.
  };

  // One for each thread, a cache line apart.
  struct alignas(kAlignment) Slot {
    std::vector<KernelBuffer> buffers;
    std::vector<double> seconds;
    std::vector<Span> spans;
  };

  void Prepare(std::span<const int64_t> symbols) {
    const bool resized = Update(kernel_.plan_symbols_, symbols, plan_values_);
    const bool moved = Update(kernel_.argument_symbols_, symbols, argument_values_);
    const bool replan = resized || !ready_ || threads_ != ThreadCount();
    if (!replan && !moved) return;
    ready_ = false;
    if (replan) Replan(symbols);
    for (size_t i = 0; i < stages_.size(); ++i) BindStage(sized_->stages[i], symbols, stages_[i]);
    for (const SizedStage& stage : sized_->setup) RunSetup(stage, symbols);
    ready_ = true;
  }

  void Replan(std::span<const int64_t> symbols) {
    threads_ = ThreadCount();
    sized_ = std::make_unique<SizedProgram>(program_, symbols);
    plan_ = std::make_unique<TilePlan>(*sized_, threads_);
    stages_.resize(sized_->stages.size());
    addresses_.assign(program_.buffers.size(), nullptr);
    input_buffers_.clear();
    for (int i = 0; i < std::ssize(program_.buffers); ++i) {
      addresses_[i] = program_.buffers[i].constant.data();
      if (program_.buffers[i].input >= 0) input_buffers_.push_back(i);
    }
    kept_.clear();
    for (const SizedStage& stage : sized_->setup) {
      const ArenaScope outlives_the_run(nullptr);
      const int buffer = stage.output().buffer();
      addresses_[buffer] = static_cast<std::byte*>(
          kept_.emplace_back(Allocate(sized_->buffers[buffer].bytes())).get());
    }
    result_shapes_.clear();
    for (const StageResult& result : program_.results) {
      result_shapes_.push_back(Evaluate(result.shape, symbols));
    }
    size_t views = 0;
    for (const SizedStage& stage : sized_->stages) views += stage.footprints.size();
    slots_.assign(threads_,
                  {std::vector<KernelBuffer>(views + 4), std::vector<double>(profile_.size())});
  }

  void RunSetup(const SizedStage& sized, std::span<const int64_t> symbols) {
    Stage stage;
    BindStage(sized, symbols, stage);
    std::vector<KernelBuffer> buffers;
    for (const Footprint& footprint : sized.footprints)
      buffers.push_back(Locate(footprint, stage.offsets[buffers.size()], 0, 0));
    Launch(sized, stage, buffers.data(), {0, sized.points()}, {0, sized.panels}, slots_[0]);
  }

  // Generated code checks no address, so this is where each view is held within its buffer.
  void BindStage(const SizedStage& sized, std::span<const int64_t> symbols, Stage& stage) const {
    const CompiledStage& compiled = program_.stages[sized.index];
    stage.arguments.clear();
    for (const Dim& argument : compiled.arguments)
      stage.arguments.push_back(argument.Evaluate(symbols));
    stage.offsets.clear();
    for (size_t i = 0; i < compiled.views.size(); ++i) {
      const SizedBuffer& buffer = sized_->buffers[compiled.views[i].buffer];
      const Range extent = sized.footprints[i].extent();
      const int64_t offset = extent.empty() ? 0 : compiled.views[i].offset.Evaluate(symbols);
      PIR_REQUIRE(offset >= -extent.begin && offset <= buffer.size - extent.end, compiled.name,
                  " reaches outside a tensor");
      stage.offsets.push_back(offset * buffer.element_bytes);
    }
  }

  Tensors AllocateResults(std::span<const Tensor> inputs) {
    Tensors results;
    results.reserve(result_shapes_.size());
    for (const StageResult& result : program_.results) {
      const StageBuffer& buffer = program_.buffers[result.buffer];
      const Ints& shape = result_shapes_[results.size()];
      const size_t first =
          std::ranges::find(program_.results, result.buffer, &StageResult::buffer) -
          program_.results.begin();
      const Tensor& shared = buffer.input >= 0        ? inputs[buffer.input]
                             : first < results.size() ? results[first]
                                                      : buffer.constant;
      results.push_back(shared ? shared.Reshaped(shape) : Tensor::Empty(buffer.dtype, shape));
      PIR_REQUIRE(results.back().numel() == sized_->buffers[result.buffer].size,
                  "a result of a compiled kernel is not as its type says");
      addresses_[result.buffer] = results.back().data();
    }
    return results;
  }

  // Where a view is for a call that starts at `row`. A block is placed as if it began at point 0.
  KernelBuffer Locate(const Footprint& footprint, int64_t offset, int64_t row, int slot) const {
    const Placement& placement = plan_->placements[footprint.buffer()];
    auto* const no_limit =
        reinterpret_cast<std::byte*>(UINTPTR_MAX);  // NOLINT(performance-no-int-to-ptr)
    if (placement.kind == Placement::Kind::kOutside) {
      return {addresses_[footprint.buffer()] + offset, no_limit, 0};
    }
    std::byte* start =
        placement.host < 0 ? workspace_ + placement.offset : addresses_[placement.host];
    if (placement.kind == Placement::Kind::kWhole) return {start + offset, no_limit, 0};
    start += plan_->workspace_bytes + slot * plan_->scratch_bytes;
    const int64_t period = placement.period * sized_->buffers[footprint.buffer()].element_bytes;
    if (placement.kind == Placement::Kind::kBlock) return {start + offset, nullptr, period};
    const int64_t laps = footprint.Elements(row).begin / placement.period;
    return {start + offset - laps * period, start + period, period};
  }

  void RunTask(const Task& task, int slot) {
    for (const Call& call : task) {
      const pir::Run& run = plan_->runs[call.run];
      const int64_t row = sized_->stages[run.first_stage].points_per_row;
      KernelBuffer* buffer = slots_[slot].buffers.data();
      for (int stage = run.first_stage; stage < run.end_stage; ++stage) {
        const int64_t* offset = stages_[stage].offsets.data();
        for (const Footprint& footprint : sized_->stages[stage].footprints) {
          *buffer++ = Locate(footprint, *offset++, call.points.begin / row, slot);
        }
      }
      for (int64_t begin = call.points.begin, origin = 0; begin < call.points.end;) {
        // Blocks, which have no limit, slide along with the points.
        for (KernelBuffer& block : std::span(slots_[slot].buffers.data(), buffer)) {
          if (block.limit == nullptr) block.data -= (begin - origin) * block.period;
        }
        const Range points = {begin, BlockEnd(*sized_, run, {begin, call.points.end})};
        RunBlock(run, points, call.panels, slots_[slot]);
        origin = std::exchange(begin, points.end);
      }
    }
  }

  void RunBlock(const pir::Run& run, Range points, Range panels, Slot& slot) const {
    const KernelBuffer* buffers = slot.buffers.data();
    for (int i = run.first_stage; i < run.end_stage; ++i) {
      const SizedStage& stage = sized_->stages[i];
      if (!stage.prepares_next) {
        Launch(stage, stages_[i], buffers, points,
               {panels.begin, std::min(panels.end, stage.panels)}, slot);
        buffers += stage.footprints.size();
        continue;
      }
      const SizedStage& next = sized_->stages[++i];
      const KernelBuffer* next_buffers = buffers + stage.footprints.size();
      const int64_t each = next.panels / stage.panels;
      const int64_t end = std::min(panels.end, next.panels);
      for (int64_t group = panels.begin / each; group * each < end; ++group) {
        Launch(stage, stages_[i - 1], buffers, points, {group, group + 1}, slot);
        Launch(next, stages_[i], next_buffers, points,
               {std::max(group * each, panels.begin), std::min((group + 1) * each, end)}, slot);
      }
      buffers = next_buffers + next.footprints.size();
    }
  }

  void Launch(const SizedStage& sized, const Stage& stage, const KernelBuffer* buffers,
              Range points, Range panels, Slot& slot) const {
    using Clock = std::chrono::steady_clock;
    const Clock::time_point start = profile_.empty() ? Clock::time_point() : Clock::now();
    const int32_t failed = program_.stages[sized.index].function(
        buffers, stage.arguments.data(), points.begin, points.end, panels.begin, panels.end);
    PIR_REQUIRE(failed == 0, "an index is out of range, or an integer is divided by zero");
    if (profile_.empty()) return;
    const Clock::time_point end = Clock::now();
    slot.seconds[sized.index] += std::chrono::duration<double>(end - start).count();
    if (timeline_ == nullptr) return;
    const auto thread = static_cast<int>(&slot - slots_.data());
    slot.spans.push_back({profile_[sized.index].key, thread, start, end});
  }

  // A stage is charged its mean time over the threads at work.
  void Account(const Chain& chain, std::span<const int64_t> symbols) {
    for (Slot& slot : slots_) {
      if (timeline_ != nullptr) timeline_->Add(slot.spans);
      slot.spans.clear();
    }
    const int end = plan_->runs[chain.end_run - 1].end_stage;
    for (int i = plan_->runs[chain.first_run].first_stage; i < end; ++i) {
      const SizedStage& stage = sized_->stages[i];
      ProfileEntry& entry = profile_[stage.index];
      entry.calls += 1;
      entry.shape = Evaluate(program_.stages[stage.index].domain, symbols);
      for (Slot& slot : slots_) {
        entry.seconds += std::exchange(slot.seconds[stage.index], 0) /
                         static_cast<double>(std::min<size_t>(chain.tasks.size(), threads_));
      }
      const int64_t flops = program_.stages[stage.index].flops_per_point.Evaluate(symbols);
      entry.flops += static_cast<double>(flops) * static_cast<double>(stage.points());
      for (const Footprint& footprint : stage.footprints) {
        const SizedBuffer& buffer = sized_->buffers[footprint.buffer()];
        if (plan_->placements[footprint.buffer()].kind > Placement::Kind::kWhole) continue;
        entry.bytes += static_cast<double>(footprint.extent().size() * buffer.element_bytes);
      }
    }
  }

  const StageKernel& kernel_;
  const StageProgram& program_;
  std::vector<ProfileEntry> profile_;
  Timeline* timeline_ = nullptr;  // That of the current run.

  bool ready_ = false;
  int threads_ = 0;
  Ints plan_values_;
  Ints argument_values_;
  std::unique_ptr<SizedProgram> sized_;
  std::unique_ptr<TilePlan> plan_;
  std::vector<Stage> stages_;
  std::vector<int> input_buffers_;
  std::vector<Ints> result_shapes_;
  std::vector<std::shared_ptr<void>> kept_;  // What the setup wrote.

  std::vector<std::byte*> addresses_;  // Of the buffers that are outside the workspace.
  std::byte* workspace_ = nullptr;
  std::vector<Slot> slots_;
};

StageKernel::StageKernel(StageProgram program) : program_(std::move(program)) {
  for (const StageBuffer& buffer : program_.buffers) buffer.size.CollectSymbols(plan_symbols_);
  for (const StageResult& result : program_.results) Collect(result.shape, plan_symbols_);
  for (const CompiledStage& stage : program_.stages) {
    Collect(stage.arguments, argument_symbols_);
    Collect(stage.domain, plan_symbols_);
    if (stage.window) {
      Collect(stage.window->pads, plan_symbols_);
      Collect(stage.window->image, plan_symbols_);
    }
    for (const View& view : stage.views) {
      Collect(view.strides, plan_symbols_);
      Collect({{view.reach, view.reach_back}}, plan_symbols_);
      // Where a loop reads its next slice of an operand has no bearing on the plan.
      const StageBuffer& buffer = program_.buffers[view.buffer];
      view.offset.CollectSymbols(buffer.input >= 0 || buffer.constant ? argument_symbols_
                                                                      : plan_symbols_);
    }
  }
}

std::string StageKernel::Summary() const { return SummaryOf(program_.stages); }

std::unique_ptr<CompiledKernel::Instance> StageKernel::Instantiate(bool profile) const {
  return std::make_unique<Runner>(*this, profile);
}

}  // namespace pir
