// A value behind a lock that may be held for long, even across a fork.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <thread>

namespace pir {

// A fork cannot wait for a run or a compilation to end, so the child may inherit a lock whose
// holder does not exist there. This one is then simply taken over.
class RobustMutex {
 public:
  // False if it was taken over. Throws if this thread holds it already.
  [[nodiscard]] bool Lock();
  void Unlock();

 private:
  std::atomic<uint32_t> holder_ = 0;  // The generation of the holder's process, or 0.
  std::atomic<std::thread::id> thread_;
};

// `T()` must be a valid state: a value that a fork caught half changed is abandoned for it.
template <typename T>
class Guarded {
  struct Unlock {
    RobustMutex* mutex;
    void operator()(T* /*value*/) const { mutex->Unlock(); }
  };

 public:
  // The lock is held for as long as the pointer lives.
  std::unique_ptr<T, Unlock> Lock() {
    if (!mutex_.Lock()) std::construct_at(&value_);
    return {&value_, {&mutex_}};
  }

 private:
  RobustMutex mutex_;
  T value_;
};

}  // namespace pir
