// The limits of this machine, by measurement. Each takes some tens of milliseconds.
#pragma once

#include <cstdint>

namespace pir {

// Of float32 multiply-adds in the widest vectors, each counted as two.
double PeakFlopsPerSecond(int threads);

// Of reading a buffer of that size over and over.
double PeakBytesPerSecond(int64_t bytes, int threads);

}  // namespace pir
