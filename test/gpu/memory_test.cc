#include "paddle/gpu/memory.h"

#include <gtest/gtest.h>

#include <random>

#include "paddle/gpu/stream.h"

namespace pir::gpu {
namespace {

TEST(FreeListTest, BlocksNeverOverlapAndAllComesBack) {
  constexpr size_t kCapacity = 1 << 16;
  std::mt19937 random(1);
  FreeList free(kCapacity);
  std::map<size_t, size_t> taken;
  for (int step = 0; step < 2000; ++step) {
    const size_t bytes = random() % 5000;
    if (const std::optional<size_t> offset = random() % 2 == 0 ? free.Take(bytes) : std::nullopt) {
      ASSERT_TRUE(taken.emplace(*offset, bytes).second);
    } else if (!taken.empty()) {
      const auto block = std::next(taken.begin(), random() % taken.size());
      free.Release(block->first, block->second);
      taken.erase(block);
    }
    size_t end = 0;
    for (const auto& [offset, size] : taken) {
      ASSERT_TRUE(offset >= end && offset % 256 == 0);
      end = offset + size;
    }
    ASSERT_LE(end, kCapacity);
    ASSERT_EQ(free.is_unused(), taken.empty());
  }
  for (const auto& [offset, size] : taken) free.Release(offset, size);
  EXPECT_EQ(free.Take(kCapacity), 0);
}

TEST(ArenaTest, RepeatsItsAddressesAndFollowsTheLargestRun) {
  Stream stream(OpenDevice(0));
  const auto run = [&](size_t bytes) {
    const auto first = stream.arena().Allocate(bytes);
    return std::pair(first.get(), stream.arena().Allocate(bytes / 2).get());
  };
  constexpr size_t kLargest = 20 << 20;
  for (size_t bytes = 1 << 20; bytes <= kLargest; bytes += 1 << 20) run(bytes);
  const auto addresses = run(kLargest);
  const int64_t epoch = stream.arena().epoch();
  EXPECT_EQ(run(kLargest), addresses);
  EXPECT_EQ(stream.arena().epoch(), epoch);
  EXPECT_LE(stream.arena().Shrink(0), 2 * (kLargest + kLargest / 2));
  EXPECT_NE(stream.arena().epoch(), epoch);
}

TEST(StreamTest, TensorsKnowTheirPlaceAndOutliveTheStream) {
  const std::vector<Scalar> values = {1, 2, 3, 4};
  const Tensor host = Tensor::Of(DataType::kInt32, {4}, values);
  Tensor device;
  {
    Stream stream(OpenDevice(0));
    stream.Run([&] { device = stream.ToDevice(host).Reshaped({2, 2}); });
    EXPECT_EQ(stream.ToDevice(device).data(), device.data());
    EXPECT_TRUE(IsPinned(stream.ToHost(device)));
  }
  EXPECT_EQ(DeviceOf(host), nullptr);
  EXPECT_EQ(DeviceOf(Clone(device)), &OpenDevice(0));
  EXPECT_EQ(OnHost(Clone(device)).At(3), Scalar(4));
}

TEST(StreamTest, AMisalignedTensorIsCopied) {
  Stream stream(OpenDevice(0));
  const std::vector<Scalar> values = {1, 2, 3};
  const Tensor all = Upload(stream.device(), {{Tensor::Of(DataType::kInt32, {3}, values)}})[0];
  const Tensor tail(DataType::kInt32, {2}, {all.buffer(), all.data<int32_t>() + 1});
  const Tensor aligned = stream.ToDevice(tail);
  EXPECT_EQ(reinterpret_cast<uintptr_t>(aligned.data()) % kVectorBytes, 0);
  EXPECT_EQ(stream.ToHost(aligned).At(0), Scalar(2));
}

}  // namespace
}  // namespace pir::gpu
