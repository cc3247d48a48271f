#include "paddle/formats/input_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <system_error>
#include <utility>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "paddle/common/errors.h"

namespace pir {
namespace {

// Large enough to hide the system call, and small enough to be hashed while it is in the cache.
constexpr size_t kChunkBytes = 256 << 10;

constexpr std::string_view kLfsPointer = "version https://git-lfs";

std::string LastSystemError() { return std::generic_category().message(errno); }

}  // namespace

void ByteReader::RequireRemaining(uint64_t size) const {
  PIR_REQUIRE(size <= remaining(), "the file is cut short or damaged: ", size,
              " more bytes are needed, and ", remaining(), " are left");
}

std::string ByteReader::ReadString(uint64_t size) {
  RequireRemaining(size);
  std::string bytes(size, '\0');
  Read(bytes.data(), size);
  return bytes;
}

class InputFile::Reader final : public ByteReader {
 public:
  explicit Reader(const InputFile& file) : file_(file) { XXH3_64bits_reset(&hash_); }

  uint64_t remaining() const override { return file_.size_ - offset_; }
  uint64_t checksum() const { return XXH3_64bits_digest(&hash_); }

  void Read(void* to, size_t size) override {
    RequireRemaining(size);
    for (char* next = static_cast<char*>(to); size > 0;) {
      const size_t count = ReadSome(next, std::min(size, kChunkBytes));
      next += count;
      offset_ += count;
      size -= count;
    }
  }

 private:
  size_t ReadSome(char* to, size_t size) {
    if (file_.in_memory()) return file_.bytes_.copy(to, size, offset_);
    const ssize_t count = TEMP_FAILURE_RETRY(pread(file_.descriptor_, to, size, offset_));
    PIR_REQUIRE(count >= 0, "cannot read the file: ", LastSystemError());
    PIR_REQUIRE(count > 0, "the file was cut short while it was open");
    XXH3_64bits_update(&hash_, to, count);
    return count;
  }

  const InputFile& file_;
  uint64_t offset_ = 0;
  XXH3_state_t hash_{};
};

InputFile::InputFile(const std::filesystem::path& path) : name_(path.string()) {
  // Without O_NONBLOCK, opening a named pipe would wait for a writer.
  descriptor_ = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor_ < 0) Throw<FileError>(name_, ": cannot open the file: ", LastSystemError());
  struct stat status{};
  if (fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) {
    close(descriptor_);
    Throw<FileError>(name_, ": this is not a regular file");
  }
  size_ = status.st_size;
}

InputFile::InputFile(std::string name, std::string bytes)
    : name_(std::move(name)), size_(bytes.size()), bytes_(std::move(bytes)) {}

InputFile::~InputFile() {
  if (!in_memory()) close(descriptor_);
}

void InputFile::Read(FunctionRef<void(ByteReader&)> consume) {
  Reader reader(*this);
  try {
    PIR_REQUIRE(size_ > 0, "the file is empty");
    PIR_REQUIRE(Reader(*this).ReadString(std::min(size_, kLfsPointer.size())) != kLfsPointer,
                "the file is a Git LFS pointer; fetch its contents with `git lfs pull`");
    consume(reader);
    if (in_memory()) return;
    if (!checksum_) checksum_ = reader.checksum();
    if (checksum_ == reader.checksum()) return;
  } catch (const Error& error) {
    if (!checksum_) Throw<FileError>(name_, ": ", error.what());
  }
  Throw<FileError>(name_, ": the file was overwritten after the model was loaded from it");
}

void InputFile::KeepInMemory() {
  if (in_memory()) return;
  Read([&](ByteReader& reader) { bytes_ = reader.ReadString(size_); });
  close(std::exchange(descriptor_, -1));
  checksum_.reset();
}

}  // namespace pir
