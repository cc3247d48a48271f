#pragma once

#include <string>

namespace pir {

// The whole CPUs that the tightest quota on a process's cgroups (v1 or v2) and their ancestors
// allows: at least 1, and INT_MAX without a quota. A fraction is dropped, because threads that
// overdraw a quota are all stopped until its next period.
int CgroupCpuLimit(const std::string& membership_file = "/proc/self/cgroup",
                   const std::string& mount = "/sys/fs/cgroup");

}  // namespace pir
