// What a model file may ask of the loader. Each limit is far above what real models need.
#pragma once

#include <cstdint>

namespace pir {

inline constexpr uint64_t kMaxProgramBytes = 512 << 20;
// Of `if` and `while` within each other.
inline constexpr int kMaxControlFlowDepth = 48;
// Of JSON arrays and objects. One level of control flow takes six.
inline constexpr int kMaxJsonDepth = 6 * kMaxControlFlowDepth + 32;

// A file of at most this size is kept in memory, rather than read again for each load.
inline constexpr uint64_t kMaxResidentBytes = 8 << 20;

}  // namespace pir
