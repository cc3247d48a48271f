// A CUDA stream, and the graphs that are recorded from it.
#include <optional>
#include <vector>

#include "paddle/gpu/cuda/context.h"

namespace pir::gpu {
namespace {

class CudaGraph final : public Graph {
 public:
  CudaGraph(Context& context, Owned<CUstream> stream, Owned<CUgraphExec> graph,
            std::shared_ptr<void> scratch)
      : context_(context),
        stream_(std::move(stream)),
        graph_(std::move(graph)),
        scratch_(std::move(scratch)) {}

  ~CudaGraph() override {
    context_.Release([&] { driver().cuStreamSynchronize(stream_.get()); });
  }

  void Launch() const override {
    const Context::Scope scope(context_);
    PIR_CALL(driver, cuGraphLaunch, graph_.get(), stream_.get());
  }

 private:
  Context& context_;
  Owned<CUstream> stream_;
  Owned<CUgraphExec> graph_;
  std::shared_ptr<void> scratch_;  // The recorded calls keep using it after the queue outgrows it.
};

class CudaQueue final : public Queue {
 public:
  CudaQueue(Device& device, Context& context) : device_(device), context_(context) {
    const Context::Scope scope(context_);
    stream_ =
        context_.Adopt(PIR_CREATE(driver, cuStreamCreate, cuStreamDestroy, CU_STREAM_NON_BLOCKING));
    fence_ =
        context_.Adopt(PIR_CREATE(driver, cuEventCreate, cuEventDestroy, CU_EVENT_DISABLE_TIMING));
  }

  void Copy(void* to, const void* from, size_t bytes) override {
    if (bytes == 0) return;
    const Context::Scope scope(context_);
    PIR_CALL(driver, cuMemcpyAsync, reinterpret_cast<CUdeviceptr>(to),
             reinterpret_cast<CUdeviceptr>(from), bytes, stream_.get());
  }

  void Launch(Function* kernel, int64_t blocks, int threads,
              std::span<const int64_t> arguments) override {
    pointers_.clear();
    for (const int64_t& argument : arguments) pointers_.push_back(const_cast<int64_t*>(&argument));
    const Context::Scope scope(context_);
    PIR_CALL(driver, cuLaunchKernel, reinterpret_cast<CUfunction>(kernel), blocks, 1, 1, threads, 1,
             1, /*sharedMemBytes=*/0, stream_.get(), pointers_.data(), /*extra=*/nullptr);
  }

  void Multiply(const Matmul& matmul, const ProductOperands& operands) override {
    const Context::Scope scope(context_);
    if (!multiplier_) multiplier_.emplace(context_, stream_.get());
    multiplier_->Run(matmul, operands, [&](size_t bytes) { return Scratch(bytes); });
  }

  void Convolve(const Convolution& convolution, const ProductOperands& operands) override {
    const Context::Scope scope(context_);
    if (!convolver_) convolver_.emplace(context_, stream_.get());
    convolver_->Run(convolution, operands, [&](size_t bytes) { return Scratch(bytes); });
  }

  void FollowDefaultStream() override {
    const Context::Scope scope(context_);
    const CUresult state = driver().cuStreamQuery(CU_STREAM_LEGACY);
    if (state != CUDA_ERROR_NOT_READY) return Check(state, "cuStreamQuery");
    PIR_CALL(driver, cuEventRecord, fence_.get(), CU_STREAM_LEGACY);
    PIR_CALL(driver, cuStreamWaitEvent, stream_.get(), fence_.get(), CU_EVENT_WAIT_DEFAULT);
  }

  void Wait() override {
    const Context::Scope scope(context_);
    PIR_CALL(driver, cuStreamSynchronize, stream_.get());
  }

  double Time(FunctionRef<void()> enqueue) override {
    const Context::Scope scope(context_);
    const auto start = PIR_CREATE(driver, cuEventCreate, cuEventDestroy, CU_EVENT_DEFAULT);
    const auto end = PIR_CREATE(driver, cuEventCreate, cuEventDestroy, CU_EVENT_DEFAULT);
    PIR_CALL(driver, cuEventRecord, start.get(), stream_.get());
    enqueue();
    PIR_CALL(driver, cuEventRecord, end.get(), stream_.get());
    Wait();
    float milliseconds = 0;
    PIR_CALL(driver, cuEventElapsedTime, &milliseconds, start.get(), end.get());
    return milliseconds * 1e-3;
  }

  // In the thread-local mode, what other threads may call is not restricted.
  std::unique_ptr<Graph> Record(FunctionRef<void()> enqueue) override {
    const Context::Scope scope(context_);
    const std::lock_guard lock(context_.exclusive);
    PIR_CALL(driver, cuStreamBeginCapture, stream_.get(), CU_STREAM_CAPTURE_MODE_THREAD_LOCAL);
    std::exception_ptr failure;
    try {
      enqueue();
    } catch (...) {
      failure = std::current_exception();
    }
    CUgraph recorded = nullptr;
    const CUresult ended = driver().cuStreamEndCapture(stream_.get(), &recorded);
    const std::unique_ptr<CUgraph_st, CUresult (*)(CUgraph)> owner(recorded,
                                                                   driver().cuGraphDestroy);
    if (failure) std::rethrow_exception(failure);
    Check(ended, "cuStreamEndCapture");
    return std::make_unique<CudaGraph>(
        context_, stream_,
        context_.Adopt(PIR_CREATE(driver, cuGraphInstantiate, cuGraphExecDestroy, recorded, 0)),
        scratch_);
  }

 private:
  // It only grows, so calls that have been made before can be recorded.
  std::span<std::byte> Scratch(size_t bytes) {
    if (bytes > scratch_bytes_) {
      Wait();
      scratch_bytes_ = 0;
      scratch_.reset();
      scratch_ = device_.Allocate(bytes, Memory::kDevice);
      scratch_bytes_ = bytes;
    }
    return {static_cast<std::byte*>(scratch_.get()), scratch_bytes_};
  }

  Device& device_;
  Context& context_;
  Owned<CUstream> stream_;
  Owned<CUevent> fence_;
  std::optional<Multiplier> multiplier_;
  std::optional<Convolver> convolver_;
  std::shared_ptr<void> scratch_;
  size_t scratch_bytes_ = 0;
  std::vector<void*> pointers_;
};

}  // namespace

std::unique_ptr<Queue> NewCudaQueue(Device& device, Context& context) {
  return std::make_unique<CudaQueue>(device, context);
}

}  // namespace pir::gpu
