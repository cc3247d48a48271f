#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <string>

namespace pir {

// Sanitizers replace the allocator, map memory of their own, and dislike threads after a fork.
#if defined(__has_feature)
inline constexpr bool kSanitized =
    __has_feature(address_sanitizer) || __has_feature(thread_sanitizer);
#elif defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
inline constexpr bool kSanitized = true;
#else
inline constexpr bool kSanitized = false;
#endif

// Whether `check` returns true in a forked child, and does not hang.
bool HoldsInChild(const auto& check) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    _exit([&]() noexcept { return check(); }() ? 0 : 1);
  }
  int status = -1;
  return waitpid(child, &status, 0) == child && status == 0;
}

// A number from /proc/self/status, such as "Threads:".
inline long ProcessStatus(const std::string& key) {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != key;) {
  }
  long value = -1;
  status >> value;
  return value;
}

}  // namespace pir
