#include <algorithm>

#include "paddle/common/errors.h"
#include "paddle/inference/settings.h"
#include "paddle_inference_api.h"

namespace paddle_infer {
namespace {

void SetLocation(pir::Settings& settings, const std::string& folder, const pir::ModelFiles& files) {
  settings = {.prog_file = files.program,
              .params_file = files.weights,
              .model_dir = folder,
              .ir_optim = settings.ir_optim,
              .pipeline = settings.pipeline};
}

}  // namespace

std::vector<std::string> PassBuilder::AllPasses() const {
  std::vector<std::string> names = pir::PassNames();
  std::erase_if(names, [&](const auto& name) { return std::ranges::count(deleted_, name) > 0; });
  return names;
}

Config::Config() : settings_(std::make_unique<pir::Settings>()) {}
Config::Config(const std::string& folder) : Config() { SetModel(folder); }
Config::Config(const std::string& program, const std::string& weights) : Config() {
  SetModel(program, weights);
}
Config::Config(const Config& other) : Config() { *this = other; }
Config::~Config() = default;

Config& Config::operator=(const Config& other) {
  *settings_ = *other.settings_;
  passes_ = other.passes_;
  return *this;
}

void Config::SetModel(const std::string& folder) {
  pir::FindModel(folder);
  SetLocation(*settings_, folder, {});
}

void Config::SetModel(const std::string& program, const std::string& weights) {
  SetLocation(*settings_, "", pir::FindModel(program, weights));
}

void Config::SetModelBuffer(const char* program, size_t program_size, const char* weights,
                            size_t weights_size) {
  settings_->prog_buffer.assign(program, program + program_size);
  settings_->params_buffer.assign(weights, weights + weights_size);
  settings_->from_memory = true;
}

void Config::SetProgFile(const std::string& path) { settings_->prog_file = path; }
void Config::SetParamsFile(const std::string& path) { settings_->params_file = path; }
const std::string& Config::prog_file() const { return settings_->prog_file; }
const std::string& Config::params_file() const { return settings_->params_file; }
const std::string& Config::model_dir() const { return settings_->model_dir; }
bool Config::model_from_memory() const { return settings_->from_memory; }

void Config::SetCpuMathLibraryNumThreads(int threads) { settings_->pipeline.threads = threads; }
int Config::cpu_math_library_num_threads() const {
  return std::max(settings_->pipeline.threads, 1);
}

void Config::EnableUseGpu(uint64_t /*memory_pool_init_size_mb*/, int device_id,
                          Precision precision) {
  if (!pir::FindGpuOrAnnounce()) return;
  settings_->pipeline.gpu = device_id;
  settings_->pipeline.gpu_precision = precision == Precision::kHalf   ? pir::DataType::kFloat16
                                      : precision == Precision::kBf16 ? pir::DataType::kBFloat16
                                                                      : pir::DataType::kFloat32;
}

void Config::DisableGpu() { settings_->pipeline.gpu.reset(); }
bool Config::use_gpu() const { return settings_->pipeline.gpu.has_value(); }
int Config::gpu_device_id() const { return settings_->pipeline.gpu.value_or(0); }

void Config::EnableMkldnnBfloat16() { settings_->pipeline.allow_16_bit = true; }
void Config::SwitchIrOptim(bool on) { settings_->ir_optim = on; }
bool Config::ir_optim() const { return settings_->ir_optim; }
void Config::EnableProfile() { settings_->pipeline.profile = true; }
void Config::SetOptimCacheDir(const std::string& folder) { settings_->pipeline.cache_dir = folder; }

void Config::SwitchIrDebug(bool on, const std::vector<std::string>& passes) {
  settings_->pipeline.print_ir = on;
  settings_->pipeline.printed_passes = passes;
}

std::string Config::Summary() const { return pir::Summary(settings()); }

void Config::Refuse(const char* feature) {
  pir::Throw<pir::Unimplemented>("paddle-ir does not support ", feature);
}

pir::Settings Config::settings() const {
  pir::Settings settings = *settings_;
  settings.pipeline.deleted_passes = passes_.deleted_;
  return settings;
}

}  // namespace paddle_infer
