#include "paddle/inference/settings.h"

#include <cstdio>
#include <filesystem>
#include <optional>
#include <system_error>
#include <utility>

#include "paddle/common/errors.h"
#include "paddle/gpu/device.h"
#include "paddle/runtime/threads.h"

namespace pir {
namespace {

namespace fs = std::filesystem;

// Whatever cannot be examined counts as absent.
fs::file_status Status(const fs::path& path) {
  std::error_code ignored;
  return fs::status(path, ignored);
}

std::optional<ModelFiles> WithPrefix(const fs::path& folder, const std::string& prefix) {
  for (const char* extension : {".json", ".pdmodel"}) {
    const fs::path program = folder / (prefix + extension);
    if (fs::exists(Status(program))) return ModelFiles{program, folder / (prefix + ".pdiparams")};
  }
  return std::nullopt;
}

}  // namespace

ModelFiles FindModel(const std::string& first, const std::string& second) {
  if (!fs::is_directory(Status(first))) {
    if (!fs::exists(Status(first))) Throw<FileError>(first, ": no such program file");
    return {first, second};
  }
  if (auto files = WithPrefix(first, second)) return *files;
  Throw<FileError>(first, ": the folder has neither ", second, ".json nor ", second, ".pdmodel");
}

ModelFiles FindModel(const std::string& folder) {
  const fs::path path = folder;
  if (!fs::is_directory(Status(path))) {
    Throw<FileError>(folder, ": no such folder; give a model's folder, or its program and weights");
  }
  for (const char* name : {"__model__.json", "__model__"}) {
    if (!fs::exists(Status(path / name))) continue;
    const fs::path combined = path / "__params__";
    return {path / name, fs::exists(Status(combined)) ? combined : path};
  }
  for (const char* prefix : {"inference", "model"}) {
    if (auto files = WithPrefix(path, prefix)) return *files;
  }
  Throw<FileError>(folder, ": the folder has no __model__, and no .json or .pdmodel program named ",
                   "inference or model");
}

ModelSource OpenModel(Settings& settings) {
  if (settings.from_memory) {
    return ModelSource::FromBuffers(std::move(settings.prog_buffer),
                                    std::move(settings.params_buffer));
  }
  if (!settings.prog_file.empty()) {
    return ModelSource::FromFiles(settings.prog_file, settings.params_file);
  }
  if (settings.model_dir.empty()) Throw<FileError>("the Config names no model; set one first");
  const ModelFiles files = FindModel(settings.model_dir);
  return ModelSource::FromFiles(files.program, files.weights);
}

std::string Summary(const Settings& settings) {
  std::string text;
  const auto add = [&](const char* name, const auto& value) {
    const std::string shown = StrCat(std::boolalpha, value);
    if (!shown.empty()) text += StrCat(name, ": ", shown, "\n");
  };
  const PipelineOptions& pipeline = settings.pipeline;
  add("model_dir", settings.model_dir);
  add("model_file", settings.prog_file);
  add("params_file", settings.params_file);
  add("model_from_memory", settings.from_memory);
  add("use_gpu", pipeline.gpu.has_value());
  if (pipeline.gpu) {
    add("gpu_device_id", *pipeline.gpu);
    add("gpu_precision", pipeline.gpu_precision);
  }
  add("cpu_math_thread", pipeline.threads > 0 ? pipeline.threads : DefaultThreadCount());
  add("ir_optim", settings.ir_optim);
  add("ir_debug", pipeline.print_ir);
  add("deleted_passes", StrJoin(pipeline.deleted_passes, ", "));
  add("allow_16_bit", pipeline.allow_16_bit);
  add("enable_profile", pipeline.profile);
  add("optim_cache_dir", pipeline.cache_dir);
  return text;
}

bool FindGpuOrAnnounce() {
  if (gpu::DeviceCount() > 0) return true;
  std::fprintf(stderr, "paddle-ir: a GPU was asked for, but %s; using the CPU\n",
               gpu::CudaVersion().empty() ? "this build has no CUDA" : "CUDA finds none");
  return false;
}

}  // namespace pir
