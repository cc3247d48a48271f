#include "paddle/cinn/gpu/kernel_plan.h"

#include <algorithm>
#include <bit>
#include <ostream>
#include <utility>

namespace pir::cinn {
namespace {

using pir::operator<<;  // NOLINT(misc-unused-using-decls): the one for Stage hides it.

// A kernel may have 4096 bytes of them.
constexpr size_t kMaxParameters = 512;

// Gives each distinct item the next place in a list.
template <typename T>
int PlaceIn(std::vector<T>& items, const T& item) {
  const auto place = static_cast<int>(std::ranges::find(items, item) - items.begin());
  if (place == std::ssize(items)) items.push_back(item);
  return place;
}

class Parameterizer {
 public:
  void Replace(MappedStage& mapped) {
    Stage& stage = mapped.stage;
    // The first index along each kind of axis is what the others leave over.
    for (Shape* extents : {&stage.domain, &stage.folded}) {
      if (!extents->empty()) extents->front() = 0;
      Replace(*extents);
    }
    for (View& view : stage.views) {
      if (view.buffer >= 0) view.buffer = PlaceIn(buffers, view.buffer);
      Replace(view.offset);
      Replace(view.strides);
    }
    for (Node& node : stage.nodes) Replace(node);
    mapped.items = Add(mapped.items);
    Replace(mapped.block_items);
    Replace(mapped.steps);
  }

  std::vector<int> buffers;
  Shape numbers;

 private:
  static Dim SymbolAt(int place) { return Dim(Symbol{place, Symbol::Kind::kInteger}); }

  Dim Add(const Dim& value) {
    numbers.push_back(value);
    return SymbolAt(static_cast<int>(numbers.size()) - 1);
  }

  void Replace(Dim& dim) {
    if (!dim.is_constant()) dim = SymbolAt(PlaceIn(numbers, dim));
  }

  void Replace(Shape& dims) {
    for (Dim& dim : dims) Replace(dim);
  }

  void Replace(Node& node) {
    Replace(node.number);
    Replace(node.step);
    const double value = node.literal.ToDouble();
    if (node.kind != Node::Kind::kLiteral || node.dtype != DataType::kFloat32 || value == 0) return;
    node.number = Add(std::bit_cast<uint32_t>(static_cast<float>(value)));
    node.literal = 0;
  }
};

}  // namespace

std::vector<gpu::KernelArgument> Parameterize(KernelPlan& plan,
                                              std::span<const StageBuffer> buffers) {
  Parameterizer found;
  for (MappedStage& mapped : plan.stages) found.Replace(mapped);
  std::vector<gpu::KernelArgument> arguments;
  const std::map<int, int64_t> shared = std::exchange(plan.shared, {});
  for (const int buffer : found.buffers) {
    if (shared.contains(buffer)) {
      plan.shared[static_cast<int>(plan.buffers.size())] = shared.at(buffer);
    } else {
      arguments.push_back({buffer});
    }
    plan.buffers.push_back(buffers[buffer].dtype);
  }
  arguments.push_back({gpu::KernelArgument::kStatus});
  for (const Dim& number : found.numbers) arguments.push_back({.number = number});
  plan.numbers = static_cast<int>(found.numbers.size());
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
