#include "paddle/formats/weights.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "paddle/common/errors.h"
#include "paddle/formats/input_file.h"
#include "paddle/formats/legacy/program_desc.h"
#include "paddle/formats/limits.h"
#include "paddle/ir/builtin_type.h"
#include "paddle/runtime/allocator.h"

namespace pir {
namespace {

static_assert(std::endian::native == std::endian::little);

// Of a folder's files, only larger ones hold a descriptor, so that few do.
constexpr uint64_t kMaxResidentSeparateBytes = 256 << 10;
// A dtype and Tensor::kMaxRank extents take less than 200 bytes.
constexpr uint32_t kMaxDescriptorBytes = 1024;

template <typename T>
T ReadNumber(ByteReader& reader) {
  T number;
  reader.Read(&number, sizeof number);
  return number;
}

Tensor ReadRecord(ByteReader& reader) {
  constexpr std::string_view kForeign =
      "this is not a weights file, or it is damaged (were the program and the weights swapped?)";
  PIR_REQUIRE(ReadNumber<uint32_t>(reader) == 0, kForeign);
  const auto lod_levels = ReadNumber<uint64_t>(reader);
  PIR_REQUIRE(lod_levels <= Tensor::kMaxRank, kForeign);
  for (uint64_t i = 0; i < lod_levels; ++i) reader.ReadString(ReadNumber<uint64_t>(reader));
  PIR_REQUIRE(ReadNumber<uint32_t>(reader) == 0, kForeign);
  const auto descriptor_bytes = ReadNumber<uint32_t>(reader);
  PIR_REQUIRE(descriptor_bytes > 0 && descriptor_bytes <= kMaxDescriptorBytes, kForeign);
  const auto [dtype, dims] = legacy::ParseTensorDesc(reader.ReadString(descriptor_bytes));
  PIR_REQUIRE(dtype != DataType::kUndefined, "a weight has a dtype that is not supported");

  uint64_t bytes = SizeOf(dtype);
  for (const int64_t dim : dims) {
    PIR_REQUIRE(dim >= 0 && !__builtin_mul_overflow(bytes, dim, &bytes),
                "a weight has the impossible shape ", dims);
  }
  reader.RequireRemaining(bytes);
  const ArenaScope no_arena(nullptr);
  Tensor tensor = Tensor::Empty(dtype, dims);
  reader.Read(tensor.data(), bytes);
  if (dtype == DataType::kBool) {
    for (uint8_t& byte : tensor.span<uint8_t>()) byte = byte != 0;
  }
  return tensor;
}

// Exporters are careless of axes of extent 1: a scale declared [104] may be stored [1, 104].
bool Matches(Ints stored, Ints declared) {
  if (AreShapesCompatible(stored, declared)) return true;
  std::erase(stored, 1);
  std::erase(declared, 1);
  return stored == declared;
}

size_t CountRequired(const WeightDeclarations& declared) {
  return std::ranges::count_if(declared, [](const auto& item) { return !item.second.optional; });
}

// A run of records with no names: only their order and shapes say what they are.
class RecordFile {
 public:
  RecordFile(std::unique_ptr<InputFile> file, uint64_t max_resident_bytes)
      : file_(std::move(file)),
        name_(file_->name()),
        is_resident_(file_->in_memory() || file_->size() <= max_resident_bytes) {}

  bool is_resident() const { return is_resident_; }

  Weights Read(const WeightDeclarations& declared) {
    const Tensors records = ReadRecords(declared.size() + 1);
    const size_t required = CountRequired(declared);
    if (records.size() > declared.size())
      Mismatch("it has more than ", declared.size(), " tensors");
    if (records.size() != required && records.size() != declared.size()) {
      Mismatch("it has ", records.size(), " tensors instead of ", required);
    }
    Weights weights;
    for (const auto& [name, declaration] : declared) {
      if (declaration.optional && records.size() == required) continue;
      const Tensor& record = records[weights.size()];
      if (!Matches(record.shape(), declaration.dims)) {
        Mismatch(name, " has the shape ", record.shape(), " instead of ", declaration.dims);
      }
      weights.emplace_hint(weights.end(), name, record);
    }
    return weights;
  }

 private:
  Tensors ReadRecords(size_t at_most) {
    if (!file_) return resident_;
    Tensors records;
    file_->Read([&](ByteReader& reader) {
      while (reader.remaining() > 0 && records.size() < at_most) {
        records.push_back(ReadRecord(reader));
      }
    });
    if (is_resident_) {
      resident_ = records;
      file_.reset();
    }
    return records;
  }

  template <typename... Reason>
  [[noreturn]] void Mismatch(const Reason&... reason) const {
    Throw<FileError>(name_, ": these are not the program's weights: ", reason...);
  }

  std::unique_ptr<InputFile> file_;  // Null once the records are resident.
  std::string name_;
  bool is_resident_;
  Tensors resident_;
};

class CombinedWeights final : public WeightStore {
 public:
  explicit CombinedWeights(std::unique_ptr<InputFile> file)
      : file_(std::move(file), kMaxResidentBytes) {}

  Weights Read(const WeightDeclarations& declared) override { return file_.Read(declared); }
  bool is_resident() const override { return file_.is_resident(); }

 private:
  RecordFile file_;
};

class SeparateWeights final : public WeightStore {
 public:
  explicit SeparateWeights(std::filesystem::path folder) : folder_(std::move(folder)) {}

  Weights Read(const WeightDeclarations& declared) override {
    Weights weights;
    for (const auto& [name, declaration] : declared) {
      auto file = files_.find(name);
      if (file == files_.end()) {
        const std::filesystem::path path = PathOf(name);
        if (std::error_code ignored; declaration.optional && !exists(path, ignored)) continue;
        file =
            files_.try_emplace(name, std::make_unique<InputFile>(path), kMaxResidentSeparateBytes)
                .first;
      }
      weights.merge(file->second.Read({{name, {declaration.dims}}}));
    }
    return weights;
  }

  bool is_resident() const override {
    return std::ranges::all_of(files_, [](const auto& item) { return item.second.is_resident(); });
  }

 private:
  std::filesystem::path PathOf(const std::string& name) const {
    const std::filesystem::path relative(name);
    const bool escapes = relative.is_absolute() || std::ranges::count(relative, "..") > 0;
    PIR_REQUIRE(!escapes && name.find('\0') == std::string::npos, "the weight ", name,
                " would lie outside the folder ", folder_.string());
    return folder_ / relative;
  }

  std::filesystem::path folder_;
  std::map<std::string, RecordFile> files_;
};

class MissingWeights final : public WeightStore {
 public:
  explicit MissingWeights(std::string reason) : reason_(std::move(reason)) {}

  Weights Read(const WeightDeclarations& declared) override {
    if (CountRequired(declared) == 0) return {};
    if (reason_.empty()) Throw("the model has weights, but no weights file was given");
    throw FileError(reason_);
  }
  bool is_resident() const override { return true; }

 private:
  std::string reason_;
};

}  // namespace

std::unique_ptr<WeightStore> WeightStore::Open(const std::filesystem::path& path) {
  if (path.empty()) return std::make_unique<MissingWeights>("");
  if (std::error_code ignored; is_directory(path, ignored)) {
    return std::make_unique<SeparateWeights>(path);
  }
  try {
    return std::make_unique<CombinedWeights>(std::make_unique<InputFile>(path));
  } catch (const FileError& error) {
    return std::make_unique<MissingWeights>(error.what());
  }
}

std::unique_ptr<WeightStore> WeightStore::FromBuffer(std::string bytes) {
  return std::make_unique<CombinedWeights>(
      std::make_unique<InputFile>("the weights buffer", std::move(bytes)));
}

}  // namespace pir
