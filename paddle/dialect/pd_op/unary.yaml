# Functions of one element. Those with `widen` give float32 for integers.

- op: abs
  args: (Tensor x)
  dtypes: Number
  decompose: nd::Abs(x)

- {op: square, like: abs, decompose: x * x}

# Zeros and NaN are their own signs.
- op: sign
  like: abs
  dtypes: OrderedNumber
  decompose: nd::Where(x > 0, 1, nd::Where(x < 0, -1, x))

- op: floor
  like: sign
  decompose: "IsFloat(x.dtype()) ? nd::Map(ScalarOp::kFloor, {x}) : x"

- op: ceil
  like: sign
  decompose: "IsFloat(x.dtype()) ? nd::Map(ScalarOp::kCeil, {x}) : x"

- op: trunc
  like: sign
  decompose: "IsFloat(x.dtype()) ? nd::Map(ScalarOp::kTrunc, {x}) : x"

- op: rint
  like: sign
  decompose: "IsFloat(x.dtype()) ? nd::Map(ScalarOp::kRound, {x}) : x"

- op: round
  args: (Tensor x, int decimals = 0)
  dtypes: OrderedNumber

- op: exp
  args: (Tensor x)
  dtypes: Number
  widen: x
  decompose: nd::Exp(x)

- {op: log, like: exp, decompose: nd::Log(x)}
- {op: log2, like: exp, decompose: nd::Log(x) / M_LN2}
- {op: log10, like: exp, decompose: nd::Log(x) / M_LN10}
- {op: rsqrt, like: exp, decompose: 1 / nd::Sqrt(x)}
- {op: reciprocal, like: exp, decompose: 1 / x}
- {op: tanh, like: exp, decompose: nd::Tanh(x)}
- {op: sin, like: exp, decompose: "nd::Map(ScalarOp::kSin, {x})"}
- {op: cos, like: exp, decompose: "nd::Map(ScalarOp::kCos, {x})"}

- op: sqrt
  args: (Tensor x)
  dtypes: Number

- op: tan
  like: exp
  dtypes: OrderedNumber
  decompose: nd::Map(ScalarOp::kTan, {x})

- {op: asin, like: tan, decompose: "nd::Map(ScalarOp::kAsin, {x})"}
- {op: acos, like: tan, decompose: "nd::Map(ScalarOp::kAcos, {x})"}
- {op: atan, like: tan, decompose: "nd::Map(ScalarOp::kAtan, {x})"}
- {op: sinh, like: tan, decompose: "nd::Map(ScalarOp::kSinh, {x})"}
- {op: cosh, like: tan, decompose: "nd::Map(ScalarOp::kCosh, {x})"}
- {op: asinh, like: tan, decompose: "nd::Map(ScalarOp::kAsinh, {x})"}
- {op: acosh, like: tan, decompose: "nd::Map(ScalarOp::kAcosh, {x})"}
- {op: atanh, like: tan, decompose: "nd::Map(ScalarOp::kAtanh, {x})"}
- {op: expm1, like: tan, decompose: "nd::Map(ScalarOp::kExpm1, {x})"}
- {op: log1p, like: tan, decompose: "nd::Map(ScalarOp::kLog1p, {x})"}
- {op: erf, like: tan, decompose: "nd::Map(ScalarOp::kErf, {x})"}
- {op: erfinv, like: tan, decompose: "nd::Map(ScalarOp::kErfinv, {x})"}
- {op: lgamma, like: tan, decompose: "nd::Map(ScalarOp::kLgamma, {x})"}
- {op: digamma, like: tan, decompose: "nd::Map(ScalarOp::kDigamma, {x})"}
- {op: gammaln, like: lgamma}

- op: logit
  args: (Tensor x, float eps = 1e-6)
  dtypes: Float
