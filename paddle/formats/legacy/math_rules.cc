// Arithmetic, activations, reductions and linear algebra.
#include "paddle/formats/legacy/op_translator.h"

namespace pir::legacy {
namespace {

// With an axis other than -1, the operand of lower rank lines up there rather than at the end.
void Elementwise(OpTranslator& op) {
  if (op.Int("axis", -1) != -1) {
    const Operation* aligned = op.Compute("legacy_align(X, Y)");
    op.SetInput("X", aligned->result(0));
    op.SetInput("Y", aligned->result(1));
  }
  op.Emit();
}

void Reduce(OpTranslator& op) {
  if (op.Int("reduce_all", 0)) op.SetAttr("dim", Ints());
  op.Emit();
}

void Matmul(OpTranslator& op) {
  if (op.Float("alpha", 1) == 1) return op.Emit();
  op.SetInput("Product", op.Compute()->result(0));
  op.Emit("scale(Product, alpha) -> Out[1]");
}

void Pow(OpTranslator& op) {
  op.HasInput("FactorTensor") ? op.Emit("elementwise_pow(X, FactorTensor)") : op.Emit();
}

constexpr Rule kRules[] = {
    // Of one operand.
    {"abs acos acosh angle asin asinh atan atanh ceil conj cos cosh digamma erf erfinv exp expm1 "
     "floor imag lgamma log log10 log1p log2 logit real reciprocal round rsqrt sign sin sinh sqrt "
     "square tan trunc as_complex as_real bitwise_not logical_not",
     "(X)"},
    {"isfinite_v2", "isfinite(X)"},
    {"isinf_v2", "isinf(X)"},
    {"isnan_v2", "isnan(X)"},
    {"cast", "(X, dtype=out_dtype)"},
    {"clip", "(X, Min/min, Max/max)"},
    {"increment", "(X, value=step)"},
    {"pow", "(X, y=factor)", Pow},
    {"scale", "(X, ScaleTensor/scale)"},

    // Activations.
    {"celu elu gelu gumbel_softmax log_softmax logsigmoid maxout relu relu6 rrelu selu sigmoid "
     "silu softmax softplus softsign stanh swish tanh tanh_shrink thresholded_relu",
     "(X)"},
    {"brelu", "hardtanh(X)"},
    {"hard_shrink", "hardshrink(X)"},
    {"hard_sigmoid", "hardsigmoid(X)"},
    {"hard_swish", "hardswish(X)"},
    {"leaky_relu", "(X, negative_slope=alpha)"},
    {"mish", "(X, lambda=threshold)"},
    {"prelu", "(X, Alpha)"},
    {"softshrink", "(X, threshold=lambda)"},

    // Of several operands.
    {"elementwise_add", "add(X, Y)", Elementwise},
    {"elementwise_sub", "subtract(X, Y)", Elementwise},
    {"elementwise_mul", "multiply(X, Y)", Elementwise},
    {"elementwise_div", "divide(X, Y)", Elementwise},
    {"elementwise_max", "maximum(X, Y)", Elementwise},
    {"elementwise_min", "minimum(X, Y)", Elementwise},
    {"elementwise_fmax", "fmax(X, Y)", Elementwise},
    {"elementwise_fmin", "fmin(X, Y)", Elementwise},
    {"elementwise_mod", "remainder(X, Y)", Elementwise},
    {"elementwise_floordiv", "floor_divide(X, Y)", Elementwise},
    {"elementwise_heaviside", "heaviside(X, Y)", Elementwise},
    {"elementwise_pow equal not_equal less_than less_equal greater_than greater_equal", "(X, Y)",
     Elementwise},
    {"bitwise_and bitwise_or bitwise_xor logical_and logical_or logical_xor complex", "(X, Y)"},
    {"atan2", "(X1, X2)"},
    {"isclose", "(Input, Other, Rtol/rtol, Atol/atol)"},
    {"lerp", "(X, Y, Weight)"},
    {"sum", "add_n(X)"},
    {"where", "(Condition, X, Y)"},

    // Reductions and scans.
    {"reduce_sum", "sum(X, dim, keepdim=keep_dim, dtype=out_dtype) -> Out[1]", Reduce},
    {"reduce_mean", "mean(X, dim, keepdim=keep_dim) -> Out[1]", Reduce},
    {"reduce_max", "max(X, dim, keepdim=keep_dim) -> Out[1]", Reduce},
    {"reduce_min", "min(X, dim, keepdim=keep_dim) -> Out[1]", Reduce},
    {"reduce_prod", "prod(X, dim, keepdim=keep_dim) -> Out[1]", Reduce},
    {"reduce_all", "all(X, axis=dim, keepdim=keep_dim) -> Out[1]", Reduce},
    {"reduce_any", "any(X, axis=dim, keepdim=keep_dim) -> Out[1]", Reduce},
    {"reduce_amax", "amax(X, axis=dim, keepdim=keep_dim) -> Out[1]", Reduce},
    {"reduce_amin", "amin(X, axis=dim, keepdim=keep_dim) -> Out[1]", Reduce},
    {"frobenius_norm", "(X, dim) -> Out[1]", Reduce},
    {"mean", "mean_all(X) -> Out[1]"},
    {"arg_max", "argmax(X, axis) -> Out[1]"},
    {"arg_min", "argmin(X, axis) -> Out[1]"},
    {"logsumexp p_norm", "(X) -> Out[1]"},
    {"allclose", "(Input, Other, Rtol/rtol, Atol/atol) -> Out[1]"},
    {"dist equal_all", "(X, Y) -> Out[1]"},
    {"cumsum", "(X, axis)"},
    {"cumprod logcumsumexp", "(X)"},
    {"cummax cummin", "(x) -> out, indices"},

    // Linear algebra.
    {"matmul_v2", "matmul(X, Y, transpose_x=trans_x, transpose_y=trans_y) -> Out[1]"},
    {"matmul", "(X, Y, transpose_x=transpose_X, transpose_y=transpose_Y) -> Out[1]", Matmul},
    {"mul", "legacy_mul(X, Y)"},
    {"addmm", "(Input, X, Y, alpha=Alpha, beta=Beta)"},
    {"bilinear_tensor_product", "bilinear(X, Y, Weight, Bias)"},
    {"bmm cholesky_solve kron solve triangular_solve", "(X, Y)"},
    {"cross", "(X, Y, axis=dim)"},
    {"dot", "(X, Y) -> Out[1]"},
    {"einsum", "(Operands) -> Out[1]"},
    {"lu", "(X, pivot=pivots) -> Out, Pivots, Infos"},
    {"cholesky multi_dot renorm fft_c2c fft_c2r fft_r2c frame overlap_add", "(X)"},
    {"determinant", "det(Input) -> Out[1]"},
    {"slogdeterminant", "slogdet(Input)"},
    {"inverse", "(Input) -> Output"},
    {"mv", "(X, Vec)"},
    {"trace", "(Input) -> Out[1]"},
};

}  // namespace

std::span<const Rule> MathRules() { return kRules; }

}  // namespace pir::legacy
