#include "paddle/runtime/allocator.h"

#include <gtest/gtest.h>
#include <sys/resource.h>

#include <cstring>
#include <random>
#include <thread>
#include <vector>

#include "test/runtime/child_process.h"

namespace pir {
namespace {

constexpr long kMB = 1 << 20;

long Resident() { return ProcessStatus("RssAnon:") << 10; }

std::shared_ptr<void> Filled(size_t bytes, int value = 1) {
  std::shared_ptr<void> block = Allocate(bytes);
  std::memset(block.get(), value, bytes);
  return block;
}

char FirstByte(const std::shared_ptr<void>& block) { return *static_cast<char*>(block.get()); }

TEST(Allocate, GivesAlignedBlocksAndRefusesAbsurdOnes) {
  Arena arena;
  for (Arena* source : {&arena, static_cast<Arena*>(nullptr)}) {
    const ArenaScope scope(source);
    EXPECT_THROW(Allocate(size_t{12} << 40), std::bad_alloc);
    EXPECT_THROW(Allocate(SIZE_MAX), std::bad_alloc);
    for (size_t bytes : {0, 1, 65, 70'000, 3'000'000}) {
      const auto block = Filled(bytes);
      EXPECT_NE(block, nullptr);
      EXPECT_EQ(reinterpret_cast<uintptr_t>(block.get()) % kAlignment, 0);
    }
  }
}

TEST(Allocate, LiveBlocksNeverOverlapOrLoseTheirContents) {
  Arena arena;
  const ArenaScope scope(&arena);
  std::mt19937 random(1);
  std::vector<std::pair<std::shared_ptr<void>, std::string>> live(40);
  for (int i = 0; i < 4000; ++i) {
    auto& [block, expected] = live[random() % live.size()];
    if (block) {
      ASSERT_EQ(std::memcmp(block.get(), expected.data(), expected.size()), 0);
    }
    expected.assign(random() % (1 << random() % 19), static_cast<char>(i | 1));
    block = Filled(expected.size(), i | 1);
    if (i % 50 == 0) arena.Shrink(random() % 3 * 100'000);
  }
}

class Memory : public testing::Test {
 protected:
  void SetUp() override {
    if (kSanitized) GTEST_SKIP();
  }
  long Growth() const { return Resident() - start_; }

  const long start_ = Resident();
  Arena arena_;
  const ArenaScope scope_{&arena_};
};

TEST_F(Memory, SystemBlocksGoBackAtOnce) {
  const ArenaScope system(nullptr);
  Filled(20 * kMB);  // Would teach malloc to keep smaller blocks.
  std::vector<std::shared_ptr<void>> large, small;
  for (int i = 0; i < 200; ++i) {
    large.push_back(Filled(100'000));
    small.push_back(Filled(100));
  }
  EXPECT_GT(Growth(), 16 * kMB);
  large.clear();
  EXPECT_LT(Growth(), 4 * kMB);
}

TEST_F(Memory, ReusesTheLowestPlaceAndMergesHoles) {
  auto a = Allocate(1000), b = Allocate(1000), c = Allocate(1000), d = Allocate(1000);
  void* const lowest = a.get();
  a.reset();
  c.reset();
  EXPECT_EQ(Allocate(10).get(), lowest);
  b.reset();
  EXPECT_EQ(Allocate(3000).get(), lowest);
}

TEST_F(Memory, FollowsTheLargestRunOverChangingShapes) {
  std::shared_ptr<void> result;
  for (long size : {5, 20, 10, 30, 8, 31, 40, 12, 40}) {
    result = Filled(kMB);
    Filled(size * kMB);
  }
  EXPECT_LT(Growth(), 48 * kMB);
}

TEST_F(Memory, ShrinkKeepsWhatItIsToldAndAllThatIsLive) {
  Filled(40 * kMB);
  EXPECT_EQ(arena_.Shrink(8 * kMB), 32 * kMB);
  EXPECT_EQ(arena_.Shrink(8 * kMB), 0);
  EXPECT_LT(Growth(), 12 * kMB);

  auto below = Filled(20 * kMB);
  const auto above = Filled(100, 7);
  below.reset();
  EXPECT_GE(arena_.Shrink(0), 20 * kMB);
  EXPECT_EQ(arena_.Shrink(0), 0);
  EXPECT_LT(Growth(), 4 * kMB);
  EXPECT_EQ(FirstByte(above), 7);
}

TEST_F(Memory, BlocksSurviveTheRegionBeingOutgrown) {
  const auto first = Filled(100, 7);
  Filled(20 * kMB);
  const auto untouched = Allocate(300 * kMB);
  EXPECT_LT(Growth(), 4 * kMB);
  EXPECT_EQ(FirstByte(first), 7);
}

TEST_F(Memory, BlocksOutliveTheArenaWithoutKeepingTheRest) {
  std::shared_ptr<void> large, small;
  {
    Arena arena;
    const ArenaScope scope(&arena);
    large = Filled(20 * kMB);
    small = Filled(100, 7);
  }
  std::thread([&] { large.reset(); }).join();
  EXPECT_LT(Growth(), 4 * kMB);
  EXPECT_EQ(FirstByte(small), 7);
}

TEST_F(Memory, SurvivesResourceLimits) {
  for (const auto& limited : {std::pair(RLIMIT_DATA, "VmData:"), std::pair(RLIMIT_AS, "VmSize:")}) {
    EXPECT_TRUE(HoldsInChild([&] {
      const rlim_t bytes = (ProcessStatus(limited.second) << 10) + 64 * kMB;
      const rlimit limit = {bytes, bytes};
      setrlimit(limited.first, &limit);
      const auto kept = Filled(kMB, 7);
      for (long size : {100, 500}) {
        try {
          Allocate(size * kMB);
          return false;
        } catch (const std::bad_alloc&) {
        }
      }
      return FirstByte(Filled(30 * kMB)) == 1 && FirstByte(kept) == 7;
    })) << limited.second;
  }
}

TEST_F(Memory, AForkFindsTheArenaUsable) {
  const std::jthread busy([&](std::stop_token stop) {
    while (!stop.stop_requested()) arena_.Allocate(100);
  });
  for (int i = 0; i < 20; ++i) ASSERT_TRUE(HoldsInChild([] { return FirstByte(Filled(10)) == 1; }));
}

TEST(RecycleScope, BlocksNeverOverlapAndOutliveTheScope) {
  std::mt19937 random;
  std::vector<std::pair<std::shared_ptr<void>, size_t>> live(12);
  const auto check = [&](size_t i) {
    const char* bytes = static_cast<char*>(live[i].first.get());
    EXPECT_EQ(std::count(bytes, bytes + live[i].second, static_cast<char>(i)), live[i].second);
  };
  {
    const RecycleScope recycle;
    for (int round = 0; round < 200; ++round) {
      const size_t i = random() % live.size();
      check(i);
      const size_t size = 60'000 + random() % 300'000;
      live[i] = {Allocate(size), size};
      std::memset(live[i].first.get(), static_cast<int>(i), size);
    }
  }
  for (size_t i = 0; i < live.size(); ++i) check(i);
}

}  // namespace
}  // namespace pir
