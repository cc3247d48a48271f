// The part of a Config that has an effect. The Python and C++ classes both come down to this.
#pragma once

#include <string>

#include "paddle/formats/model.h"
#include "paddle/inference/pipeline.h"

namespace pir {

struct Settings {
  // The model: in buffers if `from_memory`, else in files if `prog_file` is set, else in a folder.
  bool from_memory = false;
  std::string prog_buffer;
  std::string params_buffer;
  std::string prog_file;
  std::string params_file;
  std::string model_dir;

  bool ir_optim = true;
  PipelineOptions pipeline;  // With `threads` 0 for the default.
};

struct ModelFiles {
  std::string program;
  std::string weights;  // A combined file, or a folder with a file for each weight.
};

// These throw a FileError if there is no such program.
// A program and its weights, or a folder and the prefix of both.
ModelFiles FindModel(const std::string& first, const std::string& second);
// A folder that holds a model under one of the usual names.
ModelFiles FindModel(const std::string& folder);

// Takes the buffers out of `settings`.
ModelSource OpenModel(Settings& settings);

// One setting a line.
std::string Summary(const Settings& settings);

// Whether the machine has a GPU. If not, it says that the CPU will be used; no setting silences
// that.
bool FindGpuOrAnnounce();

}  // namespace pir
