# Products of matrices and vectors.

- op: matmul
  args: (Tensor x, Tensor y, bool transpose_x = false, bool transpose_y = false)
  promote: [x, y]
  dtypes: Number

- op: bmm
  args: (Tensor x, Tensor y)
  dtypes: Number
  decompose: nd::Matmul(x, y)

- {op: mv, like: bmm}

- op: dot
  like: bmm
  decompose: nd::Cast(nd::Sum(nd::Widen(x) * y, {-1}, false), x.dtype())

- op: addmm
  args: (Tensor input, Tensor x, Tensor y, float beta = 1, float alpha = 1)
  dtypes: Inexact

- {op: baddbmm, like: addmm}

- op: linear_v2
  args: (Tensor input, Tensor weight, Tensor bias, bool transpose_weight = false)
  dtypes: Float
  decompose: Matmul(input, weight, false, transpose_weight) + bias

- op: multi_dot
  args: (Tensor[] x)
  dtypes: Number

# out[b, k] = x[b] weight[k] y[b] + bias[k]
- op: bilinear
  args: (Tensor x, Tensor y, Tensor weight, Tensor? bias)
  dtypes: Float

- op: einsum
  args: (Tensor[] x, str equation)
  dtypes: Number

- op: kron
  args: (Tensor x, Tensor y)
  dtypes: Number

# Axis 9 means the first whose extent is 3.
- op: cross
  args: (Tensor x, Tensor y, int axis = 9)
  dtypes: Number
