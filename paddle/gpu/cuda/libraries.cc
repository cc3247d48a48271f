#include "paddle/gpu/cuda/libraries.h"

#include <dlfcn.h>

#include <array>
#include <filesystem>
#include <optional>

namespace pir::gpu {
namespace {

constexpr char kDriverName[] = "libcuda.so.1";
constexpr int kCudaMajor = CUDA_VERSION / 1000;

std::string Release(int version) { return StrCat(version / 1000, ".", version % 1000 / 10); }

// That of the library which holds the function.
std::filesystem::path FolderOf(void* function) {
  Dl_info library{};
  PIR_CHECK(dladdr(function, &library) != 0);
  return std::filesystem::absolute(library.dli_fname).parent_path();
}

// Libraries are never unloaded.
class Library {
 public:
  explicit Library(std::string name) : name_(std::move(name)) { Open(name_); }

  // NVIDIA's wheels put their libraries in site-packages/nvidia, beside our own package. Those come
  // before the system's, since a process has one library of a name, and PyTorch would want them.
  Library(std::string name, const char* package) : name_(std::move(name)) {
    Open(name_, RTLD_NOLOAD);
    const auto wheels = FolderOf(reinterpret_cast<void*>(&HasGpu)) / "../nvidia";
    Open(wheels / package / "lib" / name_);
    Open(wheels / StrCat("cu", kCudaMajor) / "lib" / name_);
    Open(name_);
    const char* complaint = handle_ == nullptr ? dlerror() : nullptr;
    const std::string reason = complaint != nullptr ? complaint : "not found";
    Open("/usr/local/cuda/lib64/" + name_);
    if (handle_ != nullptr) return;
    Throw<DeviceError>("the GPU needs ", name_, ", which cannot be loaded (", reason,
                       "); run `pip install 'paddle-ir[cuda]'`, or put it on LD_LIBRARY_PATH");
  }

  explicit operator bool() const { return handle_ != nullptr; }

  template <typename Pointer>
  void Find(const char* symbol, Pointer& function) const {
    function = reinterpret_cast<Pointer>(dlsym(handle_, symbol));
    if (function == nullptr)
      Throw<DeviceError>("the GPU needs a newer ", name_, ": this one has no ", symbol);
  }

 private:
  void Open(const std::string& path, int flags = 0) {
    if (handle_ == nullptr) handle_ = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL | flags);
  }

  std::string name_;
  void* handle_ = nullptr;
};

#define PIR_NAME(name) #name
#define PIR_FIND(name) library.Find(PIR_NAME(name), table.name);

// Null if there is no driver.
const Probe* FindProbe() {
  static const std::optional<Probe> probe = []() -> std::optional<Probe> {
    const Library library(kDriverName);
    if (!library) return std::nullopt;
    Probe table{};
    PIR_PROBE_FUNCTIONS(PIR_FIND)
    return table;
  }();
  return probe ? &*probe : nullptr;
}

// libcudnn is only a front, which loads its parts by name, and so would take those of any other
// installation on LD_LIBRARY_PATH. Making a descriptor needs no GPU, and shows that they load.
void LoadParts(const Cudnn& table) {
  const std::filesystem::path folder = FolderOf(reinterpret_cast<void*>(table.cudnnCreate));
  for (const char* part :
       {"graph", "ops", "cnn", "heuristic", "engines_precompiled", "engines_runtime_compiled"}) {
    const std::string name = StrCat("libcudnn_", part, ".so.", CUDNN_MAJOR);
    if (dlopen(name.c_str(), RTLD_LAZY | RTLD_NOLOAD) == nullptr)
      dlopen((folder / name).c_str(), RTLD_LAZY);
  }
  cudnnConvolutionDescriptor_t descriptor = nullptr;
  if (const cudnnStatus_t status = table.cudnnCreateConvolutionDescriptor(&descriptor)) {
    Throw<DeviceError>("the GPU cannot use the cuDNN in ", folder.string(),
                       ", which is incomplete or mixed with another (status ", status, ")");
  }
  table.cudnnDestroyConvolutionDescriptor(descriptor);
}

const Probe& probe() { return *FindProbe(); }

}  // namespace

bool HasGpu() {
  if (FindProbe() == nullptr) return false;
  const CUresult result = probe().cuInit(0);
  if (result == CUDA_ERROR_NO_DEVICE || result == CUDA_ERROR_STUB_LIBRARY) return false;
  Check(result, "cuInit");
  return true;
}

const Driver& driver() {
  static const Driver functions = [] {
    if (!HasGpu()) Throw<DeviceError>("there is no NVIDIA GPU, or no driver for it");
    int version = 0;
    PIR_CALL(probe, cuDriverGetVersion, &version);
    // It has to compile the PTX that nvcc wrote.
    if (version < CUDA_VERSION) {
      Throw<DeviceError>("the GPU's driver is for CUDA ", Release(version),
                         ", and this build of paddle-ir needs one for ", CudaVersion(),
                         " or later; update the NVIDIA driver");
    }
    const Library library(kDriverName);
    Driver table{};
    PIR_DRIVER_FUNCTIONS(PIR_FIND)
    return table;
  }();
  return functions;
}

const Cublas& cublas() {
  static const Cublas functions = [] {
    const Library library(StrCat("libcublasLt.so.", CUBLAS_VER_MAJOR), "cublas");
    Cublas table{};
    PIR_CUBLAS_FUNCTIONS(PIR_FIND)
    return table;
  }();
  return functions;
}

const Cudnn& cudnn() {
  static const Cudnn functions = [] {
    cublas();  // cuDNN looks for it by name.
    const Library library(StrCat("libcudnn.so.", CUDNN_MAJOR), "cudnn");
    Cudnn table{};
    PIR_CUDNN_FUNCTIONS(PIR_FIND)
    LoadParts(table);
    return table;
  }();
  return functions;
}

void Check(CUresult result, const char* call) {
  if (result == CUDA_SUCCESS) return;
  const auto text = [&](auto get) {
    const char* answer = nullptr;
    return get(result, &answer) == CUDA_SUCCESS ? answer : "unknown error";
  };
  const bool may_have_forked = result == CUDA_ERROR_NOT_INITIALIZED;
  Throw<DeviceError>("the GPU's driver failed in ", call, ": ", text(probe().cuGetErrorString),
                     " (", text(probe().cuGetErrorName), ")",
                     may_have_forked ? "; CUDA cannot be used after a fork, so spawn instead" : "");
}

void Check(cublasStatus_t status, const char* call) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  Throw<DeviceError>("cuBLAS failed on the GPU in ", call, ": ",
                     cublas().cublasLtGetStatusString(status));
}

void Check(cudnnStatus_t status, const char* call) {
  if (status != CUDNN_STATUS_SUCCESS)
    Throw<DeviceError>("cuDNN failed on the GPU in ", call, ": ", Explain(status));
}

std::string Explain(cudnnStatus_t status) {
  std::array<char, 512> detail{};
  cudnn().cudnnGetLastErrorString(detail.data(), detail.size() - 1);
  return StrCat(cudnn().cudnnGetErrorString(status), " ", detail.data());
}

std::string CudaVersion() { return Release(CUDA_VERSION); }
std::string CudnnVersion() { return StrCat(CUDNN_MAJOR, ".", CUDNN_MINOR, ".", CUDNN_PATCHLEVEL); }

}  // namespace pir::gpu
