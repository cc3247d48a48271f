// What the files of this folder share.
#pragma once

#include <map>
#include <mutex>
#include <string_view>
#include <vector>

#include "paddle/gpu/cuda/libraries.h"

namespace pir::gpu {

// A library's handles, which are lent and never destroyed. That would wait for the whole GPU, and
// at the end of the process may come after the library's own destructors.
template <typename Handle>
class HandlePool {
 public:
  template <typename Status>
  Owned<Handle> Borrow(Status (*create)(Handle*), const char* call) {
    Handle handle = nullptr;
    if (const std::lock_guard lock(mutex_); !idle_.empty()) {
      handle = idle_.back();
      idle_.pop_back();
    }
    if (handle == nullptr) Check(create(&handle), call);
    return {handle, [this](Handle returned) {
              const std::lock_guard lock(mutex_);
              idle_.push_back(returned);
            }};
  }

 private:
  std::mutex mutex_;
  std::vector<Handle> idle_;
};

// A GPU's primary context, which other libraries in the process share.
struct Context {
  // The context is current while it lives. Afterwards the thread is as the host had it.
  class Scope {
   public:
    explicit Scope(const Context& context) { PIR_CALL(driver, cuCtxPushCurrent, context.handle); }
    ~Scope() { driver().cuCtxPopCurrent(&popped_); }
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

   private:
    CUcontext popped_ = nullptr;
  };

  // For destructors: calls `release` with the context current, or not at all if it is gone.
  void Release(FunctionRef<void()> release) noexcept;

  // The same handle, which is destroyed through Release.
  template <typename T>
  std::shared_ptr<T> Adopt(std::shared_ptr<T> owned) {
    T* const raw = owned.get();
    auto* kept = new std::shared_ptr<T>(std::move(owned));
    return {raw, [this, kept](T* /*raw*/) { Release([&] { delete kept; }); }};
  }

  CUcontext handle = nullptr;
  // Freeing memory or code may wait for the whole GPU, which would spoil a graph that another
  // thread is recording. So both hold this.
  std::recursive_mutex exclusive;
  HandlePool<cublasLtHandle_t> cublas_handles;
  HandlePool<cudnnHandle_t> cudnn_handles;
};

std::unique_ptr<Queue> NewCudaQueue(Device& device, Context& context);

// The contents of ordering.cu.
std::string_view OrderingPtx();

// Returns memory of at least the given size, which a library may use within one call.
using Scratch = FunctionRef<std::span<std::byte>(size_t)>;

// What has been worked out for each problem. Input sizes may never repeat, so it is bounded.
template <typename Key, typename Plan>
class PlanCache {
 public:
  Plan& Get(const Key& key, FunctionRef<Plan()> make) {
    if (const auto found = plans_.find(key); found != plans_.end()) return found->second;
    if (plans_.size() == kCapacity) plans_.clear();
    return plans_.emplace(key, make()).first->second;
  }

 private:
  static constexpr size_t kCapacity = 4096;
  std::map<Key, Plan> plans_;
};

// These two work on one stream, and need its context to be current.
class Multiplier {
 public:
  Multiplier(Context& context, CUstream stream);
  void Run(const Matmul& matmul, const ProductOperands& operands, Scratch scratch);

 private:
  // A plan holds for operands of the same alignment.
  using Key = std::tuple<Matmul, cublasLtEpilogue_t, std::array<uint32_t, 5>>;
  struct Plan {
    Owned<cublasLtMatmulDesc_t> operation;
    Owned<cublasLtMatrixLayout_t> weights;
    Owned<cublasLtMatrixLayout_t> x;
    Owned<cublasLtMatrixLayout_t> out;
    cublasLtMatmulHeuristicResult_t choice;
  };

  Plan MakePlan(const Key& key, const void* bias) const;
  void RunOnce(const Matmul& matmul, const ProductOperands& operands, Scratch scratch);

  CUstream stream_;
  Owned<cublasLtHandle_t> handle_;
  PlanCache<Key, Plan> plans_;
};

class Convolver {
 public:
  Convolver(Context& context, CUstream stream);
  void Run(const Convolution& convolution, const ProductOperands& operands, Scratch scratch);

 private:
  struct Plan {
    Owned<cudnnTensorDescriptor_t> x;
    Owned<cudnnTensorDescriptor_t> bias;
    Owned<cudnnTensorDescriptor_t> out;
    Owned<cudnnFilterDescriptor_t> filter;
    Owned<cudnnConvolutionDescriptor_t> convolution;
    cudnnConvolutionFwdAlgo_t algorithm;
    size_t scratch_bytes;
    bool fuses;
  };

  Plan MakePlan(const Convolution& convolution) const;
  // False if cuDNN has no fused kernel for it.
  bool RunFused(const Plan& plan, const ProductOperands& operands,
                std::span<std::byte> scratch) const;
  void RunInSteps(const Plan& plan, const ProductOperands& operands,
                  std::span<std::byte> scratch) const;

  Owned<cudnnHandle_t> handle_;
  Owned<cudnnActivationDescriptor_t> identity_;
  Owned<cudnnActivationDescriptor_t> relu_;
  PlanCache<Convolution, Plan> plans_;
};

// What cuBLAS's manual recommends for Hopper and later. Every library call is given this at least.
inline constexpr size_t kLeastScratch = 32 << 20;

}  // namespace pir::gpu
