// Devices, their memory and their code, on CUDA's driver.
#include <array>

#include "paddle/gpu/cuda/context.h"

namespace pir::gpu {
namespace {

// Turing, the oldest that CUDA 13 supports. Generated PTX is for it.
constexpr int kLeastCapability = 75;

class CudaModule final : public Module {
 public:
  CudaModule(Context& context, std::string ptx) : context_(context), ptx_(std::move(ptx)) {}
  ~CudaModule() override {
    if (module_ != nullptr) context_.Release([&] { driver().cuModuleUnload(module_); });
  }

  Function* Find(const char* name) const override {
    const std::lock_guard lock(mutex_);
    CUfunction& function = functions_[name];
    if (function == nullptr) {
      const Context::Scope scope(context_);
      if (module_ == nullptr) Load();
      PIR_CALL(driver, cuModuleGetFunction, &function, module_, name);
    }
    return reinterpret_cast<Function*>(function);
  }

 private:
  void Load() const {
    std::array<char, 2048> log{};
    std::array options = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    std::array<void*, 2> values = {log.data(), reinterpret_cast<void*>(log.size() - 1)};
    CUmodule module = nullptr;
    try {
      PIR_CALL(driver, cuModuleLoadDataEx, &module, ptx_.c_str(), options.size(), options.data(),
               values.data());
    } catch (const DeviceError& error) {
      Throw<DeviceError>(error.what(), "\n", log.data());
    }
    module_ = module;
    ptx_ = std::string();
  }

  Context& context_;
  mutable std::mutex mutex_;
  mutable std::string ptx_;
  mutable CUmodule module_ = nullptr;
  mutable std::map<std::string, CUfunction> functions_;
};

class CudaDevice final : public Device {
 public:
  explicit CudaDevice(int id) : properties_(Describe(id)) {
    CUdevice device = 0;
    PIR_CALL(driver, cuDeviceGet, &device, id);
    PIR_CALL(driver, cuDevicePrimaryCtxRetain, &context_.handle, device);
  }

  const Properties& properties() const override { return properties_; }

  std::shared_ptr<void> Allocate(size_t bytes, Memory memory) override {
    const Context::Scope scope(context_);
    const std::lock_guard lock(context_.exclusive);
    return memory == Memory::kDevice ? AllocateOnDevice(bytes) : AllocatePinned(bytes);
  }

  // The thread's own default stream waits for the common one, and for no predictor's.
  void Copy(void* to, const void* from, size_t bytes) override {
    if (bytes == 0) return;
    const Context::Scope scope(context_);
    PIR_CALL(driver, cuMemcpyAsync, reinterpret_cast<CUdeviceptr>(to),
             reinterpret_cast<CUdeviceptr>(from), bytes, CU_STREAM_PER_THREAD);
    PIR_CALL(driver, cuStreamSynchronize, CU_STREAM_PER_THREAD);
  }

  std::shared_ptr<const Module> AddModule(std::string ptx) override {
    return std::make_shared<CudaModule>(context_, std::move(ptx));
  }

  const Module& ordering() const override { return ordering_; }

  std::unique_ptr<Queue> NewQueue() override { return NewCudaQueue(*this, context_); }

 private:
  std::shared_ptr<void> AllocateOnDevice(size_t bytes) {
    CUdeviceptr address = 0;
    const CUresult result = driver().cuMemAlloc(&address, bytes);
    if (result == CUDA_ERROR_OUT_OF_MEMORY) {
      size_t free = 0;
      size_t total = 0;
      PIR_CALL(driver, cuMemGetInfo, &free, &total);
      Throw<DeviceError>("GPU ", properties_.id, " is out of memory: ", (bytes >> 20) + 1,
                         " MB more are needed, and ", free >> 20, " of its ", total >> 20,
                         " MB are free");
    }
    Check(result, "cuMemAlloc");
    return {reinterpret_cast<void*>(address),
            [this, address](void*) { context_.Release([&] { driver().cuMemFree(address); }); }};
  }

  // With unified addressing, kernels can use the same pointer.
  std::shared_ptr<void> AllocatePinned(size_t bytes) {
    void* pages = nullptr;
    PIR_CALL(driver, cuMemHostAlloc, &pages, bytes,
             CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP);
    return {pages, [this](void* p) { context_.Release([&] { driver().cuMemFreeHost(p); }); }};
  }

  const Properties properties_;
  Context context_;
  const CudaModule ordering_{context_, std::string(OrderingPtx())};
};

}  // namespace

void Context::Release(FunctionRef<void()> release) noexcept {
  if (driver().cuCtxPushCurrent(handle) != CUDA_SUCCESS) return;
  const std::lock_guard lock(exclusive);
  release();
  CUcontext popped = nullptr;
  driver().cuCtxPopCurrent(&popped);
}

int DeviceCount() {
  int count = 0;
  if (HasGpu()) PIR_CALL(driver, cuDeviceGetCount, &count);
  return count;
}

Properties Describe(int id) {
  const int count = DeviceCount();
  if (id < 0 || id >= count) Throw<DeviceError>("there is no GPU ", id, ": CUDA sees ", count);
  CUdevice device = 0;
  PIR_CALL(driver, cuDeviceGet, &device, id);
  std::array<char, 256> name{};
  PIR_CALL(driver, cuDeviceGetName, name.data(), name.size() - 1, device);
  const auto attribute = [&](CUdevice_attribute which) {
    int value = 0;
    PIR_CALL(driver, cuDeviceGetAttribute, &value, which, device);
    return value;
  };
  const int major = attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
  const int minor = attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  if (10 * major + minor < kLeastCapability) {
    Throw<DeviceError>("GPU ", id, " (", name.data(), ") has compute capability ", major, ".",
                       minor, ", and paddle-ir needs 7.5 or later");
  }
  cudnn();
  return {id, name.data(), 10 * major + minor};
}

Device& OpenDevice(int id) {
  static std::mutex mutex;
  // Never destroyed, since tensors may be released after static objects are.
  static auto& devices = *new std::map<int, CudaDevice>;
  const std::lock_guard lock(mutex);
  return devices.try_emplace(id, id).first->second;
}

}  // namespace pir::gpu
