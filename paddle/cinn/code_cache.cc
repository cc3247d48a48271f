#include "paddle/cinn/code_cache.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <iomanip>
#include <vector>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "paddle/cinn/generator_id.h"
#include "paddle/common/strings.h"

namespace pir::cinn {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kSuffix = ".stage";
constexpr uintmax_t kMaxFileBytes = 16 << 20;

std::string Digest(std::string_view key, std::string_view code = {}) {
  const std::string all = std::string(kGeneratorId).append(key).append(code);
  const XXH128_hash_t hash = XXH3_128bits(all.data(), all.size());
  return StrCat(std::hex, std::setfill('0'), std::setw(16), hash.high64, std::setw(16), hash.low64);
}

// What is in the folder gets executed, so nobody else may be able to put it there.
bool IsPrivate(const fs::path& folder) {
  struct stat status{};
  return stat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) &&
         status.st_uid == geteuid() && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

}  // namespace

fs::path CodeCache::DefaultFolder() {
  // NOLINTBEGIN(concurrency-mt-unsafe)
  const char* cache = std::getenv("XDG_CACHE_HOME");
  const char* home = std::getenv("HOME");
  // NOLINTEND(concurrency-mt-unsafe)
  if (cache != nullptr && cache[0] == '/') return fs::path(cache) / "paddle-ir";
  return home != nullptr && home[0] == '/' ? fs::path(home) / ".cache" / "paddle-ir" : fs::path();
}

CodeCache::CodeCache(fs::path folder, uintmax_t capacity) : capacity_(capacity) {
  if (folder.empty()) return;
  std::error_code ignored;
  fs::create_directories(folder, ignored);
  folder /= "code";
  mkdir(folder.c_str(), S_IRWXU);
  if (IsPrivate(folder)) folder_ = std::move(folder);
}

// A file is a digest of the key and the code, and then the code.
std::optional<std::string> CodeCache::Load(std::string_view key) const {
  if (folder_.empty()) return std::nullopt;
  const std::string name = Digest(key);
  const fs::path path = folder_ / (name + std::string(kSuffix));
  std::error_code error;
  const uintmax_t size = fs::file_size(path, error);
  if (error || size <= name.size() || size > kMaxFileBytes) return std::nullopt;
  std::string contents(size, '\0');
  std::ifstream(path, std::ios::binary).read(contents.data(), static_cast<std::streamsize>(size));
  std::string code = contents.substr(name.size());
  if (!contents.starts_with(Digest(key, code))) return std::nullopt;
  return code;
}

void CodeCache::Store(std::string_view key, std::string_view code) const {
  if (folder_.empty()) return;
  const std::string name = Digest(key);
  const fs::path partial = folder_ / StrCat(name, ".", gettid(), kSuffix);
  std::ofstream(partial, std::ios::binary) << Digest(key, code) << code;
  std::error_code error;
  fs::rename(partial, folder_ / (name + std::string(kSuffix)), error);
  if (error) fs::remove(partial, error);
}

void CodeCache::Trim() const {
  struct File {
    fs::path path;
    int64_t written;
    uintmax_t bytes;
  };
  std::vector<File> files;
  uintmax_t total = 0;
  std::error_code error;
  for (fs::directory_iterator next(folder_, error), end; !error && next != end;
       next.increment(error)) {
    struct stat status{};
    if (next->path().extension() != kSuffix || stat(next->path().c_str(), &status) != 0) continue;
    files.push_back(
        {next->path(), status.st_mtime, static_cast<uintmax_t>(status.st_blocks) * 512});
    total += files.back().bytes;
  }
  if (total <= capacity_) return;
  std::ranges::sort(files, {}, &File::written);
  for (const File& file : files) {
    if (total <= capacity_ / 2) break;
    fs::remove(file.path, error);
    total -= file.bytes;
  }
}

}  // namespace pir::cinn
