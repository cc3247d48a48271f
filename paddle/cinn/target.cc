#include "paddle/cinn/target.h"

#include <algorithm>
#include <array>

#include "paddle/common/errors.h"

namespace pir::cinn {
namespace {

constexpr std::string_view kX86 = "x86_64-unknown-linux-gnu";

// The levels of one architecture ascend.
constexpr std::array<Target, 4> kTargets = {{
    {"sse2", kX86, "+sse2", 4, 16, false, false, false},
    {"avx2", kX86, "+avx2,+fma", 8, 16, true, true, true},
    {"avx512", kX86, "+avx512f,+avx512vl,+avx512bw,+avx512dq,+evex512,+fma", 16, 32, true, true,
     true},
    {"neon", "aarch64-unknown-linux-gnu", "+neon", 4, 32, true, false, true},
}};

// These builtins also ask whether the operating system saves the registers.
std::string_view HostIsa() {
#ifdef __x86_64__
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return "sse2";
  const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq");
  return avx512 ? "avx512" : "avx2";
#else
  return "neon";
#endif
}

}  // namespace

Target Target::Named(std::string_view isa) {
  const auto* found = std::ranges::find(kTargets, isa, &Target::isa);
  PIR_REQUIRE(found != kTargets.end(), "there is no instruction set named ", isa);
  return *found;
}

Target Target::Host(std::string_view max_isa) {
  Target host = Named(HostIsa());
  const auto* cap = std::ranges::find(kTargets, max_isa, &Target::isa);
  if (cap != kTargets.end() && cap->triple == host.triple && cap->lanes < host.lanes) host = *cap;
#ifdef __x86_64__
  host.has_spare_adders = host.has_fma && __builtin_cpu_is("amd");  // Every Zen has them.
#endif
  return host;
}

}  // namespace pir::cinn
