#include "paddle/formats/model.h"

#include <mutex>
#include <utility>

#include "paddle/common/errors.h"
#include "paddle/formats/input_file.h"
#include "paddle/formats/limits.h"
#include "paddle/formats/program_file.h"

namespace pir {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// A ProgramDesc opens with the byte of a line feed, and its next byte may be `{`, so a file that
// looks like both is JSON only if a key follows.
bool IsJson(std::string_view bytes) {
  constexpr std::string_view kSpace = " \t\r\n";
  const size_t brace = bytes.find_first_not_of(kSpace);
  if (brace == bytes.npos || bytes[brace] != '{') return false;
  const size_t key = bytes.find_first_not_of(kSpace, brace + 1);
  return bytes[0] != '\n' || (key != bytes.npos && bytes[key] == '"');
}

std::unique_ptr<ProgramFile> ParseProgram(std::string bytes) {
  if (bytes.starts_with(kByteOrderMark)) bytes.erase(0, kByteOrderMark.size());
  if (IsJson(bytes)) return ParseJsonProgram(std::move(bytes));
  PIR_REQUIRE(!bytes.starts_with(std::string(4, '\0')),
              "this is a weights file, not a program (were the two swapped?)");
  PIR_REQUIRE(bytes.starts_with('\n'),
              "this is not a Paddle program: it is neither UTF-8 JSON nor a ProgramDesc");
  return ParseLegacyProgram(std::move(bytes));
}

}  // namespace

struct ModelSource::Files {
  std::string ReadProgram() {
    const std::lock_guard lock(mutex);
    std::string bytes;
    program.Read([&](ByteReader& reader) {
      PIR_REQUIRE(program.size() <= kMaxProgramBytes, "a program may have at most ",
                  kMaxProgramBytes >> 20, " MB (were the program and the weights swapped?)");
      bytes = reader.ReadString(program.size());
    });
    return bytes;
  }

  Weights ReadWeights(const WeightDeclarations& declared) {
    const std::lock_guard lock(mutex);
    Weights result = declared.empty() ? Weights() : weights->Read(declared);
    if (weights->is_resident() && program.size() <= kMaxResidentBytes) program.KeepInMemory();
    return result;
  }

  InputFile program;
  std::unique_ptr<WeightStore> weights;
  std::mutex mutex;
};

ModelSource ModelSource::FromFiles(const std::filesystem::path& program,
                                   const std::filesystem::path& weights) {
  return ModelSource(
      std::shared_ptr<Files>(new Files{InputFile(program), WeightStore::Open(weights)}));
}

ModelSource ModelSource::FromBuffers(std::string program, std::string weights) {
  return ModelSource(
      std::shared_ptr<Files>(new Files{InputFile("the program buffer", std::move(program)),
                                       WeightStore::FromBuffer(std::move(weights))}));
}

std::unique_ptr<Program> ModelSource::Load(IrContext* context) const {
  try {
    const std::unique_ptr<ProgramFile> file = ParseProgram(files_->ReadProgram());
    if (const auto ops = file->UnsupportedOps(context); !ops.empty()) {
      Throw<Unimplemented>("the model has ops that are not supported: ", StrJoin(ops, ", "));
    }
    Importer importer(context, files_->ReadWeights(file->DeclaredWeights()));
    file->Import(importer);
    return importer.Finish();
  } catch (const InvalidArgument& error) {
    Throw<FileError>(name(), ": ", error.what());
  } catch (const FileError&) {
    throw;
  } catch (Error& error) {
    error.AddContext(name());
    throw;
  }
}

ModelOutline ModelSource::Outline(IrContext* context) const {
  try {
    const std::unique_ptr<ProgramFile> file = ParseProgram(files_->ReadProgram());
    ModelOutline outline = file->Outline(context);
    outline.unsupported_ops = file->UnsupportedOps(context);
    return outline;
  } catch (const InvalidArgument& error) {
    Throw<FileError>(name(), ": ", error.what());
  }
}

const std::string& ModelSource::name() const { return files_->program.name(); }

}  // namespace pir
