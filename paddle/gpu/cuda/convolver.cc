// Convolutions on cuDNN. Its legacy calls are deprecated, but need no plan to be compiled for each
// shape. They are all in this file.
#include <bit>

#include "paddle/common/logging.h"
#include "paddle/gpu/cuda/context.h"

namespace pir::gpu {
namespace {

constexpr float kZero = 0;
constexpr float kOne = 1;

// Beyond this, the algorithm that needs no scratch memory is used.
constexpr size_t kMaxScratch = size_t{1} << 30;

cudnnDataType_t TypeOf(DataType dtype) {
  if (dtype == DataType::kFloat32) return CUDNN_DATA_FLOAT;
  return dtype == DataType::kFloat16 ? CUDNN_DATA_HALF : CUDNN_DATA_BFLOAT16;
}

// Whatever the format, the calls take extents in the order NCHW.
Owned<cudnnTensorDescriptor_t> Image(DataType dtype, const std::array<int64_t, 4>& nhwc) {
  auto image = PIR_CREATE(cudnn, cudnnCreateTensorDescriptor, cudnnDestroyTensorDescriptor);
  PIR_CALL(cudnn, cudnnSetTensor4dDescriptor, image.get(), CUDNN_TENSOR_NHWC, TypeOf(dtype),
           nhwc[0], nhwc[3], nhwc[1], nhwc[2]);
  return image;
}

Owned<cudnnActivationDescriptor_t> Activation(cudnnActivationMode_t mode) {
  auto activation =
      PIR_CREATE(cudnn, cudnnCreateActivationDescriptor, cudnnDestroyActivationDescriptor);
  PIR_CALL(cudnn, cudnnSetActivationDescriptor, activation.get(), mode, CUDNN_NOT_PROPAGATE_NAN, 0);
  return activation;
}

// Whether the call did nothing, and another may serve. Releases differ in which of these they say.
bool IsRefusal(cudnnStatus_t status, const char* what) {
  const int category = CUDNN_STATUS_CATEGORY(status);
  if (category != CUDNN_STATUS_NOT_SUPPORTED && category != CUDNN_STATUS_BAD_PARAM) return false;
  PIR_VLOG(1, "cuDNN refuses ", what, ": ", Explain(status));
  return true;
}

}  // namespace

Convolver::Convolver(Context& context, CUstream stream)
    : handle_(context.cudnn_handles.Borrow(cudnn().cudnnCreate, "cudnnCreate")),
      identity_(Activation(CUDNN_ACTIVATION_IDENTITY)),
      relu_(Activation(CUDNN_ACTIVATION_RELU)) {
  PIR_CALL(cudnn, cudnnSetStream, handle_.get(), stream);
}

Convolver::Plan Convolver::MakePlan(const Convolution& c) const {
  Plan plan{.x = Image(c.dtype, c.x),
            .bias = Image(c.dtype, {1, 1, 1, c.out[3]}),
            .out = Image(c.dtype, c.out),
            .filter = PIR_CREATE(cudnn, cudnnCreateFilterDescriptor, cudnnDestroyFilterDescriptor),
            .convolution = PIR_CREATE(cudnn, cudnnCreateConvolutionDescriptor,
                                      cudnnDestroyConvolutionDescriptor)};
  PIR_CALL(cudnn, cudnnSetFilter4dDescriptor, plan.filter.get(), TypeOf(c.dtype), CUDNN_TENSOR_NHWC,
           c.filter[0], c.filter[3], c.filter[1], c.filter[2]);
  cudnnConvolutionDescriptor_t convolution = plan.convolution.get();
  PIR_CALL(cudnn, cudnnSetConvolution2dDescriptor, convolution, c.pads[0], c.pads[1], c.strides[0],
           c.strides[1], c.dilations[0], c.dilations[1], CUDNN_CROSS_CORRELATION, CUDNN_DATA_FLOAT);
  PIR_CALL(cudnn, cudnnSetConvolutionGroupCount, convolution, c.x[3] / c.filter[3]);
  // The default would let float32 be rounded to TF32.
  PIR_CALL(cudnn, cudnnSetConvolutionMathType, convolution,
           c.dtype == DataType::kFloat32 ? CUDNN_FMA_MATH : CUDNN_TENSOR_OP_MATH);

  // These two are the algorithms for NHWC. The first has the kernels for tensor cores, and is the
  // only one that fuses a bias without a relu.
  const auto choose = [&](cudnnConvolutionFwdAlgo_t algorithm) {
    plan.algorithm = algorithm;
    return cudnn().cudnnGetConvolutionForwardWorkspaceSize(
        handle_.get(), plan.x.get(), plan.filter.get(), convolution, plan.out.get(), algorithm,
        &plan.scratch_bytes);
  };
  cudnnStatus_t status = choose(CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_PRECOMP_GEMM);
  plan.fuses = !IsRefusal(status, "its faster algorithm") && plan.scratch_bytes <= kMaxScratch;
  if (!plan.fuses) status = choose(CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_GEMM);
  Check(status, "cudnnGetConvolutionForwardWorkspaceSize");
  return plan;
}

// The call wants a tensor to add. With a factor of zero it is not read, and the result stands in.
bool Convolver::RunFused(const Plan& plan, const ProductOperands& operands,
                         std::span<std::byte> scratch) const {
  const bool adds = operands.residual != nullptr;
  const cudnnStatus_t status = cudnn().cudnnConvolutionBiasActivationForward(
      handle_.get(), &operands.scale, plan.x.get(), operands.x, plan.filter.get(), operands.weights,
      plan.convolution.get(), plan.algorithm, scratch.data(), scratch.size(), adds ? &kOne : &kZero,
      plan.out.get(), adds ? operands.residual : operands.out, plan.bias.get(), operands.bias,
      (operands.relu ? relu_ : identity_).get(), plan.out.get(), operands.out);
  if (IsRefusal(status, "to fuse a convolution")) return false;
  Check(status, "cudnnConvolutionBiasActivationForward");
  return true;
}

void Convolver::RunInSteps(const Plan& plan, const ProductOperands& operands,
                           std::span<std::byte> scratch) const {
  cudnnTensorDescriptor_t out = plan.out.get();
  PIR_CALL(cudnn, cudnnConvolutionForward, handle_.get(), &operands.scale, plan.x.get(), operands.x,
           plan.filter.get(), operands.weights, plan.convolution.get(), plan.algorithm,
           scratch.data(), scratch.size(), &kZero, out, operands.out);
  for (const auto& [layout, addend] :
       {std::pair(plan.bias.get(), operands.bias), std::pair(out, operands.residual)}) {
    if (addend != nullptr)
      PIR_CALL(cudnn, cudnnAddTensor, handle_.get(), &kOne, layout, addend, &kOne, out,
               operands.out);
  }
  if (!operands.relu) return;
  PIR_CALL(cudnn, cudnnActivationForward, handle_.get(), relu_.get(), &kOne, out, operands.out,
           &kZero, out, operands.out);
}

void Convolver::Run(const Convolution& convolution, const ProductOperands& operands,
                    Scratch scratch) {
  Plan& plan = plans_.Get(convolution, [&] { return MakePlan(convolution); });
  const std::span<std::byte> memory =
      scratch(std::max(std::bit_ceil(plan.scratch_bytes), kLeastScratch));
  if (operands.bias != nullptr && plan.fuses) {
    if (RunFused(plan, operands, memory)) return;
    plan.fuses = false;
  }
  RunInSteps(plan, operands, memory);
}

}  // namespace pir::gpu
