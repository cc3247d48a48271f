// The stand-in is only worth something if it catches what a GPU would punish.
#include <gtest/gtest.h>

#include "paddle/gpu/stream.h"

namespace pir::gpu {
namespace {

class StandInDeathTest : public testing::Test {
 protected:
  void SetUp() override {
    if (stream.device().properties().name != "Stand-in") GTEST_SKIP() << "this is a real GPU";
  }

  // Two warps, with %r1 the thread and %rd1 the address of 256 bytes. Returns the first word.
  int32_t Run(const std::string& body, int threads = 64) {
    const auto module = stream.device().AddModule(
        StrCat(".visible .entry stage(.param .u64 p) .maxntid 64, 1, 1 { .shared .align 4 .b8 s[4];"
               "ld.param.u64 %rd1, [p]; mov.u32 %r1, %tid.x;",
               body, "ret; }"));
    const Tensor words(DataType::kInt32, {64},
                       Placed(memory.get(), stream.device(), Memory::kDevice, memory));
    stream.queue().Launch(module->Find("stage"), 1, threads,
                          {{reinterpret_cast<intptr_t>(memory.get())}});
    return stream.ToHost(words).data<int32_t>()[0];
  }

  Stream stream{OpenDevice(0)};
  std::shared_ptr<void> memory = stream.device().Allocate(256, Memory::kDevice);
};

TEST_F(StandInDeathTest, RefusesBadAccessesAndLaunches) {
  EXPECT_DEATH(*static_cast<volatile char*>(memory.get()) = 0, "");
  EXPECT_DEATH(Run("st.global.u32 [%rd1+256], %r1;"), "cannot address");
  EXPECT_DEATH(Run("ld.global.v2.u32 {%r2, %r3}, [%rd1+4];"), "misaligned");
  EXPECT_DEATH(Run("st.shared.u32 [s+4], %r1;"), "overrun");
  EXPECT_DEATH(Run("st.global.u32 [%rd1], %r1; ld.global.nc.u32 %r2, [%rd1];"), "cached");
  EXPECT_DEATH(Run("setp.lt.u32 %p1, %r1, 40; @%p1 bra END; bar.sync 0; END:"), "wait");
  EXPECT_DEATH(Run("sin.approx.f32 %f1, %f1;"), "not modelled");
  EXPECT_DEATH(Run("", 128), "max_threads");
}

TEST_F(StandInDeathTest, AMissingBarrierShows) {
  const auto pass_between_warps = [&](const char* barrier) {
    return Run(
        StrCat("setp.eq.u32 %p1, %r1, 63; @%p1 st.shared.u32 [s], %r1;", barrier,
               "ld.shared.u32 %r2, [s]; setp.eq.u32 %p2, %r1, 0; @%p2 st.global.u32 [%rd1], %r2;"));
  };
  // The order of the warps changes with each launch.
  EXPECT_EQ(pass_between_warps("bar.sync 0;") + pass_between_warps("bar.sync 0;"), 2 * 63);
  EXPECT_NE(pass_between_warps("") + pass_between_warps(""), 2 * 63);
}

}  // namespace
}  // namespace pir::gpu
