#include "paddle/inference/inspect_machine.h"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <numeric>
#include <vector>

#include "paddle/kernels/cpu/simd.h"
#include "paddle/runtime/allocator.h"
#include "paddle/runtime/threads.h"

namespace pir {
namespace {

// Enough independent sums to fill two pipes of latency 5, and few enough for 16 registers.
constexpr int kSums = 12;

template <int kBytes>
struct Vector {
  using Type [[gnu::vector_size(kBytes)]] = float;
};

// Calls `step(sum, i)` for each of the vectors that make up `bytes`, on kSums sums in turn.
template <typename Step>
void Accumulate(int64_t bytes, const Step& step) {
  cpu::WithWidestVectors([&]<int kBytes>() PIR_INLINE {
    typename Vector<kBytes>::Type sums[kSums] = {};
    for (int k = 0; k < kSums; ++k) sums[k] += static_cast<float>(k);
    for (int64_t i = 0; i < bytes / kBytes; i += kSums) {
#pragma GCC unroll 12
      for (int k = 0; k < kSums; ++k) step(sums[k], i + k);
    }
    for (int k = 1; k < kSums; ++k) sums[0] += sums[k];
    [[maybe_unused]] const volatile float used = sums[0][0];
  });
}

// The best of several tries, since whatever else runs can only slow one down.
double BestSeconds(int tries, FunctionRef<void()> work) {
  using Clock = std::chrono::steady_clock;
  Clock::duration best = Clock::duration::max();
  for (int i = 0; i < tries; ++i) {
    const Clock::time_point start = Clock::now();
    work();
    best = std::min(best, Clock::now() - start);
  }
  return std::chrono::duration<double>(best).count();
}

}  // namespace

// Cores share nothing here, so each is timed alone, and a late one does not lower the peak.
double PeakFlopsPerSecond(int threads) {
  constexpr int64_t kBytes = int64_t{kSums} << 24;
  const ThreadScope scope(threads);
  std::vector<double> rates(ThreadCount());
  ParallelFor(std::ssize(rates), [&](int64_t task, int /*slot*/) {
    const double seconds = BestSeconds(40, [] {
      Accumulate(kBytes, [](auto& sum, int64_t /*i*/) PIR_INLINE { sum = sum * 0.5f + 0.25f; });
    });
    rates[task] = 2.0 * kBytes / sizeof(float) / seconds;
  });
  return std::reduce(rates.begin(), rates.end());
}

double PeakBytesPerSecond(int64_t bytes, int threads) {
  constexpr int64_t kUnit = kSums * kAlignment;
  constexpr int64_t kLeastRead = 32 << 20;
  const ThreadScope scope(threads);
  const int64_t share = std::max<int64_t>(bytes / ThreadCount() / kUnit, 1) * kUnit;
  const int64_t laps = kLeastRead / share + 1;
  const std::shared_ptr<void> memory = Allocate(share * ThreadCount());
  const auto part = [&](int64_t task) { return static_cast<char*>(memory.get()) + task * share; };
  // Pages that were never written would all be the same page.
  ParallelFor(ThreadCount(),
              [&](int64_t task, int /*slot*/) { std::memset(part(task), 1, share); });
  const auto read = [&](int64_t task, int /*slot*/) {
    const char* data = part(task);
    for (int64_t lap = 0; lap < laps; ++lap) {
      Accumulate(share, [data]<typename V>(V& sum, int64_t i) PIR_INLINE {
        V next;
        std::memcpy(&next, data + i * sizeof(V), sizeof(V));
        sum += next;
      });
    }
  };
  const double seconds = BestSeconds(laps > 1 ? 20 : 4, [&] { ParallelFor(ThreadCount(), read); });
  return static_cast<double>(share * laps * ThreadCount()) / seconds;
}

}  // namespace pir
