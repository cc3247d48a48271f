// The prices, in cycles, that the tile scheduler weighs. They were measured on Zen 5; only their
// ratios matter, and only roughly.
#pragma once

namespace pir::cost {

// For threads to meet and start again, with the caches that they then miss.
inline constexpr double kBarrier = 3000;
// Less work than this is not worth sharing out.
inline constexpr double kMinParallel = 10000;
// A call should do at least this much, to outweigh its set-up.
inline constexpr double kMinCall = 3000;

inline constexpr double kByteFromL3 = 1.0 / 32;
inline constexpr double kByteFromOtherCore = 1.0 / 16;
inline constexpr double kByteFromMemory = 1.0 / 8;

}  // namespace pir::cost
