// Loads an exported Paddle model and runs it, under the names of Paddle Inference. Every failure is
// a std::exception, after which the predictor is still usable. This header is valid C++11.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <unordered_set>
#include <utility>
#include <vector>

#include "paddle/extension.h"

namespace pir {
struct Settings;
}

namespace paddle_infer {

enum DataType {
  FLOAT32,
  INT64,
  INT32,
  UINT8,
  INT8,
  FLOAT16,
  BOOL,
  FLOAT64,
  BFLOAT16,
  COMPLEX64,
  COMPLEX128,
  INT16,
};
enum class PlaceType { kUNK = -1, kCPU, kGPU, kXPU, kIPU, kCUSTOM };
enum class PrecisionType { kFloat32, kInt8, kHalf, kBf16 };
// Data is always in the order of its shape, so the layout has no effect.
enum class DataLayout { kUNK = -1, kAny, kNHWC, kNCHW };

class PassBuilder {
 public:
  // Unknown names, such as Paddle's, are ignored.
  void DeletePass(const std::string& name) { deleted_.push_back(name); }
  // The passes that will run, in order.
  std::vector<std::string> AllPasses() const;

 private:
  friend class Config;
  std::vector<std::string> deleted_;
};

// Which model to load, and how to run it. One Config may serve many predictors.
class Config {
 public:
  using Precision = PrecisionType;

  Config();
  explicit Config(const std::string& folder);
  Config(const std::string& program, const std::string& weights);
  Config(const Config& other);
  Config& operator=(const Config& other);
  ~Config();

  // A folder that holds `__model__`, `inference.*` or `model.*`.
  void SetModel(const std::string& folder);
  // A program and its weights (or ""), or a folder and the prefix of both.
  void SetModel(const std::string& program, const std::string& weights);
  void SetProgFile(const std::string& path);
  void SetParamsFile(const std::string& path);
  // The contents of both files, which are copied.
  void SetModelBuffer(const char* program, size_t program_size, const char* weights,
                      size_t weights_size);
  const std::string& prog_file() const;
  const std::string& params_file() const;
  const std::string& model_dir() const;
  bool model_from_memory() const;

  // An upper bound. The default is the available cores, up to 8.
  void SetCpuMathLibraryNumThreads(int threads);
  int cpu_math_library_num_threads() const;

  // With no GPU, it prints a notice and uses the CPU. Memory is taken as it is needed, so the size
  // has no effect. kHalf and kBf16 are for the operands of large convolutions and products.
  void EnableUseGpu(uint64_t memory_pool_init_size_mb, int device_id = 0,
                    Precision precision = Precision::kFloat32);
  void DisableGpu();
  bool use_gpu() const;
  int gpu_device_id() const;

  // Allows 16-bit arithmetic.
  void EnableMkldnnBfloat16();
  void EnableOnednnBfloat16() { EnableMkldnnBfloat16(); }
  // With false, every op runs as it is written, on plain kernels.
  void SwitchIrOptim(bool on = true);
  bool ir_optim() const;
  // Prints the IR after every pass, or after the named ones.
  void SwitchIrDebug(bool on = true, const std::vector<std::string>& passes = {});
  void DeletePass(const std::string& name) { passes_.DeletePass(name); }
  PassBuilder* pass_builder() { return &passes_; }
  // Times each instruction, for Predictor::Profile and a report when the predictor ends.
  void EnableProfile();
  // Where compiled code is cached.
  void SetOptimCacheDir(const std::string& folder);
  std::string Summary() const;

  // Accepted, without effect.
  using Names = std::unordered_set<std::string>;
  using Shapes = std::map<std::string, std::vector<int>>;
  void DisableGlogInfo() {}
  void EnableMKLDNN() {}
  void DisableMKLDNN() {}
  void EnableONEDNN() {}
  void DisableONEDNN() {}
  void SetMkldnnCacheCapacity(int /*capacity*/) {}
  void SetOnednnCacheCapacity(int /*capacity*/) {}
  void SetMKLDNNOp(const Names& /*ops*/) {}
  void EnableMkldnnInt8(const Names& /*ops*/ = {}) {}
  void EnableNewIR(bool /*on*/ = true) {}
  void EnableNewExecutor(bool /*on*/ = true) {}
  void SetOptimizationLevel(int /*level*/) {}
  void EnableMemoryOptim(bool /*on*/ = true) {}
  void EnableCINN() {}
  void SwitchUseFeedFetchOps(bool /*on*/ = true) {}
  void SwitchSpecifyInputNames(bool /*on*/ = true) {}
  void Exp_DisableMixedPrecisionOps(const Names& /*ops*/) {}
  void EnableTensorRtEngine(int64_t /*workspace_size*/ = 1 << 30, int /*max_batch_size*/ = 1,
                            int /*min_subgraph_size*/ = 3, Precision = Precision::kFloat32,
                            bool /*use_static*/ = false, bool /*use_calib_mode*/ = true,
                            bool /*use_cuda_graph*/ = false) {}
  void SetTRTDynamicShapeInfo(const Shapes& /*min*/, const Shapes& /*max*/, const Shapes& /*best*/,
                              bool /*disable_trt_plugin_fp16*/ = false) {}
  void CollectShapeRangeInfo(const std::string& /*path*/) {}
  void EnableTunedTensorRtDynamicShape(const std::string& /*path*/ = "",
                                       bool /*allow_build_at_runtime*/ = true) {}
  void EnableONNXRuntime() {}
  void EnableORTOptimization() {}
  void EnableOpenVINOEngine(Precision = Precision::kFloat32) {}

  // These throw.
  template <typename... Args>
  void EnableXpu(const Args&... /*args*/) {
    Refuse("XPU");
  }
  template <typename... Args>
  void EnableCustomDevice(const Args&... /*args*/) {
    Refuse("custom devices");
  }

 private:
  friend class Predictor;
  static void Refuse(const char* feature);
  pir::Settings settings() const;

  std::unique_ptr<pir::Settings> settings_;
  PassBuilder passes_;
};

// A handle on an input or an output. It stays valid for as long as it is kept.
class Tensor {
 public:
  struct Impl;
  explicit Tensor(std::unique_ptr<Impl> impl);
  ~Tensor();

  const std::string& name() const;
  // [0] before any Reshape or data.
  std::vector<int> shape() const;
  DataType type() const;

  // Sets the shape of the input's next data.
  void Reshape(const std::vector<int>& shape);
  // Sets the input to a copy of as many elements as its shape has.
  template <typename T>
  void CopyFromCpu(const T* data) {
    CopyFrom(data, paddle::DataTypeOf<T>::value());
  }
  // Writes as many elements as its shape has. Throws unless T is the element type.
  template <typename T>
  void CopyToCpu(T* data) const {
    CopyTo(data, paddle::DataTypeOf<T>::value());
  }
  // Later runs read the input from `data`, or write the output there; an output that does not fit
  // is an error. The memory must outlive those runs. On a GPU, it is the predictor's own GPU, and
  // runs wait for CUDA's default stream.
  template <typename T>
  void ShareExternalData(const T* data, const std::vector<int>& shape, PlaceType place,
                         DataLayout = DataLayout::kNCHW) {
    Share(const_cast<T*>(data), paddle::DataTypeOf<T>::value(), shape, place);
  }

  // Remembered only: no op reads them.
  void SetLoD(const std::vector<std::vector<size_t>>& lod);
  std::vector<std::vector<size_t>> lod() const;

 private:
  void CopyFrom(const void* data, paddle::DataType dtype);
  void CopyTo(void* data, paddle::DataType dtype) const;
  void Share(void* data, paddle::DataType dtype, const std::vector<int>& shape, PlaceType place);

  std::unique_ptr<Impl> impl_;
};

// `op` is such as "pd_op.relu:7".
using InputTensorHookFunc = std::function<void(const std::string& op, const std::string& name,
                                               const paddle::Tensor& tensor)>;
using OutputTensorHookFunc = InputTensorHookFunc;

// A registered hook. Dropping the handle leaves the hook in place.
class HookHandle {
 public:
  explicit HookHandle(std::function<void()> remove) : remove_(std::move(remove)) {}
  // Takes effect from the next run.
  void Remove() const { remove_(); }

 private:
  std::function<void()> remove_;
};

// A compiled model. Threads may share one, and each then gets the answer to its own inputs.
class Predictor {
 public:
  struct Impl;
  explicit Predictor(const Config& config);
  Predictor(const Predictor&) = delete;
  Predictor& operator=(const Predictor&) = delete;

  // In exported order.
  std::vector<std::string> GetInputNames() const;
  std::vector<std::string> GetOutputNames() const;
  // As declared, with -1 for a dynamic extent.
  std::map<std::string, std::vector<int64_t>> GetInputTensorShape() const;
  std::map<std::string, DataType> GetInputTypes() const;
  std::unique_ptr<Tensor> GetInputHandle(const std::string& name);
  std::unique_ptr<Tensor> GetOutputHandle(const std::string& name);

  // Returns true, or throws.
  bool Run();
  // Shares the weights and code, and starts without inputs or hooks.
  std::unique_ptr<Predictor> Clone() const;

  // These see every operand, or every result, of every op. Meanwhile the model runs op by op.
  HookHandle RegisterInputHook(const InputTensorHookFunc& hook);
  HookHandle RegisterOutputHook(const OutputTensorHookFunc& hook);
  // Sees only the tensors of these names, and the rest of the model stays compiled.
  HookHandle RegisterOutputHook(const OutputTensorHookFunc& hook,
                                const std::vector<std::string>& tensors);

  // Gives scratch memory back to the system, and returns how many bytes that was.
  uint64_t TryShrinkMemory();
  void ClearIntermediateTensor() { TryShrinkMemory(); }
  // How many runs the compiled code could not serve, and plain kernels answered.
  int64_t fallback_count() const;
  // The time spent in each instruction so far. Needs Config::EnableProfile.
  std::string Profile() const;

 private:
  explicit Predictor(std::shared_ptr<Impl> impl) : impl_(std::move(impl)) {}

  std::shared_ptr<Impl> impl_;
};

std::shared_ptr<Predictor> CreatePredictor(const Config& config);
int GetNumBytesOfDataType(DataType dtype);
// The version of Paddle that this stands in for, and then its own.
std::string GetVersion();

namespace services {

// Predictors that share one model, such as one for each thread of a server.
class PredictorPool {
 public:
  explicit PredictorPool(const Config& config, size_t size = 1);
  Predictor* Retrieve(size_t index);

 private:
  std::vector<std::unique_ptr<Predictor>> predictors_;
};

}  // namespace services
}  // namespace paddle_infer
