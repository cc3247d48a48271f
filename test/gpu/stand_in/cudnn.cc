// cuDNN's legacy calls for forward convolution, on dense NHWC tensors. Where its releases differ in
// what they support, this supports the least, so that the product's other ways get used.
#include <cudnn.h>

#include <cstring>

#include "paddle/kernels/cpu/primitives.h"
#include "test/gpu/stand_in/stand_in.h"

using namespace pir::stand_in;  // NOLINT(google-build-using-namespace)
using pir::DataType;
using pir::Ints;
using pir::Tensor;

struct cudnnContext {
  CUstream stream = nullptr;
};
struct cudnnTensorStruct {
  void Set(cudnnTensorFormat_t format, cudnnDataType_t type, int n, int c, int h, int w) {
    STAND_IN_RULE(format == CUDNN_TENSOR_NHWC, "not modelled");
    STAND_IN_RULE(
        type == CUDNN_DATA_FLOAT || type == CUDNN_DATA_HALF || type == CUDNN_DATA_BFLOAT16,
        "not modelled");
    STAND_IN_RULE(n > 0 && c > 0 && h > 0 && w > 0);
    dtype = type == CUDNN_DATA_FLOAT  ? DataType::kFloat32
            : type == CUDNN_DATA_HALF ? DataType::kFloat16
                                      : DataType::kBFloat16;
    shape = {n, h, w, c};
    size = int64_t{n} * h * w * c;
    STAND_IN_RULE(size <= INT32_MAX);
  }

  std::byte* At(const void* data) const {
    STAND_IN_RULE(reinterpret_cast<uintptr_t>(data) % 16 == 0, "tensor cores need aligned tensors");
    return Resolve(data, size * SizeOf(dtype));
  }

  Tensor Read(const void* data) const {
    const Tensor floats = Tensor::Empty(DataType::kFloat32, shape);
    const std::byte* from = At(data);
    for (int64_t i = 0; i < size; ++i) floats.data<float>()[i] = LoadFloat(dtype, from, i);
    return floats;
  }

  DataType dtype = DataType::kUndefined;
  Ints shape;
  int64_t size = 0;
};
struct cudnnFilterStruct : cudnnTensorStruct {};
struct cudnnConvolutionStruct {
  Ints pads;
  Ints strides;
  Ints dilations;
  int groups = 1;
  cudnnMathType_t math = CUDNN_DEFAULT_MATH;
};
struct cudnnActivationStruct {
  cudnnActivationMode_t mode = CUDNN_ACTIVATION_SIGMOID;
};

namespace {

constexpr size_t kWorkspace = 1 << 10;

float Factor(const void* pointer) { return *static_cast<const float*>(pointer); }

struct Problem {
  cudnnStatus_t Check(cudnnConvolutionFwdAlgo_t algorithm) const {
    STAND_IN_RULE(x.dtype == y.dtype && filter.dtype == y.dtype && x.shape[0] == y.shape[0]);
    STAND_IN_RULE(x.shape[3] == filter.shape[3] * how.groups && y.shape[3] == filter.shape[0] &&
                  y.shape[3] % how.groups == 0);
    for (const int i : {0, 1}) {
      const int64_t room =
          x.shape[i + 1] + 2 * how.pads[i] - ((filter.shape[i + 1] - 1) * how.dilations[i] + 1);
      STAND_IN_RULE(room >= 0 && y.shape[i + 1] == 1 + room / how.strides[i]);
    }
    STAND_IN_RULE(
        how.math == (y.dtype == DataType::kFloat32 ? CUDNN_FMA_MATH : CUDNN_TENSOR_OP_MATH),
        "float32 must not become TF32, and 16 bits must use tensor cores");
    const bool is_precomputed = algorithm == CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_PRECOMP_GEMM;
    const bool is_supported = algorithm == CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_GEMM ||
                              (is_precomputed && how.dilations == Ints{1, 1});
    return is_supported ? CUDNN_STATUS_SUCCESS : CUDNN_STATUS_NOT_SUPPORTED;
  }

  // Stores `finish(sum, index)`. As on a GPU, it may store before it has read the operands.
  void Run(const void* image, const void* weights, void* out,
           const std::function<float(float, int64_t)>& finish) const {
    std::byte* result = y.At(out);
    std::memset(result, 0xff, y.size * SizeOf(y.dtype));
    const Ints& k = filter.shape;
    Tensor moved = Tensor::Empty(DataType::kFloat32, {k[1], k[2], k[3], k[0]});
    pir::cpu::Transpose(filter.Read(weights), {1, 2, 3, 0}, &moved);
    Tensor sums = Tensor::Empty(DataType::kFloat32, y.shape);
    pir::cpu::Conv(x.Read(image), moved, how.strides, how.dilations,
                   {how.pads[0], how.pads[1], how.pads[0], how.pads[1]}, how.groups, &sums);
    for (int64_t i = 0; i < y.size; ++i)
      StoreFloat(y.dtype, result, i, finish(sums.data<float>()[i], i));
  }

  cudnnTensorStruct x;
  cudnnFilterStruct filter;
  cudnnConvolutionStruct how;
  cudnnTensorStruct y;
};

void UseWorkspace(void* workspace, size_t bytes) {
  STAND_IN_RULE(bytes >= kWorkspace);
  std::memset(Resolve(workspace, bytes), 0xff, kWorkspace);
}

}  // namespace

#define CUDNN_CALL(needs) STAND_IN_CALL(needs, CUDNN_STATUS_EXECUTION_FAILED)

#define CUDNN_DESCRIPTOR(Name)                                                         \
  cudnnStatus_t cudnnCreate##Name##Descriptor(cudnn##Name##Descriptor_t* descriptor) { \
    *descriptor = new cudnn##Name##Struct;                                             \
    return CUDNN_STATUS_SUCCESS;                                                       \
  }                                                                                    \
  cudnnStatus_t cudnnDestroy##Name##Descriptor(cudnn##Name##Descriptor_t descriptor) { \
    delete descriptor;                                                                 \
    return CUDNN_STATUS_SUCCESS;                                                       \
  }

extern "C" {

CUDNN_DESCRIPTOR(Tensor)
CUDNN_DESCRIPTOR(Filter)
CUDNN_DESCRIPTOR(Convolution)
CUDNN_DESCRIPTOR(Activation)

const char* cudnnGetErrorString(cudnnStatus_t /*status*/) {
  return "the stand-in was told to fail";
}
void cudnnGetLastErrorString(char* message, size_t /*size*/) { *message = 0; }

cudnnStatus_t cudnnCreate(cudnnHandle_t* handle) {
  CUDNN_CALL(kNoCapture);
  *handle = new cudnnContext;
  return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnSetStream(cudnnHandle_t handle, cudaStream_t stream) {
  CUDNN_CALL(kContext);
  handle->stream = stream;
  return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnSetTensor4dDescriptor(cudnnTensorDescriptor_t tensor, cudnnTensorFormat_t format,
                                         cudnnDataType_t type, int n, int c, int h, int w) {
  tensor->Set(format, type, n, c, h, w);
  return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnSetFilter4dDescriptor(cudnnFilterDescriptor_t filter, cudnnDataType_t type,
                                         cudnnTensorFormat_t format, int k, int c, int h, int w) {
  filter->Set(format, type, k, c, h, w);
  return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnSetConvolution2dDescriptor(cudnnConvolutionDescriptor_t how, int pad_h,
                                              int pad_w, int u, int v, int dilation_h,
                                              int dilation_w, cudnnConvolutionMode_t mode,
                                              cudnnDataType_t compute) {
  STAND_IN_RULE(pad_h >= 0 && pad_w >= 0 && u > 0 && v > 0 && dilation_h > 0 && dilation_w > 0);
  STAND_IN_RULE(mode == CUDNN_CROSS_CORRELATION && compute == CUDNN_DATA_FLOAT,
                "sums must be float32");
  how->pads = {pad_h, pad_w};
  how->strides = {u, v};
  how->dilations = {dilation_h, dilation_w};
  return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnSetConvolutionGroupCount(cudnnConvolutionDescriptor_t how, int groups) {
  STAND_IN_RULE(groups > 0);
  how->groups = groups;
  return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnSetConvolutionMathType(cudnnConvolutionDescriptor_t how, cudnnMathType_t math) {
  how->math = math;
  return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnSetActivationDescriptor(cudnnActivationDescriptor_t activation,
                                           cudnnActivationMode_t mode,
                                           cudnnNanPropagation_t /*nans*/, double /*coefficient*/) {
  activation->mode = mode;
  return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnGetConvolutionForwardWorkspaceSize(
    cudnnHandle_t /*handle*/, cudnnTensorDescriptor_t x, cudnnFilterDescriptor_t filter,
    cudnnConvolutionDescriptor_t how, cudnnTensorDescriptor_t y,
    cudnnConvolutionFwdAlgo_t algorithm, size_t* bytes) {
  CUDNN_CALL(kContext);
  *bytes = kWorkspace;
  return Problem{*x, *filter, *how, *y}.Check(algorithm);
}

cudnnStatus_t cudnnConvolutionForward(cudnnHandle_t handle, const void* alpha,
                                      cudnnTensorDescriptor_t x, const void* image,
                                      cudnnFilterDescriptor_t filter, const void* weights,
                                      cudnnConvolutionDescriptor_t how,
                                      cudnnConvolutionFwdAlgo_t algorithm, void* workspace,
                                      size_t workspace_bytes, const void* beta,
                                      cudnnTensorDescriptor_t y, void* out) {
  CUDNN_CALL(kContext);
  const Problem problem{*x, *filter, *how, *y};
  if (const cudnnStatus_t status = problem.Check(algorithm)) return status;
  STAND_IN_RULE(Factor(beta) == 0, "not modelled");
  Enqueue(handle->stream, [=, scale = Factor(alpha)] {
    UseWorkspace(workspace, workspace_bytes);
    problem.Run(image, weights, out, [&](float sum, int64_t /*index*/) { return scale * sum; });
  });
  return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnConvolutionBiasActivationForward(
    cudnnHandle_t handle, const void* alpha1, cudnnTensorDescriptor_t x, const void* image,
    cudnnFilterDescriptor_t filter, const void* weights, cudnnConvolutionDescriptor_t how,
    cudnnConvolutionFwdAlgo_t algorithm, void* workspace, size_t workspace_bytes,
    const void* alpha2, cudnnTensorDescriptor_t z, const void* addend,
    cudnnTensorDescriptor_t bias_layout, const void* bias, cudnnActivationDescriptor_t activation,
    cudnnTensorDescriptor_t y, void* out) {
  CUDNN_CALL(kContext);
  const Problem problem{*x, *filter, *how, *y};
  if (const cudnnStatus_t status = problem.Check(algorithm)) return status;
  const bool relu = activation->mode == CUDNN_ACTIVATION_RELU;
  STAND_IN_RULE(relu || (activation->mode == CUDNN_ACTIVATION_IDENTITY &&
                         algorithm == CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_PRECOMP_GEMM));
  STAND_IN_RULE(addend != nullptr && z->shape == y->shape && z->dtype == y->dtype);
  STAND_IN_RULE(bias_layout->shape == (Ints{1, 1, 1, y->shape[3]}) &&
                bias_layout->dtype == y->dtype);
  if (y->dtype == DataType::kBFloat16) return CUDNN_STATUS_NOT_SUPPORTED_DATA_TYPE;
  Enqueue(handle->stream,
          [=, scale = Factor(alpha1), share = Factor(alpha2), biases = *bias_layout] {
            UseWorkspace(workspace, workspace_bytes);
            const Tensor b = biases.Read(bias);
            const std::byte* residual = problem.y.At(addend);
            problem.Run(image, weights, out, [&](float sum, int64_t i) {
              const float value = scale * sum + b.data<float>()[i % biases.size] +
                                  (share != 0 ? share * LoadFloat(biases.dtype, residual, i) : 0);
              return !relu || value > 0 ? value : 0;
            });
          });
  return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnAddTensor(cudnnHandle_t handle, const void* alpha,
                             cudnnTensorDescriptor_t a_layout, const void* a, const void* beta,
                             cudnnTensorDescriptor_t c_layout, void* c) {
  CUDNN_CALL(kContext);
  STAND_IN_RULE(a_layout->dtype == c_layout->dtype && Factor(alpha) == 1 && Factor(beta) == 1);
  STAND_IN_RULE(a_layout->shape == c_layout->shape ||
                a_layout->shape == (Ints{1, 1, 1, c_layout->shape[3]}));
  Enqueue(handle->stream, [a, c, from = *a_layout, to = *c_layout] {
    const Tensor addend = from.Read(a);
    std::byte* sums = to.At(c);
    for (int64_t i = 0; i < to.size; ++i)
      StoreFloat(to.dtype, sums, i,
                 LoadFloat(to.dtype, sums, i) + addend.data<float>()[i % from.size]);
  });
  return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnActivationForward(cudnnHandle_t handle, cudnnActivationDescriptor_t activation,
                                     const void* alpha, cudnnTensorDescriptor_t x_layout,
                                     const void* x, const void* beta,
                                     cudnnTensorDescriptor_t y_layout, void* y) {
  CUDNN_CALL(kContext);
  STAND_IN_RULE(activation->mode == CUDNN_ACTIVATION_RELU && Factor(alpha) == 1 &&
                Factor(beta) == 0);
  STAND_IN_RULE(x_layout->shape == y_layout->shape && x_layout->dtype == y_layout->dtype);
  Enqueue(handle->stream, [x, y, layout = *y_layout] {
    const Tensor values = layout.Read(x);
    std::byte* out = layout.At(y);
    for (int64_t i = 0; const float value : values.span<float>())
      StoreFloat(layout.dtype, out, i++, value > 0 ? value : 0);
  });
  return CUDNN_STATUS_SUCCESS;
}

}  // extern "C"
