#include "paddle/inference/guarded.h"

#include <pthread.h>

#include "paddle/common/errors.h"

namespace pir {
namespace {

uint32_t generation = 1;  // Changes only while the process has a single thread.

[[maybe_unused]] const int kForkHandler = pthread_atfork(nullptr, nullptr, [] { ++generation; });

}  // namespace

bool RobustMutex::Lock() {
  for (;;) {
    const uint32_t previous = holder_.exchange(generation);
    if (previous != generation) {
      thread_ = std::this_thread::get_id();
      return previous == 0;
    }
    if (thread_ == std::this_thread::get_id()) {
      Throw<Error>("a predictor cannot be run from within its own run; use a clone in the hook");
    }
    holder_.wait(generation);
  }
}

void RobustMutex::Unlock() {
  thread_ = std::thread::id();
  holder_ = 0;
  holder_.notify_one();
}

}  // namespace pir
