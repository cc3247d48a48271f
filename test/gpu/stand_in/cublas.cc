// cuBLASLt: D = epilogue(alpha * op(A) * op(B) + beta * C), on column-major matrices.
#include <cublasLt.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "paddle/kernels/cpu/gemm.h"
#include "test/gpu/stand_in/stand_in.h"

using namespace pir::stand_in;  // NOLINT(google-build-using-namespace)
using pir::DataType;

struct cublasLtContext {};

namespace {

constexpr size_t kWorkspace = 1 << 10;

// The handles point to opaque structs of the header's, which these take the place of.
struct Layout {
  size_t bytes() const {
    return ((batch - 1) * stride + (columns - 1) * ld + rows) * SizeOf(dtype);
  }
  int64_t Index(int64_t matrix, int64_t row, int64_t column) const {
    return matrix * stride + column * ld + row;
  }

  DataType dtype;
  int64_t rows;
  int64_t columns;
  int64_t ld;
  int32_t batch = 1;
  int64_t stride = 0;
};

struct Operation {
  int32_t transposes[2] = {CUBLAS_OP_N, CUBLAS_OP_N};
  uint32_t epilogue = CUBLASLT_EPILOGUE_DEFAULT;
  const void* bias = nullptr;
};

struct Preference {
  uint64_t workspace = 0;
  uint32_t reductions = CUBLASLT_REDUCTION_SCHEME_MASK;
  uint32_t alignments[4] = {256, 256, 256, 256};
};

// The kernel that is chosen relies on all that it was promised.
struct Algorithm {
  uint32_t alignments[5];
};

template <typename T>
T& As(void* handle) {
  return *static_cast<T*>(handle);
}

template <typename T>
cublasStatus_t Assign(T& field, const void* value, size_t size) {
  STAND_IN_RULE(size == sizeof(T), "an attribute has another type");
  std::memcpy(&field, value, size);
  return CUBLAS_STATUS_SUCCESS;
}

bool IsAligned(const void* pointer, size_t bytes) {
  return reinterpret_cast<uintptr_t>(pointer) % bytes == 0;
}

// Returns the depth.
int64_t CheckShapes(const Operation& op, const Layout& a, const Layout& b, const Layout& c,
                    const Layout& d) {
  const auto shape = [](const Layout& x, int32_t transpose) {
    return transpose == CUBLAS_OP_N ? std::pair(x.rows, x.columns) : std::pair(x.columns, x.rows);
  };
  const auto [rows, depth] = shape(a, op.transposes[0]);
  STAND_IN_RULE(shape(b, op.transposes[1]) == std::pair(depth, d.columns) && rows == d.rows);
  STAND_IN_RULE(c.rows == d.rows && c.columns == d.columns);
  for (const Layout* x : {&a, &b, &c, &d}) {
    STAND_IN_RULE(x->dtype == d.dtype && x->batch == d.batch && x->batch > 0 && x->stride >= 0);
    STAND_IN_RULE(x->rows > 0 && x->columns > 0 && x->ld >= x->rows && x->columns <= INT32_MAX);
  }
  STAND_IN_RULE(d.batch <= 65535, "not every kernel takes such a batch");
  STAND_IN_RULE(d.batch == 1 || d.stride > 0, "the results overlap");
  STAND_IN_RULE(
      op.epilogue == CUBLASLT_EPILOGUE_DEFAULT || (op.epilogue & ~CUBLASLT_EPILOGUE_RELU_BIAS) == 0,
      "not modelled");
  STAND_IN_RULE(((op.epilogue & CUBLASLT_EPILOGUE_BIAS) != 0) == (op.bias != nullptr));
  return depth;
}

// The transpose of op(x), dense and row-major.
std::vector<float> Transposed(const void* x, const Layout& layout, int64_t matrix,
                              int32_t transpose) {
  const std::byte* data = Resolve(x, layout.bytes());
  std::vector<float> dense(layout.rows * layout.columns);
  for (int64_t j = 0; j < layout.columns; ++j) {
    for (int64_t i = 0; i < layout.rows; ++i) {
      dense[transpose == CUBLAS_OP_N ? j * layout.rows + i : i * layout.columns + j] =
          LoadFloat(layout.dtype, data, layout.Index(matrix, i, j));
    }
  }
  return dense;
}

}  // namespace

#define CUBLAS_CALL(needs) STAND_IN_CALL(needs, CUBLAS_STATUS_INTERNAL_ERROR)

extern "C" {

const char* cublasLtGetStatusString(cublasStatus_t /*status*/) {
  return "the stand-in was told to fail";
}

cublasStatus_t cublasLtCreate(cublasLtHandle_t* handle) {
  CUBLAS_CALL(kNoCapture);
  *handle = new cublasLtContext;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t* layout, cudaDataType type,
                                          uint64_t rows, uint64_t columns, int64_t ld) {
  STAND_IN_RULE(type == CUDA_R_32F || type == CUDA_R_16F || type == CUDA_R_16BF, "not modelled");
  const DataType dtype = type == CUDA_R_32F   ? DataType::kFloat32
                         : type == CUDA_R_16F ? DataType::kFloat16
                                              : DataType::kBFloat16;
  *layout = reinterpret_cast<cublasLtMatrixLayout_t>(
      new Layout{dtype, static_cast<int64_t>(rows), static_cast<int64_t>(columns), ld});
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatrixLayoutDestroy(cublasLtMatrixLayout_t layout) {
  delete &As<Layout>(layout);
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatrixLayoutSetAttribute(cublasLtMatrixLayout_t layout,
                                                cublasLtMatrixLayoutAttribute_t name,
                                                const void* value, size_t size) {
  if (name == CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT)
    return Assign(As<Layout>(layout).batch, value, size);
  STAND_IN_RULE(name == CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, "not modelled");
  return Assign(As<Layout>(layout).stride, value, size);
}

cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t* operation,
                                        cublasComputeType_t compute, cudaDataType_t scale) {
  STAND_IN_RULE(compute == CUBLAS_COMPUTE_32F && scale == CUDA_R_32F, "sums must be true float32");
  *operation = reinterpret_cast<cublasLtMatmulDesc_t>(new Operation);
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmulDescDestroy(cublasLtMatmulDesc_t operation) {
  delete &As<Operation>(operation);
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmulDescSetAttribute(cublasLtMatmulDesc_t handle,
                                              cublasLtMatmulDescAttributes_t name,
                                              const void* value, size_t size) {
  auto& operation = As<Operation>(handle);
  if (name == CUBLASLT_MATMUL_DESC_TRANSA) return Assign(operation.transposes[0], value, size);
  if (name == CUBLASLT_MATMUL_DESC_TRANSB) return Assign(operation.transposes[1], value, size);
  if (name == CUBLASLT_MATMUL_DESC_EPILOGUE) return Assign(operation.epilogue, value, size);
  STAND_IN_RULE(name == CUBLASLT_MATMUL_DESC_BIAS_POINTER, "not modelled");
  return Assign(operation.bias, value, size);
}

cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t* preference) {
  *preference = reinterpret_cast<cublasLtMatmulPreference_t>(new Preference);
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmulPreferenceDestroy(cublasLtMatmulPreference_t preference) {
  delete &As<Preference>(preference);
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmulPreferenceSetAttribute(cublasLtMatmulPreference_t handle,
                                                    cublasLtMatmulPreferenceAttributes_t name,
                                                    const void* value, size_t size) {
  auto& preference = As<Preference>(handle);
  if (name == CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES)
    return Assign(preference.workspace, value, size);
  if (name == CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK)
    return Assign(preference.reductions, value, size);
  STAND_IN_RULE(name >= CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES &&
                    name <= CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES,
                "not modelled");
  return Assign(preference.alignments[name - CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES], value,
                size);
}

cublasStatus_t cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t /*handle*/,
                                              cublasLtMatmulDesc_t operation,
                                              cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b,
                                              cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d,
                                              cublasLtMatmulPreference_t handle, int wanted,
                                              cublasLtMatmulHeuristicResult_t results[],
                                              int* found) {
  CUBLAS_CALL(kContext);
  const auto& op = As<Operation>(operation);
  const auto& preference = As<Preference>(handle);
  CheckShapes(op, As<Layout>(a), As<Layout>(b), As<Layout>(c), As<Layout>(d));
  STAND_IN_RULE(wanted > 0 && preference.workspace >= kWorkspace);
  STAND_IN_RULE((preference.reductions & ~CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE) == 0,
                "partial sums must be float32");
  Algorithm algorithm{};
  std::ranges::copy(preference.alignments, algorithm.alignments);
  algorithm.alignments[4] = IsAligned(op.bias, 16) ? 16 : 2;
  results[0] = {.workspaceSize = kWorkspace, .state = CUBLAS_STATUS_SUCCESS};
  std::memcpy(&results[0].algo, &algorithm, sizeof(algorithm));
  *found = 1;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t /*handle*/, cublasLtMatmulDesc_t operation,
                              const void* alpha_pointer, const void* a,
                              cublasLtMatrixLayout_t a_layout, const void* b,
                              cublasLtMatrixLayout_t b_layout, const void* beta_pointer,
                              const void* c, cublasLtMatrixLayout_t c_layout, void* d,
                              cublasLtMatrixLayout_t d_layout, const cublasLtMatmulAlgo_t* chosen,
                              void* workspace, size_t workspace_bytes, cudaStream_t stream) {
  CUBLAS_CALL(kContext);
  const auto op = As<Operation>(operation);
  const std::array layouts = {As<Layout>(a_layout), As<Layout>(b_layout), As<Layout>(c_layout),
                              As<Layout>(d_layout)};
  const int64_t depth = CheckShapes(op, layouts[0], layouts[1], layouts[2], layouts[3]);
  Algorithm algorithm{};
  std::memcpy(&algorithm, chosen, sizeof(algorithm));
  for (int i = 0; const void* pointer : std::initializer_list<const void*>{a, b, c, d, op.bias})
    STAND_IN_RULE(IsAligned(pointer, algorithm.alignments[i++]),
                  "an operand is less aligned than was promised");
  STAND_IN_RULE(workspace_bytes >= kWorkspace && IsAligned(workspace, 256));
  const float alpha = *static_cast<const float*>(alpha_pointer);
  const float beta = *static_cast<const float*>(beta_pointer);

  Enqueue(stream, [=] {
    const Layout& out = layouts[3];
    std::memset(Resolve(workspace, workspace_bytes), 0xff, kWorkspace);
    const std::byte* addend = Resolve(c, layouts[2].bytes());
    const std::byte* bias =
        op.bias != nullptr ? Resolve(op.bias, out.rows * SizeOf(out.dtype)) : nullptr;
    std::byte* result = Resolve(d, out.bytes());
    std::vector<float> sums(out.rows * out.columns);
    for (int64_t matrix = 0; matrix < out.batch; ++matrix) {
      // As on a GPU, results may be stored before the operands have been read.
      for (int64_t j = 0; j < out.columns && (beta == 0 || c != d); ++j)
        std::memset(result + out.Index(matrix, 0, j) * SizeOf(out.dtype), 0xff,
                    out.rows * SizeOf(out.dtype));
      const std::vector<float> left = Transposed(b, layouts[1], matrix, op.transposes[1]);
      const std::vector<float> right = Transposed(a, layouts[0], matrix, op.transposes[0]);
      pir::cpu::Gemm({left.data(), out.columns, depth}, {right.data(), depth, out.rows},
                     pir::cpu::MatrixRef<float>{sums.data(), out.columns, out.rows});
      for (int64_t j = 0; j < out.columns; ++j) {
        for (int64_t i = 0; i < out.rows; ++i) {
          float value = alpha * sums[j * out.rows + i];
          if (beta != 0)
            value += beta * LoadFloat(out.dtype, addend, layouts[2].Index(matrix, i, j));
          if (bias != nullptr) value += LoadFloat(out.dtype, bias, i);
          if ((op.epilogue & CUBLASLT_EPILOGUE_RELU) != 0) value = value > 0 ? value : 0;
          StoreFloat(out.dtype, result, out.Index(matrix, i, j), value);
        }
      }
    }
  });
  return CUBLAS_STATUS_SUCCESS;
}

}  // extern "C"
