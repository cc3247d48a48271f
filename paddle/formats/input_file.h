#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "paddle/common/function_ref.h"

namespace pir {

// Reads a file from start to end.
class ByteReader {
 public:
  virtual uint64_t remaining() const = 0;
  // These throw if fewer than `size` bytes remain.
  virtual void Read(void* to, size_t size) = 0;
  std::string ReadString(uint64_t size);
  void RequireRemaining(uint64_t size) const;

 protected:
  ~ByteReader() = default;
};

// An open file or a buffer, which gives the same bytes each time that it is read, or throws.
class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path);
  InputFile(std::string name, std::string bytes);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  const std::string& name() const { return name_; }
  uint64_t size() const { return size_; }
  bool in_memory() const { return descriptor_ < 0; }

  // Has `consume` read all of it. Whatever goes wrong becomes a FileError that names the file.
  void Read(FunctionRef<void(ByteReader&)> consume);
  // From now on, reads a copy in memory.
  void KeepInMemory();

 private:
  class Reader;

  std::string name_;
  int descriptor_ = -1;
  uint64_t size_ = 0;
  std::string bytes_;
  std::optional<uint64_t> checksum_;  // Of the first complete read from the descriptor.
};

}  // namespace pir
