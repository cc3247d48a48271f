// Loads an exported Paddle model, in either format. docs/formats.md says what loads.
#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "paddle/formats/outline.h"
#include "paddle/ir/program.h"

namespace pir {

// Where a model's bytes are. It is cheap to copy, and any thread may use it.
//
// Large files are held as a descriptor and a checksum rather than in memory, so the model can be
// loaded again long after the compiler has freed the original weights. Such a file may be deleted
// or renamed meanwhile; if it is overwritten, Load throws.
//
// Whatever is wrong with a file is a FileError that names it. A model that is sound but has ops
// that we lack is Unimplemented, and the message lists them all.
class ModelSource {
 public:
  // The program's format is told by its content. `weights` is the combined file, or a folder with
  // a file for each weight. It may be empty, or name nothing, if the model has no weights.
  static ModelSource FromFiles(const std::filesystem::path& program,
                               const std::filesystem::path& weights);
  // The contents of a program and of a combined weights file.
  static ModelSource FromBuffers(std::string program, std::string weights);

  // A verified pd_op program with its parameters, each in a buffer of its own. `context` comes from
  // NewContext. The inputs are its pd::DataOps and the outputs its pd::FetchOps, each in order and
  // under the name that Paddle reports.
  std::unique_ptr<Program> Load(IrContext* context) const;

  // Reads only the program, and throws only if that is damaged.
  ModelOutline Outline(IrContext* context) const;

  // What errors call the program: its path, if it has one.
  const std::string& name() const;

 private:
  struct Files;
  explicit ModelSource(std::shared_ptr<Files> files) : files_(std::move(files)) {}

  std::shared_ptr<Files> files_;
};

}  // namespace pir
