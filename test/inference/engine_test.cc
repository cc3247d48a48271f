#include <gflags/gflags.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <latch>
#include <thread>

#include "paddle/common/flags.h"
#include "paddle/inference/lanes.h"
#include "paddle/inference/model.h"

namespace pir {
namespace {

// Stands in for a session, and records which plans it is given.
class PlansTest : public testing::Test {
 protected:
  enum class Input { kGood, kBad, kFailsGuard };

  // Null if the fallback answered.
  Plan Run(const Ints& shape, Input input = Input::kGood) {
    Plan answered;
    const auto run = [&](const Plan& plan) {
      if (std::ranges::count(offered_, plan) == 0) offered_.push_back(plan);
      PIR_REQUIRE(input == Input::kGood, "declined");
      answered = plan;
      return Tensors();
    };
    const auto fallback = [&] {
      PIR_REQUIRE(input != Input::kBad, "bad input");
      return Tensors();
    };
    model_.plans().RunOptimised({Tensor::Zeros(DataType::kFloat32, shape)}, run, fallback);
    return answered;
  }

  Model model_{{.model_dir = "../../examples/digits"}};  // Declares [-1, 1, 8, 8].
  std::vector<Plan> offered_;
};

TEST_F(PlansTest, DynamicExtentsNeverCompile) {
  const Plan first = Run({1, 1, 8, 8});
  ASSERT_NE(first, nullptr);
  EXPECT_EQ(Run({7, 1, 8, 8}), first);
}

TEST_F(PlansTest, HeightAndWidthBecomeDynamicTogetherAndOnce) {
  const Plan first = Run({1, 1, 8, 8});
  const Plan wider = Run({1, 1, 12, 8});
  EXPECT_NE(wider, first);
  EXPECT_EQ(Run({2, 1, 12, 20}), wider);
  EXPECT_EQ(Run({1, 1, 8, 8}), wider);
  EXPECT_EQ(offered_.size(), 2);
}

TEST_F(PlansTest, BadInputsLeaveThePlanAndCompileAtMostOnce) {
  const Plan first = Run({1, 1, 8, 8});
  for (int64_t n = 2; n < 6; ++n) {
    EXPECT_THROW(Run({1, n, 8, 8}, Input::kBad), InvalidArgument);
    EXPECT_THROW(Run({1, 1, n, 8}, Input::kBad), InvalidArgument);
    EXPECT_EQ(Run({1, 1, 8, 8}), first);
  }
  EXPECT_LE(offered_.size(), 2);
}

TEST_F(PlansTest, AGoodInputIsCompiledForEvenAfterABadOneLikeIt) {
  EXPECT_THROW(Run({1, 1, 9, 9}, Input::kBad), InvalidArgument);
  Run({1, 1, 16, 16});
  EXPECT_NE(Run({1, 1, 16, 16}), nullptr);
}

TEST_F(PlansTest, AFailedGuardFallsBackForThatRunOnly) {
  EXPECT_EQ(Run({1, 1, 8, 8}, Input::kFailsGuard), nullptr);
  EXPECT_NE(Run({1, 1, 8, 8}), nullptr);
  EXPECT_EQ(offered_.size(), 1);
}

TEST_F(PlansTest, AnEmptyInputCompilesNothing) {
  EXPECT_EQ(Run({1, 1, 0, 8}), nullptr);
  EXPECT_TRUE(offered_.empty());
}

Tensor Number(int64_t value) { return Tensor::Zeros(DataType::kUInt8, {value}); }

TEST(LanesTest, WhatEndedThreadsLeaveIsFreedUnlessItIsTheLatest) {
  Lanes lanes;
  std::vector<std::weak_ptr<void>> buffers;
  for (int i = 1; i <= 10; ++i) {
    std::thread([&] {
      const Tensor input = Number(i);
      buffers.push_back(input.buffer());
      lanes.SetInput(0, input, false);
    }).join();
  }
  lanes.Prune();
  EXPECT_EQ(std::ranges::count_if(buffers, &std::weak_ptr<void>::expired), 9);
  EXPECT_EQ(lanes.BeginRun(1).inputs[0].numel(), 10);
}

TEST(LanesTest, OnlyABufferThatNothingElseSeesIsRecycled) {
  Lanes lanes;
  lanes.SetInput(0, Number(1), false);
  lanes.SetInput(1, Number(1), true);
  EXPECT_TRUE(lanes.Recycle(0));
  EXPECT_FALSE(lanes.Recycle(1));
  const Lanes::Ticket running = lanes.BeginRun(1);
  EXPECT_FALSE(lanes.Recycle(0));
}

TEST(GuardedTest, AForkedChildStartsAfreshOnlyWhereALockWasHeld) {
  Guarded<std::vector<int>> held;
  Guarded<std::vector<int>> free;
  free.Lock()->push_back(1);
  std::latch locked(1);
  std::latch forked(1);
  std::jthread holder([&] {
    const auto value = held.Lock();
    value->push_back(1);
    locked.count_down();
    forked.wait();
  });
  locked.wait();
  const pid_t child = fork();
  if (child == 0) _exit(held.Lock()->empty() && !free.Lock()->empty() ? 0 : 1);
  forked.count_down();
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  EXPECT_EQ(held.Lock()->size(), 1);
}

TEST(GuardedTest, LockingTwiceThrowsInsteadOfHanging) {
  Guarded<std::string> guarded;
  const auto value = guarded.Lock();
  EXPECT_THROW(guarded.Lock(), Error);
}

TEST(FlagsTest, TheEnvironmentOverridesGflagsUnlessItIsMalformed) {
  const gflags::FlagSaver saver;
  gflags::SetCommandLineOption("print_ir", "true");
  setenv("FLAGS_deny_cinn_ops", "conv2d; relu,,add", 1);
  setenv("FLAGS_print_ir", "perhaps", 1);
  EXPECT_THAT(ReadFlags().deny_cinn_ops, testing::ElementsAre("conv2d", "relu", "add"));
  EXPECT_TRUE(ReadFlags().print_ir);
  setenv("FLAGS_print_ir", "False", 1);
  EXPECT_FALSE(ReadFlags().print_ir);
  unsetenv("FLAGS_deny_cinn_ops");
  unsetenv("FLAGS_print_ir");
  EXPECT_TRUE(ReadFlags().deny_cinn_ops.empty());
}

}  // namespace
}  // namespace pir
