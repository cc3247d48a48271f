#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace pir::cinn {

// Machine code on disk, a file for each key. It may be deleted, damaged, shared between processes
// or impossible to write at any time: all that comes of that is a miss.
class CodeCache {
 public:
  static constexpr uintmax_t kDefaultCapacity = 64 << 20;

  // `$XDG_CACHE_HOME/paddle-ir`, or `~/.cache/paddle-ir`, or nothing.
  static std::filesystem::path DefaultFolder();

  // With an empty folder, or one that others may write to, it holds nothing.
  explicit CodeCache(std::filesystem::path folder, uintmax_t capacity = kDefaultCapacity);

  // The key must say all that the code depends on, apart from this build of the generator.
  std::optional<std::string> Load(std::string_view key) const;
  void Store(std::string_view key, std::string_view code) const;
  // If it is over capacity, deletes the oldest files.
  void Trim() const;

 private:
  std::filesystem::path folder_;
  uintmax_t capacity_;
};

}  // namespace pir::cinn
