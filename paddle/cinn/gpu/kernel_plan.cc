#include "paddle/cinn/gpu/kernel_plan.h"

#include <algorithm>
#include <ostream>
#include <utility>

#include "paddle/cinn/stages/kernel_arguments.h"

namespace pir::cinn {
namespace {

using pir::operator<<;  // NOLINT(misc-unused-using-decls): the one for Stage hides it.

// A kernel may have 4096 bytes of them.
constexpr size_t kMaxParameters = 512;

// `buffers` gains those that are new, and views are numbered by their places there.
void Parameterize(MappedStage& mapped, std::vector<int>& buffers, KernelArguments& numbers) {
  Stage& stage = mapped.stage;
  // The first index along each kind of axis is what the others leave over.
  for (Shape* extents : {&stage.domain, &stage.folded}) {
    if (!extents->empty()) extents->front() = 0;
    numbers.Replace(*extents);
  }
  for (View& view : stage.views) {
    numbers.Replace(view.offset);
    numbers.Replace(view.strides);
    if (view.buffer < 0) continue;
    const auto place = static_cast<int>(std::ranges::find(buffers, view.buffer) - buffers.begin());
    if (place == std::ssize(buffers)) buffers.push_back(view.buffer);
    view.buffer = place;
  }
  for (Node& node : stage.nodes) numbers.Replace(node);
  mapped.items = numbers.Add(mapped.items);
  numbers.Replace(mapped.block_items);
  numbers.Replace(mapped.steps);
}

}  // namespace

std::vector<gpu::KernelArgument> Parameterize(KernelPlan& plan,
                                              std::span<const StageBuffer> buffers) {
  std::vector<int> used;
  KernelArguments numbers;
  for (MappedStage& mapped : plan.stages) Parameterize(mapped, used, numbers);
  std::vector<gpu::KernelArgument> arguments;
  const std::map<int, int64_t> shared = std::exchange(plan.shared, {});
  for (const int buffer : used) {
    if (shared.contains(buffer)) {
      plan.shared[static_cast<int>(plan.buffers.size())] = shared.at(buffer);
    } else {
      arguments.push_back({buffer});
    }
    plan.buffers.push_back(buffers[buffer].dtype);
  }
  arguments.push_back({gpu::KernelArgument::kStatus});
  for (const Dim& number : numbers.values()) arguments.push_back({.number = number});
  plan.numbers = static_cast<int>(numbers.values().size());
  PIR_REQUIRE(arguments.size() <= kMaxParameters, "a GPU kernel needs over ", kMaxParameters,
              " parameters");
  return arguments;
}

std::ostream& operator<<(std::ostream& os, const KernelPlan& plan) {
  os << plan.threads << " threads, buffers " << plan.buffers << ", " << plan.numbers << " numbers";
  for (const auto& [buffer, elements] : plan.shared)
    os << ", " << elements << " of " << buffer << " shared";
  for (const MappedStage& mapped : plan.stages) {
    os << "\n"
       << mapped.block_items << " of " << mapped.items << " items, " << mapped.lanes
       << " lanes, teams of " << mapped.team << " for " << mapped.steps << " steps\n"
       << mapped.stage;
    for (size_t i = 0; const View& view : mapped.stage.views) {
      os << "\n  @" << i << " is in " << view.buffer << " from " << view.offset
         << (mapped.is_vector[i] ? " by vectors" : "");
      ++i;
    }
  }
  return os;
}

}  // namespace pir::cinn
