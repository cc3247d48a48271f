// What a model file may ask of the loader. Each limit is far above what real models need.
#pragma once

#include <cstddef>
#include <cstdint>

#include "paddle/common/errors.h"

namespace pir {

inline constexpr uint64_t kMaxProgramBytes = 512 << 20;
inline constexpr size_t kMaxOps = 250'000;
// Of `if` and `while` within each other.
inline constexpr int kMaxControlFlowDepth = 48;
// Of JSON arrays and objects. One level of control flow takes six.
inline constexpr int kMaxJsonDepth = 6 * kMaxControlFlowDepth + 32;

// A file of at most this size is kept in memory, rather than read again for each load.
inline constexpr uint64_t kMaxResidentBytes = 8 << 20;

inline void RequireFewOps(size_t ops) {
  PIR_REQUIRE(ops <= kMaxOps, "the program has more than ", kMaxOps, " ops");
}

}  // namespace pir
