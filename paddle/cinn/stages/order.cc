#include "paddle/cinn/stages/order.h"

#include <algorithm>
#include <ranges>

#include "paddle/transforms/size_hints.h"

namespace pir::cinn {
namespace {

// A smaller tensor stays in the cache whatever the order.
constexpr double kLargeElements = 1 << 17;
// Sizes count as different from this ratio on. It also bounds the recursion below.
constexpr double kRatio = 1.5;

class Sorter {
 public:
  explicit Sorter(const StageGraph& graph) : entries_(graph.stages.size()) {
    std::vector<std::vector<int>> writers(graph.buffers.size());
    for (int i = 0; const Stage& stage : graph.stages) {
      Entry& entry = entries_[i];
      entry.written = TypicalSize(stage.domain);
      for (const View& view : stage.views | std::views::drop(1)) {
        if (view.buffer < 0) continue;
        double read = 0;
        for (const int writer : writers[view.buffer]) {
          entry.producers.push_back(writer);
          entries_[writer].consumers.push_back(i);
          read += entries_[writer].written;
        }
        entry.read = std::max(entry.read, read);
      }
      if (const auto* transform = std::get_if<Transform>(&stage.anchor)) {
        entry.written *=
            static_cast<double>(transform->vertical.size() * transform->horizontal.size());
      }
      writers[stage.views[0].buffer].push_back(i++);
    }
  }

  std::vector<int> Sort() && {
    for (int i = 0; i < std::ssize(entries_); ++i) {
      const Entry& entry = entries_[i];
      const bool waits =
          !entry.consumers.empty() && entry.written > std::max(kLargeElements, kRatio * entry.read);
      if (!waits) Place(i);
    }
    return order_;
  }

 private:
  struct Entry {
    double read = 0;  // Elements of its largest input that a stage makes.
    double written = 0;
    std::vector<int> producers;
    std::vector<int> consumers;
    bool begun = false;
    bool placed = false;
  };

  void Place(int stage) {
    Entry& entry = entries_[stage];
    if (std::exchange(entry.begun, true)) return;
    for (const int producer : entry.producers) Place(producer);
    order_.push_back(stage);
    entry.placed = true;
    // Side branches first, so that the model's next stage still leads on to its own.
    for (const int consumer : entry.consumers | std::views::reverse) {
      const Entry& next = entries_[consumer];
      const auto is_placed = [&](int producer) { return entries_[producer].placed; };
      if (next.read > std::max(kLargeElements, kRatio * next.written) &&
          std::ranges::all_of(next.producers, is_placed)) {
        Place(consumer);
      }
    }
  }

  std::vector<Entry> entries_;
  std::vector<int> order_;
};

}  // namespace

void OrderStages(StageGraph& graph) {
  std::vector<Stage> stages;
  for (const int index : Sorter(graph).Sort()) stages.push_back(std::move(graph.stages[index]));
  graph.stages = std::move(stages);
}

}  // namespace pir::cinn
