#include "paddle/cinn/target.h"

#include <algorithm>
#include <array>

#ifdef __x86_64__
#include <cpuid.h>
#endif

#include "paddle/common/errors.h"

namespace pir::cinn {
namespace {

using enum Target::Dots;

constexpr std::string_view kX86 = "x86_64-unknown-linux-gnu";

// The levels of one architecture ascend. Without fast-dpwssd, LLVM splits that instruction in two.
constexpr std::array<Target, 6> kTargets = {{
    {"sse2", kX86, "+sse2", 4, 16, false, false, false, kInt16},
    {"avx2", kX86, "+avx2,+fma", 8, 16, true, true, true, kInt16},
    {"avx2_vnni", kX86, "+avx2,+fma,+avxvnni,+fast-dpwssd", 8, 16, true, true, true, kFused},
    {"avx512", kX86, "+avx512f,+avx512vl,+avx512bw,+avx512dq,+evex512,+fma", 16, 32, true, true,
     true, kInt16},
    {"avx512_vnni", kX86,
     "+avx512f,+avx512vl,+avx512bw,+avx512dq,+evex512,+fma,+avx512vnni,+fast-dpwssd", 16, 32, true,
     true, true, kFused},
    {"neon", "aarch64-unknown-linux-gnu", "+neon", 4, 32, true, false, true, kNone},
}};

// These builtins also ask whether the operating system saves the registers.
bool HostRuns(std::string_view isa) {
#ifdef __x86_64__
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  const bool avx512 = avx2 && __builtin_cpu_supports("avx512f") &&
                      __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
                      __builtin_cpu_supports("avx512dq");
  if (isa == "avx512_vnni") return avx512 && __builtin_cpu_supports("avx512vnni");
  if (isa == "avx2_vnni") {
    std::array<unsigned, 4> r{};
    return avx2 && __get_cpuid_count(7, 1, r.data(), &r[1], &r[2], &r[3]) != 0 &&
           (r[0] & bit_AVXVNNI) != 0;
  }
  return isa == "avx512" ? avx512 : isa == "avx2" ? avx2 : isa == "sse2";
#else
  return isa == "neon";
#endif
}

}  // namespace

Target Target::Named(std::string_view isa) {
  const auto* found = std::ranges::find(kTargets, isa, &Target::isa);
  PIR_REQUIRE(found != kTargets.end(), "there is no instruction set named ", isa);
  return *found;
}

Target Target::Host(std::string_view max_isa) {
  Target host{};
  for (const Target& level : kTargets) {
    if (HostRuns(level.isa)) host = level;
    if (level.isa == max_isa && level.triple == host.triple) break;
  }
#ifdef __x86_64__
  host.has_spare_adders = host.has_fma && __builtin_cpu_is("amd");  // Every Zen has them.
#endif
  return host;
}

}  // namespace pir::cinn
