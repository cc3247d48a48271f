# Norms of vectors.

# The order 0 counts what is not zero. `asvector` folds all the axes.
- op: p_norm
  args: (Tensor x, float porder = 2, int axis = -1, bool keepdim = false, bool asvector = false)
  dtypes: Inexact

- op: frobenius_norm
  args: (Tensor x, mutable int[] axis = [], bool keep_dim = false, bool reduce_all = false)
  dtypes: Inexact

- op: dist
  args: (Tensor x, Tensor y, float p = 2)
  dtypes: Float
  decompose: PNorm(x - y, p, 0, false, true)

# `x` divided by its Euclidean norm along an axis, and that norm.
- op: norm
  args: (Tensor x, int axis = 1, float epsilon = 1e-10)
  output: Tensor(out), Tensor(norm)
  dtypes: Float

# Shrinks each slice along the axis whose norm exceeds `max_norm`.
- op: renorm
  args: (Tensor x, float p, int axis, float max_norm)
  dtypes: Float
