// Matrix products on cuBLASLt. Its matrices are column-major, so it is asked for the transpose,
// out^T = weights^T * x^T. Its bias, which has an element for each row, then runs along our
// columns.
#include <algorithm>

#include "paddle/gpu/cuda/context.h"

namespace pir::gpu {
namespace {

// Some kernels have the batch along an axis of the grid that ends at 65535. A multiple of 8 keeps
// each part as aligned as the first.
constexpr int64_t kMaxBatch = 65528;

cudaDataType_t TypeOf(DataType dtype) {
  if (dtype == DataType::kFloat32) return CUDA_R_32F;
  return dtype == DataType::kFloat16 ? CUDA_R_16F : CUDA_R_16BF;
}

cublasLtEpilogue_t EpilogueOf(const ProductOperands& operands) {
  if (operands.bias == nullptr)
    return operands.relu ? CUBLASLT_EPILOGUE_RELU : CUBLASLT_EPILOGUE_DEFAULT;
  return operands.relu ? CUBLASLT_EPILOGUE_RELU_BIAS : CUBLASLT_EPILOGUE_BIAS;
}

// What each matrix of the batch is aligned to, as far as that matters.
uint32_t Alignment(const void* data, int64_t batch_stride, DataType dtype) {
  const uintptr_t bits =
      reinterpret_cast<uintptr_t>(data) | batch_stride * SizeOf(dtype) | kVectorBytes;
  return bits & -bits;
}

// Each attribute has a type of its own, and the library checks the size.
template <typename T>
void Set(cublasLtMatmulDesc_t of, cublasLtMatmulDescAttributes_t name, T value) {
  PIR_CALL(cublas, cublasLtMatmulDescSetAttribute, of, name, &value, sizeof(T));
}
template <typename T>
void Set(cublasLtMatrixLayout_t of, cublasLtMatrixLayoutAttribute_t name, T value) {
  PIR_CALL(cublas, cublasLtMatrixLayoutSetAttribute, of, name, &value, sizeof(T));
}
template <typename T>
void Set(cublasLtMatmulPreference_t of, cublasLtMatmulPreferenceAttributes_t name, T value) {
  PIR_CALL(cublas, cublasLtMatmulPreferenceSetAttribute, of, name, &value, sizeof(T));
}

// Read as column-major, a row-major matrix is the transpose that is wanted.
bool IsRowMajor(const MatrixStrides& strides) { return strides.column == 1; }

Owned<cublasLtMatrixLayout_t> Layout(const Matmul& matmul, int64_t rows, int64_t columns,
                                     const MatrixStrides& strides) {
  if (IsRowMajor(strides)) std::swap(rows, columns);
  auto layout = PIR_CREATE(cublas, cublasLtMatrixLayoutCreate, cublasLtMatrixLayoutDestroy,
                           TypeOf(matmul.dtype), rows, columns,
                           IsRowMajor(strides) ? strides.row : strides.column);
  if (matmul.batch > 1) {
    Set(layout.get(), CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, static_cast<int32_t>(matmul.batch));
    Set<int64_t>(layout.get(), CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, strides.batch);
  }
  return layout;
}

}  // namespace

Multiplier::Multiplier(Context& context, CUstream stream)
    : stream_(stream),
      handle_(context.cublas_handles.Borrow(cublas().cublasLtCreate, "cublasLtCreate")) {}

Multiplier::Plan Multiplier::MakePlan(const Key& key, const void* bias) const {
  const auto& [m, epilogue, alignments] = key;
  // This compute type never rounds float32 operands to TF32.
  Plan plan{.operation = PIR_CREATE(cublas, cublasLtMatmulDescCreate, cublasLtMatmulDescDestroy,
                                    CUBLAS_COMPUTE_32F, CUDA_R_32F),
            .weights = Layout(m, m.depth, m.columns, m.weights),
            .x = Layout(m, m.rows, m.depth, m.x),
            .out = Layout(m, m.rows, m.columns, m.out)};
  cublasLtMatmulDesc_t operation = plan.operation.get();
  Set<int32_t>(operation, CUBLASLT_MATMUL_DESC_TRANSA,
               IsRowMajor(m.weights) ? CUBLAS_OP_N : CUBLAS_OP_T);
  Set<int32_t>(operation, CUBLASLT_MATMUL_DESC_TRANSB, IsRowMajor(m.x) ? CUBLAS_OP_N : CUBLAS_OP_T);
  Set<uint32_t>(operation, CUBLASLT_MATMUL_DESC_EPILOGUE, epilogue);
  // The heuristic reads the bias's alignment from the pointer.
  if (bias != nullptr) Set(operation, CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias);

  const auto preference =
      PIR_CREATE(cublas, cublasLtMatmulPreferenceCreate, cublasLtMatmulPreferenceDestroy);
  Set<uint64_t>(preference.get(), CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, kLeastScratch);
  // The other schemes keep the partial sums of a split depth in 16 bits.
  Set<uint32_t>(preference.get(), CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK,
                CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE);
  Set(preference.get(), CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, alignments[0]);
  Set(preference.get(), CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES, alignments[1]);
  Set(preference.get(), CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, alignments[2]);
  Set(preference.get(), CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES, alignments[3]);
  int found = 0;
  PIR_CALL(cublas, cublasLtMatmulAlgoGetHeuristic, handle_.get(), operation, plan.weights.get(),
           plan.x.get(), plan.out.get(), plan.out.get(), preference.get(), 1, &plan.choice, &found);
  Check(found > 0 ? plan.choice.state : CUBLAS_STATUS_NOT_SUPPORTED,
        "cublasLtMatmulAlgoGetHeuristic");
  return plan;
}

void Multiplier::Run(const Matmul& matmul, const ProductOperands& operands, Scratch scratch) {
  Matmul part = matmul;
  for (int64_t first = 0; first < matmul.batch; first += kMaxBatch) {
    const auto advanced = [&]<typename T>(T* data, const MatrixStrides& strides) -> T* {
      const int64_t bytes = first * strides.batch * static_cast<int64_t>(SizeOf(matmul.dtype));
      return data != nullptr ? static_cast<std::byte*>(const_cast<void*>(data)) + bytes : nullptr;
    };
    ProductOperands rest = operands;
    rest.x = advanced(operands.x, matmul.x);
    rest.weights = advanced(operands.weights, matmul.weights);
    rest.out = advanced(operands.out, matmul.out);
    rest.residual = advanced(operands.residual, matmul.out);
    part.batch = std::min(matmul.batch - first, kMaxBatch);
    RunOnce(part, rest, scratch);
  }
}

void Multiplier::RunOnce(const Matmul& matmul, const ProductOperands& operands, Scratch scratch) {
  const bool has_residual = operands.residual != nullptr;
  const void* addend = has_residual ? operands.residual : operands.out;
  const Key key = {matmul,
                   EpilogueOf(operands),
                   {Alignment(operands.weights, matmul.weights.batch, matmul.dtype),
                    Alignment(operands.x, matmul.x.batch, matmul.dtype),
                    Alignment(addend, matmul.out.batch, matmul.dtype),
                    Alignment(operands.out, matmul.out.batch, matmul.dtype),
                    Alignment(operands.bias, 0, matmul.dtype)}};
  const Plan& plan = plans_.Get(key, [&] { return MakePlan(key, operands.bias); });
  if (operands.bias != nullptr)
    Set(plan.operation.get(), CUBLASLT_MATMUL_DESC_BIAS_POINTER, operands.bias);
  const float beta = has_residual ? 1 : 0;
  const std::span<std::byte> memory = scratch(kLeastScratch);
  PIR_CALL(cublas, cublasLtMatmul, handle_.get(), plan.operation.get(), &operands.scale,
           operands.weights, plan.weights.get(), operands.x, plan.x.get(), &beta, addend,
           plan.out.get(), operands.out, plan.out.get(), &plan.choice.algo, memory.data(),
           memory.size(), stream_);
}

}  // namespace pir::gpu
