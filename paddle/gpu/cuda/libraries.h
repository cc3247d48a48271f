// NVIDIA's three libraries, as tables of functions that are filled on first use. Nothing links
// them, so the same build runs where they are absent.
#pragma once

#include <cublasLt.h>
#include <cuda.h>
#include <cudnn.h>

#include <memory>
#include <string>

#include "paddle/gpu/device.h"

// clang-format off
// The driver's functions that every release has, and that say whether the others are there.
#define PIR_PROBE_FUNCTIONS(X) \
  X(cuDriverGetVersion) X(cuGetErrorName) X(cuGetErrorString) X(cuInit)

// cuda.h renames many of these to the current version of the call, as in cuMemAlloc_v2.
#define PIR_DRIVER_FUNCTIONS(X) \
  X(cuCtxPopCurrent) X(cuCtxPushCurrent) X(cuDeviceGet) X(cuDeviceGetAttribute) \
  X(cuDeviceGetCount) X(cuDeviceGetName) X(cuDevicePrimaryCtxRetain) X(cuEventCreate) \
  X(cuEventDestroy) X(cuEventElapsedTime) X(cuEventRecord) X(cuGraphDestroy) X(cuGraphExecDestroy) \
  X(cuGraphInstantiate) X(cuGraphLaunch) X(cuLaunchKernel) X(cuMemAlloc) X(cuMemFree) \
  X(cuMemFreeHost) X(cuMemGetInfo) X(cuMemHostAlloc) X(cuMemcpyAsync) X(cuModuleGetFunction) \
  X(cuModuleLoadDataEx) X(cuModuleUnload) X(cuStreamBeginCapture) X(cuStreamCreate) \
  X(cuStreamDestroy) X(cuStreamEndCapture) X(cuStreamQuery) X(cuStreamSynchronize) \
  X(cuStreamWaitEvent)

#define PIR_CUBLAS_FUNCTIONS(X) \
  X(cublasLtCreate) X(cublasLtGetStatusString) X(cublasLtMatmul) \
  X(cublasLtMatmulAlgoGetHeuristic) X(cublasLtMatmulDescCreate) X(cublasLtMatmulDescDestroy) \
  X(cublasLtMatmulDescSetAttribute) X(cublasLtMatmulPreferenceCreate) \
  X(cublasLtMatmulPreferenceDestroy) X(cublasLtMatmulPreferenceSetAttribute) \
  X(cublasLtMatrixLayoutCreate) X(cublasLtMatrixLayoutDestroy) X(cublasLtMatrixLayoutSetAttribute)

#define PIR_CUDNN_FUNCTIONS(X) \
  X(cudnnActivationForward) X(cudnnAddTensor) X(cudnnConvolutionBiasActivationForward) \
  X(cudnnConvolutionForward) X(cudnnCreate) X(cudnnCreateActivationDescriptor) \
  X(cudnnCreateConvolutionDescriptor) X(cudnnCreateFilterDescriptor) \
  X(cudnnCreateTensorDescriptor) X(cudnnDestroyActivationDescriptor) \
  X(cudnnDestroyConvolutionDescriptor) X(cudnnDestroyFilterDescriptor) \
  X(cudnnDestroyTensorDescriptor) X(cudnnGetConvolutionForwardWorkspaceSize) \
  X(cudnnGetErrorString) X(cudnnGetLastErrorString) X(cudnnSetActivationDescriptor) \
  X(cudnnSetConvolution2dDescriptor) X(cudnnSetConvolutionGroupCount) \
  X(cudnnSetConvolutionMathType) X(cudnnSetFilter4dDescriptor) X(cudnnSetStream) \
  X(cudnnSetTensor4dDescriptor)
// clang-format on

namespace pir::gpu {

#define PIR_DECLARE(name) decltype(&::name) name;
struct Probe {
  PIR_PROBE_FUNCTIONS(PIR_DECLARE)
};
struct Driver {
  PIR_DRIVER_FUNCTIONS(PIR_DECLARE)
};
struct Cublas {
  PIR_CUBLAS_FUNCTIONS(PIR_DECLARE)
};
struct Cudnn {
  PIR_CUDNN_FUNCTIONS(PIR_DECLARE)
};
#undef PIR_DECLARE

// Starts the driver. False if it is not installed, or sees no GPU.
bool HasGpu();

// Each throws a DeviceError that says what to install, if the library is missing or too old.
const Driver& driver();
const Cublas& cublas();
const Cudnn& cudnn();

// Each throws a DeviceError that names the call, unless it succeeded.
void Check(CUresult result, const char* call);
void Check(cublasStatus_t status, const char* call);
void Check(cudnnStatus_t status, const char* call);

// The status, and what cuDNN says of its latest failure.
std::string Explain(cudnnStatus_t status);

#define PIR_CALL(library, name, ...) ::pir::gpu::Check(library().name(__VA_ARGS__), #name)

// A handle that is destroyed with the pointer. A destructor can report nothing, and at the end of
// the process the driver may be gone already.
template <typename Handle>
using Owned = std::shared_ptr<std::remove_pointer_t<Handle>>;

// For the calls whose first parameter receives a handle.
#define PIR_CREATE(library, create, destroy, ...) \
  ::pir::gpu::Create(library().create, library().destroy, #create __VA_OPT__(, ) __VA_ARGS__)

template <typename Status, typename Handle, typename... Parameters, typename Destroy,
          typename... Arguments>
Owned<Handle> Create(Status (*create)(Handle*, Parameters...), Destroy destroy, const char* call,
                     Arguments... arguments) {
  Handle handle = nullptr;
  Check(create(&handle, arguments...), call);
  return {handle, destroy};
}

}  // namespace pir::gpu
