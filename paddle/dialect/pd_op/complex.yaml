# Complex numbers. A real tensor counts as one with no imaginary part.

- op: complex
  args: (Tensor real, Tensor imag)
  promote: [real, imag]
  dtypes: WideFloat
  decompose: nd::Map(ScalarOp::kComplex, {real, imag})

- op: real
  args: (Tensor x)
  decompose: "IsComplex(x.dtype()) ? nd::Map(ScalarOp::kReal, {x}) : x"

- op: imag
  like: real
  decompose: "IsComplex(x.dtype()) ? nd::Map(ScalarOp::kImag, {x})
                                   : nd::Full(x.shape(), 0, x.dtype())"

- op: conj
  like: real
  decompose: "IsComplex(x.dtype()) ? Complex(Real(x), -Imag(x)) : x"

- op: angle
  like: real
  dtypes: Inexact
  decompose: "IsComplex(x.dtype()) ? nd::Map(ScalarOp::kAtan2, {Imag(x), Real(x)})
                                   : nd::Where(x < 0, M_PI, nd::Minimum(x, 0))"

# The last axis holds the two parts.
- op: as_complex
  args: (Tensor x)
  dtypes: WideFloat

- op: as_real
  args: (Tensor x)
  dtypes: Complex
  decompose: nd::Stack({Real(x), Imag(x)}, -1)
