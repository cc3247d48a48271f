// When each part of a profiled run ran, and on which thread.
#pragma once

#include <chrono>
#include <cstddef>
#include <span>
#include <vector>

namespace pir {

struct Span {
  using Time = std::chrono::steady_clock::time_point;

  const void* key;  // That of a ProfileEntry.
  int thread;
  Time start;
  Time end;
};

// While it lives, it collects the spans of the profiled runs that this thread starts.
class Timeline {
 public:
  // Later spans are dropped. The largest real models have a few hundred thousand in a run.
  static constexpr size_t kMaxSpans = 1 << 20;

  Timeline();
  ~Timeline();
  Timeline(const Timeline&) = delete;
  Timeline& operator=(const Timeline&) = delete;

  // This thread's, or null.
  static Timeline* Current();

  void Add(std::span<const Span> spans);
  const std::vector<Span>& spans() const { return spans_; }

 private:
  Timeline* previous_;
  std::vector<Span> spans_;
};

}  // namespace pir
