// A call of ParallelFor is a Job on the caller's stack, cut into one Share per slot. The caller
// offers each share to an idle worker, through that worker's mailbox, and sets to work. When no
// task is left to begin, it takes back the offers that were not accepted and waits for the others:
//
//   mailbox:  null --caller offers--> share --worker accepts--> &busy --worker is done--> null
//                                       '----caller takes it back--> null
//
// A worker touches a job only after accepting, so the job outlives every use of it.
#include "paddle/runtime/threads.h"

#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <exception>
#include <memory>
#include <utility>

namespace pir {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;
using enum std::memory_order;

constexpr int kMaxThreads = 128;
constexpr size_t kCacheLine = 64;

#if defined(__x86_64__)
constexpr uint64_t kFlushDenormals = 0x8040;  // MXCSR: flush to zero, and denormals are zero.
uint64_t FloatMode() { return __builtin_ia32_stmxcsr(); }
void SetFloatMode(uint64_t mode) { __builtin_ia32_ldmxcsr(mode); }
void Pause() { __builtin_ia32_pause(); }
#elif defined(__aarch64__)
constexpr uint64_t kFlushDenormals = 1 << 24;  // FPCR.FZ.
uint64_t FloatMode() {
  uint64_t mode;
  asm volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}
void SetFloatMode(uint64_t mode) { asm volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }
void Pause() { asm volatile("isb"); }
#else
#error "Only x86-64 and AArch64 are supported."
#endif

// Waits about as long as the gaps within a run last; false if that was not enough. After the first
// moments it yields, so that on a crowded machine the core goes to someone who has work.
template <typename Predicate>
bool SpinUntil(const Predicate& ready) {
  constexpr auto kYieldAfter = 4us;
  constexpr auto kGiveUpAfter = 150us;
  for (Clock::time_point start;;) {
    for (int i = 0; i < 32; ++i) {
      if (ready()) return true;
      Pause();
    }
    const auto now = Clock::now();
    if (start == Clock::time_point{}) start = now;
    if (now - start > kGiveUpAfter) return false;
    if (now - start > kYieldAfter) sched_yield();
  }
}

// std::atomic::wait would do, but for its own spinning and its table of waiters, which a fork
// breaks.
using Futex = std::atomic<uint32_t>;
void SleepWhile(Futex* word, uint32_t value) {
  while (word->load() == value) syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, value, nullptr);
}
void Wake(Futex* word) { syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, 1); }

struct ThreadState {
  int threads = 1;
  int cores = 1;
  int first_worker = 0;  // Callers that run at once each come back to the same workers.
  bool in_task = false;
};
constinit thread_local ThreadState this_thread;

class TaskScope {
 public:
  TaskScope() : previous_(std::exchange(this_thread.in_task, true)) {}
  ~TaskScope() { this_thread.in_task = previous_; }

 private:
  bool previous_;
};

// Where the i-th of `parts` nearly equal parts of [0, size) begins.
int64_t PartBegin(int64_t size, int64_t parts, int64_t i) {
  return i * (size / parts) + std::min(i, size % parts);
}

class Job;

// Consecutive tasks. Their owner takes them from the front, and anyone else from the back.
struct alignas(kCacheLine) Share {
  enum State : uint32_t { kRunning, kAwaited, kLeft };

  bool Claim() { return unclaimed.load(relaxed) > 0 && unclaimed.fetch_sub(1, relaxed) > 0; }

  void Leave() {
    // The share may be gone by the time of the wake-up, which uses only its address.
    if (state.exchange(kLeft, release) == kAwaited) Wake(&state);
  }

  void AwaitLeaving() {
    if (SpinUntil([&] { return state.load(acquire) == kLeft; })) return;
    uint32_t running = kRunning;
    if (state.compare_exchange_strong(running, kAwaited)) SleepWhile(&state, kAwaited);
  }

  Job* job;
  int slot;
  int64_t front;
  std::atomic<int64_t> back;
  std::atomic<int64_t> unclaimed;
  Futex state = kRunning;
};

class Job {
 public:
  Job(int64_t tasks, int slots, FunctionRef<void(int64_t, int)> body) : body_(body), slots_(slots) {
    for (int slot = 0; slot < slots; ++slot) {
      const int64_t begin = PartBegin(tasks, slots, slot);
      const int64_t end = PartBegin(tasks, slots, slot + 1);
      new (&shares_[slot]) Share{this, slot, begin, end, end - begin};
    }
  }

  int slots() const { return slots_; }
  uint64_t float_mode() const { return float_mode_; }
  Share* share(int slot) { return &shares_[slot]; }

  // Returns when every task has been begun by someone, or one has failed.
  void Work(int slot) noexcept {
    try {
      Share& own = shares_[slot];
      for (int64_t task = own.front; Claim(own); ++task) body_(task, slot);
      for (int i = 1; i < slots_; ++i) {
        Share& other = shares_[(slot + i) % slots_];
        while (Claim(other)) body_(other.back.fetch_sub(1, relaxed) - 1, slot);
      }
    } catch (...) {
      if (!failed_.exchange(true)) error_ = std::current_exception();
    }
  }

  void RethrowError() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  bool Claim(Share& share) const { return !failed_.load(relaxed) && share.Claim(); }

  const FunctionRef<void(int64_t, int)> body_;
  const int slots_;
  const uint64_t float_mode_ = FloatMode();
  std::atomic<bool> failed_ = false;
  std::exception_ptr error_;
  union {  // Only those in use are initialised.
    Share shares_[kMaxThreads];
  };
};

class alignas(2 * kCacheLine) Worker {  // Lines are prefetched in pairs.
 public:
  // False if the system refuses another thread.
  bool Start() {
    // The thread inherits the mask, and so never takes a signal that the host waits for.
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    pthread_t thread;
    const auto main = [](void* self) -> void* { static_cast<Worker*>(self)->Serve(); };
    const bool started = pthread_create(&thread, nullptr, main, this) == 0;
    pthread_sigmask(SIG_SETMASK, &previous, nullptr);
    if (started) pthread_detach(thread);
    return started;
  }

  // False if another caller has the worker.
  bool Offer(Share* share) {
    Share* idle = nullptr;
    if (!mailbox_.compare_exchange_strong(idle, share)) return false;
    if (asleep_.load() && asleep_.exchange(false)) Wake(&asleep_);
    return true;
  }

  // False if the offer was accepted.
  bool TakeBack(Share* share) {
    return mailbox_.load(relaxed) == share && mailbox_.compare_exchange_strong(share, nullptr);
  }

 private:
  [[noreturn]] void Serve() {
    static constinit Share busy = {};
    pthread_setname_np(pthread_self(), "paddle-ir");
    this_thread.in_task = true;
    while (true) {
      Share* share = nullptr;
      if (!SpinUntil([&] { return (share = mailbox_.load(relaxed)) != nullptr; })) {
        Sleep();
      } else if (mailbox_.compare_exchange_strong(share, &busy)) {
        SetFloatMode(share->job->float_mode());
        share->job->Work(share->slot);
        mailbox_.store(nullptr, release);  // First, so that the caller's next offer finds it idle.
        share->Leave();
      }
    }
  }

  // Either this sees a new offer, or Offer sees the flag.
  void Sleep() {
    asleep_.store(true);
    if (mailbox_.load() != nullptr) asleep_.store(false);
    SleepWhile(&asleep_, true);
  }

  std::atomic<Share*> mailbox_ = nullptr;
  Futex asleep_ = false;
};

// It has no destructor, so the process can exit while workers sleep.
class WorkerPool {
 public:
  void Run(Job& job) {
    Worker* helpers[kMaxThreads];
    const int slots = Recruit(job, helpers);
    job.Work(0);
    for (int slot = 1; slot < slots; ++slot) {
      if (helpers[slot]->TakeBack(job.share(slot))) helpers[slot] = nullptr;
    }
    for (int slot = 1; slot < slots; ++slot) {
      if (helpers[slot] != nullptr) job.share(slot)->AwaitLeaving();
    }
  }

 private:
  // Finds a helper for as many slots from 1 on as it can, and returns the first slot without one.
  int Recruit(Job& job, Worker** helpers) {
    int slot = 1;
    const auto offer = [&](int index) {
      if (!workers_[index].Offer(job.share(slot))) return;
      if (slot == 1) this_thread.first_worker = index;
      helpers[slot++] = &workers_[index];
    };
    const int started = started_.load(acquire);
    const int first = this_thread.first_worker;
    for (int i = 0; i < started && slot < job.slots(); ++i) offer((first + i) % started);
    while (slot < job.slots() && Grow()) offer(started_.load(acquire) - 1);
    return slot;
  }

  // Starts a worker if there is a core for it. Nobody waits for someone else who is doing that.
  bool Grow() {
    const int limit = this_thread.cores - 1;
    if (started_.load(relaxed) >= limit || growing_.exchange(true, acquire)) return false;
    const int index = started_.load(relaxed);
    bool grew = false;
    if (index < limit && Clock::now() >= next_attempt_) {
      grew = workers_[index].Start();
      if (!grew) next_attempt_ = Clock::now() + 1s;
    }
    started_.store(index + grew, release);
    growing_.store(false, release);
    return grew;
  }

  std::atomic<int> started_ = 0;
  std::atomic<bool> growing_ = false;
  Clock::time_point next_attempt_;
  Worker workers_[kMaxThreads - 1];
};

constinit WorkerPool pool;

// A child has none of the workers, nor the callers that were using them.
[[maybe_unused]] const int kForkHandler =
    pthread_atfork(nullptr, nullptr, [] { std::construct_at(&pool); });

}  // namespace

ThreadScope::ThreadScope(int threads) : previous_(this_thread.threads) {
  if (threads > 1) this_thread.cores = std::min(AvailableCores(), kMaxThreads);
  this_thread.threads = std::clamp(threads, 1, this_thread.cores);
}

ThreadScope::~ThreadScope() { this_thread.threads = previous_; }

int ThreadCount() { return this_thread.in_task ? 1 : this_thread.threads; }

void ParallelFor(int64_t tasks, FunctionRef<void(int64_t task, int slot)> body) {
  const int64_t slots = std::min<int64_t>(tasks, ThreadCount());
  const TaskScope in_task;
  if (slots <= 1) {
    for (int64_t task = 0; task < tasks; ++task) body(task, 0);
    return;
  }
  Job job(tasks, slots, body);
  pool.Run(job);
  job.RethrowError();
}

void ParallelRanges(int64_t size, int64_t grain, FunctionRef<void(int64_t, int64_t)> body) {
  if (size <= 0) return;
  // A few ranges a thread leave something to take over from one that is late.
  const int threads = ThreadCount();
  const int64_t ranges =
      std::clamp<int64_t>(size / std::max<int64_t>(grain, 1), 1, threads > 1 ? 4 * threads : 1);
  ParallelFor(ranges, [&](int64_t i, int) {
    body(PartBegin(size, ranges, i), PartBegin(size, ranges, i + 1));
  });
}

DenormalScope::DenormalScope(bool flush) : previous_(FloatMode()) {
  SetFloatMode(flush ? previous_ | kFlushDenormals : previous_ & ~kFlushDenormals);
}

DenormalScope::~DenormalScope() { SetFloatMode(previous_); }

}  // namespace pir
