// The prices, in cycles, that the tile scheduler weighs. They were measured on Zen 5; only their
// ratios matter, and only roughly.
#pragma once

namespace pir::cost {

// For threads to meet and start again, with the caches that they then miss.
inline constexpr double kBarrier = 3000;
// Less work than this is not worth sharing out.
inline constexpr double kMinParallel = 10000;
// A thread's share is cut into tasks of at least this much, for idle threads to take over.
inline constexpr double kMinTask = 200000;
// A call should do at least this much, to outweigh its set-up.
inline constexpr double kMinCall = 3000;

inline constexpr double kByteFromL3 = 1.0 / 25;
inline constexpr double kByteFromOtherCore = 1.0 / 10;
inline constexpr double kByteFromMemory = 1.0 / 4;
// The share of a fetch that shows even though it runs beside longer arithmetic.
inline constexpr double kUnhidden = 0.15;

}  // namespace pir::cost
