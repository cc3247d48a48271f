#include "paddle/runtime/tiles/stage_program.h"

#include <unistd.h>

#include <algorithm>

namespace pir {

CacheSizes CacheSizes::OfHost() {
  // The floors are those of small current cores, and stand in where the system does not say.
  static const CacheSizes sizes = {
      std::max<int64_t>(sysconf(_SC_LEVEL1_DCACHE_SIZE), 32 << 10),
      std::max<int64_t>(sysconf(_SC_LEVEL2_CACHE_SIZE), 256 << 10),
      // A large one is shared by many cores, or split between chiplets.
      std::clamp<int64_t>(sysconf(_SC_LEVEL3_CACHE_SIZE), 4 << 20, 32 << 20)};
  return sizes;
}

}  // namespace pir
