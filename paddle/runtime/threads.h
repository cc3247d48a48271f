// One pool of workers for the process. They start on first use, spin briefly and then sleep, are
// not pinned, and are rebuilt after a fork. Callers that run at once share them.
#pragma once

#include <cstdint>

#include "paddle/common/function_ref.h"

namespace pir {

// The physical cores that affinity and the cgroup allow.
int AvailableCores();
// AvailableCores(), at most 8, or at most OMP_NUM_THREADS where that is set.
int DefaultThreadCount();

// While it lives, parallel work started on this thread uses up to `threads` threads, and never
// more than AvailableCores(). Outside any scope, work runs on the calling thread alone.
class ThreadScope {
 public:
  explicit ThreadScope(int threads);
  ~ThreadScope();
  ThreadScope(const ThreadScope&) = delete;
  ThreadScope& operator=(const ThreadScope&) = delete;

 private:
  int previous_;
};

// The threads that ParallelFor may use from here: 1 inside a task.
int ThreadCount();

// Runs `body(task, slot)` for each task below `tasks`. `slot` is below ThreadCount(), and no two
// tasks that run at once share one, so it can index scratch memory; the caller is slot 0.
// Slot s starts on the s-th share of the tasks, in order, so equal calls touch the same data on
// the same core; then it takes tasks that others have not begun, so a late worker delays nobody.
// Tasks run under the caller's floating-point mode. The first exception is rethrown.
void ParallelFor(int64_t tasks, FunctionRef<void(int64_t task, int slot)> body);

// Splits [0, size) into ranges of at least `grain` and runs `body(begin, end)` on each.
void ParallelRanges(int64_t size, int64_t grain, FunctionRef<void(int64_t, int64_t)> body);

// While it lives, this thread treats denormal numbers as zero, or does not.
class DenormalScope {
 public:
  explicit DenormalScope(bool flush);
  ~DenormalScope();
  DenormalScope(const DenormalScope&) = delete;
  DenormalScope& operator=(const DenormalScope&) = delete;

 private:
  uint64_t previous_;
};

}  // namespace pir
