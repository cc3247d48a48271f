#include "paddle/runtime/cgroup.h"

#include <algorithm>
#include <climits>
#include <cstdint>
#include <fstream>

namespace pir {
namespace {

// Without a quota, v2 says "max" and v1 says -1.
int LimitOf(const std::string& group) {
  int64_t quota = 0;
  int64_t period = 0;
  if (!(std::ifstream(group + "/cpu.max") >> quota >> period)) {
    std::ifstream(group + "/cpu.cfs_quota_us") >> quota;
    std::ifstream(group + "/cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? std::clamp<int64_t>(quota / period, 1, INT_MAX) : INT_MAX;
}

}  // namespace

int CgroupCpuLimit(const std::string& membership_file, const std::string& mount) {
  int limit = INT_MAX;
  std::ifstream lines(membership_file);
  std::string id, controllers, path;
  while (getline(lines, id, ':') && getline(lines, controllers, ':') && getline(lines, path)) {
    const bool is_v2 = controllers.empty();
    if (!is_v2 && ("," + controllers + ",").find(",cpu,") == std::string::npos) continue;
    const std::string root = is_v2 ? mount : mount + "/cpu";
    // A container may see its own group as the root, so that the rest of the path does not exist.
    limit = std::min(limit, LimitOf(root));
    for (; path.size() > 1 && path[0] == '/'; path.resize(path.rfind('/'))) {
      limit = std::min(limit, LimitOf(root + path));
    }
  }
  return limit;
}

}  // namespace pir
