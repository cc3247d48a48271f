#include "paddle/runtime/threads.h"

#include <gtest/gtest.h>
#include <sched.h>
#include <signal.h>

#include <algorithm>
#include <atomic>
#include <climits>
#include <filesystem>
#include <limits>
#include <thread>
#include <vector>

#include "paddle/runtime/cgroup.h"
#include "test/runtime/child_process.h"

namespace pir {
namespace {

// Whether each task runs once, and no slot is shared.
bool RunsEachTaskOnce(int tasks) {
  std::vector<int> runs(tasks);
  std::vector<std::atomic<int>> users(ThreadCount());
  std::atomic<bool> ok = true;
  ParallelFor(tasks, [&](int64_t task, int slot) {
    if (++users.at(slot) != 1 || ThreadCount() != 1) ok = false;
    ++runs[task];
    --users[slot];
  });
  return ok && std::ranges::count(runs, 1) == tasks;
}

// Runs `body` on a worker, by keeping the caller in its own task until then.
void OnWorker(FunctionRef<void()> body) {
  std::atomic<bool> begun = false;
  ParallelFor(2, [&](int64_t, int slot) {
    if (slot != 0 && !begun.exchange(true)) body();
    while (!begun) std::this_thread::yield();
  });
}

TEST(Threads, ScopesNestAndRespectTheCores) {
  EXPECT_EQ(ThreadCount(), 1);
  const ThreadScope many(100);
  {
    const ThreadScope none(0);
    EXPECT_EQ(ThreadCount(), 1);
  }
  EXPECT_EQ(ThreadCount(), std::min(100, AvailableCores()));
}

TEST(Threads, SeveralCallersShareTheWorkers) {
  std::vector<std::jthread> callers;
  for (int i = 0; i < 4; ++i) {
    callers.emplace_back([] {
      const ThreadScope scope(8);
      for (int call = 0; call < 2000; ++call) ASSERT_TRUE(RunsEachTaskOnce(call % 37));
    });
  }
}

TEST(Threads, RangesCoverEverythingAndRespectTheGrain) {
  const ThreadScope scope(8);
  for (int64_t size : {0, 1, 9, 10, 21, 1000}) {
    std::vector<int> seen(size);
    ParallelRanges(size, 10, [&](int64_t begin, int64_t end) {
      EXPECT_GE(end - begin, std::min<int64_t>(size, 10));
      while (begin < end) ++seen[begin++];
    });
    EXPECT_EQ(std::ranges::count(seen, 1), size);
  }
}

class Workers : public testing::Test {
 protected:
  void SetUp() override {
    if (ThreadCount() < 2) GTEST_SKIP() << "needs two cores";
  }
  const ThreadScope scope_{2};
};

TEST_F(Workers, ExceptionsReachTheCaller) {
  EXPECT_THROW(OnWorker([] { throw std::range_error("worker"); }), std::range_error);
  EXPECT_THROW(ParallelFor(100, [](int64_t, int) { throw 1; }), int);
  EXPECT_EQ(ThreadCount(), 2);
  EXPECT_TRUE(RunsEachTaskOnce(100));
}

TEST_F(Workers, SleepersAreWoken) {
  using namespace std::chrono_literals;
  int runs = 0;
  for (int i = 0; i < 5; ++i) {
    OnWorker([&] {
      std::this_thread::sleep_for(2ms);  // The caller falls asleep.
      ++runs;
    });
    std::this_thread::sleep_for(2ms);  // The worker does.
  }
  EXPECT_EQ(runs, 5);
}

TEST_F(Workers, FollowTheCallersFloatMode) {
  volatile float tiny = std::numeric_limits<float>::denorm_min();
  for (bool flush : {true, false}) {
    const DenormalScope outer(!flush);
    {
      const DenormalScope inner(flush);
      OnWorker([&] { EXPECT_EQ(tiny * 2 == 0, flush); });
    }
    EXPECT_EQ(tiny * 2 == 0, !flush);
  }
}

TEST_F(Workers, BlockSignalsWhileTheCallerDoesNot) {
  const auto blocked = [] {
    sigset_t mask;
    pthread_sigmask(SIG_BLOCK, nullptr, &mask);
    return sigismember(&mask, SIGINT) == 1;
  };
  OnWorker([&] { EXPECT_TRUE(blocked()); });
  EXPECT_FALSE(blocked());
}

TEST_F(Workers, StartOnFirstUseInAChildForkedAtAnyTime) {
  if (kSanitized) GTEST_SKIP();
  const std::jthread busy([](std::stop_token stop) {
    const ThreadScope scope(2);
    while (!stop.stop_requested()) RunsEachTaskOnce(5);
  });
  for (int i = 0; i < 20; ++i) {
    ASSERT_TRUE(HoldsInChild([] {
      const long before = ProcessStatus("Threads:");
      OnWorker([] {});
      return RunsEachTaskOnce(100) && ProcessStatus("Threads:") == before + 1;
    }));
  }
}

TEST_F(Workers, AreDoneWithoutIfTheyCannotStart) {
  if (kSanitized) GTEST_SKIP();
  EXPECT_TRUE(HoldsInChild([] {
    pthread_attr_t impossible;
    pthread_attr_init(&impossible);
    pthread_attr_setstacksize(&impossible, size_t{1} << 60);
    pthread_setattr_default_np(&impossible);
    const long before = ProcessStatus("Threads:");
    return RunsEachTaskOnce(100) && RunsEachTaskOnce(3) && ProcessStatus("Threads:") == before;
  }));
}

TEST(Cores, FollowAffinityAndTheEnvironment) {
  EXPECT_TRUE(HoldsInChild([] {
    setenv("OMP_NUM_THREADS", "1", 1);
    if (DefaultThreadCount() != 1) return false;
    setenv("OMP_NUM_THREADS", "many", 1);
    if (DefaultThreadCount() != std::min(AvailableCores(), 8)) return false;
    cpu_set_t one = {};
    CPU_SET(sched_getcpu(), &one);
    return sched_setaffinity(0, sizeof one, &one) == 0 && AvailableCores() == 1;
  }));
}

TEST(Cores, TheTightestCgroupQuotaCounts) {
  const std::filesystem::path root = testing::TempDir() + "cgroup" + std::to_string(getpid());
  const auto write = [&](const char* name, const char* text) {
    create_directories((root / name).parent_path());
    std::ofstream(root / name) << text;
  };
  const auto limit = [&](const char* membership) {
    write("self", membership);
    return CgroupCpuLimit(root / "self", root);
  };
  write("a/cpu.max", "350000 100000\n");
  write("a/b/cpu.max", "max 100000\n");
  write("cpu/cpu.cfs_quota_us", "50000\n");
  write("cpu/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(limit("0::/a/b\n"), 3);
  EXPECT_EQ(limit("3:cpuset:/a\n0::/\n"), INT_MAX);
  EXPECT_EQ(limit("2:cpu,cpuacct:/docker/not-visible\n"), 1);
  remove_all(root);
}

}  // namespace
}  // namespace pir
