// How many cores the process may use. Affinity can change at any time and is cheap to ask for; what
// comes from files is remembered, in atomics, since a lock could be held at a fork.
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <bitset>
#include <cstdlib>
#include <fstream>
#include <string>

#include "paddle/runtime/cgroup.h"
#include "paddle/runtime/threads.h"

namespace pir {
namespace {

constexpr int kMaxCpus = 8 * CPU_SETSIZE;  // The most that Linux can be built for.

// The lowest CPU on the same physical core.
int CoreOf(int cpu) {
  static constinit std::atomic<int> core_plus_one[kMaxCpus] = {};
  if (const int known = core_plus_one[cpu]) return known - 1;
  std::ifstream siblings("/sys/devices/system/cpu/cpu" + std::to_string(cpu) +
                         "/topology/thread_siblings_list");
  siblings.imbue(std::locale::classic());  // The comma in "1,129" separates no thousands.
  int core = 0;
  if (!(siblings >> core) || core < 0 || core > cpu) core = cpu;
  core_plus_one[cpu] = core + 1;
  return core;
}

int CoresInAffinity() {
  cpu_set_t cpus[kMaxCpus / CPU_SETSIZE];
  if (sched_getaffinity(0, sizeof cpus, cpus) != 0) return 1;
  std::bitset<kMaxCpus> seen;
  int cores = 0;
  for (int cpu = 0, left = CPU_COUNT_S(sizeof cpus, cpus); left > 0; ++cpu) {
    if (!CPU_ISSET_S(cpu, sizeof cpus, cpus)) continue;
    --left;
    const int core = CoreOf(cpu);
    cores += !seen[core];
    seen[core] = true;
  }
  return cores;
}

}  // namespace

int AvailableCores() {
  static constinit std::atomic<int> quota = 0;
  if (quota == 0) quota = CgroupCpuLimit();
  return std::clamp(CoresInAffinity(), 1, quota.load());
}

int DefaultThreadCount() {
  const char* text = std::getenv("OMP_NUM_THREADS");
  const long requested = text != nullptr ? std::strtol(text, nullptr, 10) : 0;
  return std::min<long>(AvailableCores(), requested > 0 ? requested : 8);
}

}  // namespace pir
