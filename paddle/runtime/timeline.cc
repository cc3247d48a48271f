#include "paddle/runtime/timeline.h"

#include <algorithm>
#include <utility>

namespace pir {
namespace {

thread_local Timeline* current_timeline = nullptr;

}  // namespace

Timeline::Timeline() : previous_(std::exchange(current_timeline, this)) {
  spans_.reserve(kMaxSpans);  // Growing would show as a pause in the run.
}

Timeline::~Timeline() { current_timeline = previous_; }

Timeline* Timeline::Current() { return current_timeline; }

void Timeline::Add(std::span<const Span> spans) {
  spans = spans.first(std::min(spans.size(), kMaxSpans - spans_.size()));
  spans_.insert(spans_.end(), spans.begin(), spans.end());
}

}  // namespace pir
