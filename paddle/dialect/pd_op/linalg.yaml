# Factorisations and linear systems, on the last two axes. A singular system gives infinities.

# As in LAPACK, `pivots` count from 1, and `infos` is the first step with a zero pivot, or 0.
- op: lu
  args: (Tensor x, bool pivot = true)
  output: Tensor(out), Tensor(pivots), Tensor(infos)
  dtypes: WideFloat

- op: cholesky
  args: (Tensor x, bool upper = false)
  dtypes: WideFloat

# `x` is the right-hand side, and `y` the factor.
- op: cholesky_solve
  args: (Tensor x, Tensor y, bool upper = false)
  dtypes: WideFloat
  decompose: TriangularSolve(y, TriangularSolve(y, x, upper, upper, false), upper, !upper, false)

- op: triangular_solve
  args: (Tensor x, Tensor y, bool upper = true, bool transpose = false, bool unitriangular = false)
  dtypes: WideFloat

- op: solve
  args: (Tensor x, Tensor y)
  dtypes: WideFloat

- op: inverse
  args: (Tensor x)
  dtypes: WideFloat

- op: det
  args: (Tensor x)
  dtypes: WideFloat

# The sign and the logarithm of the magnitude, stacked along a first axis.
- op: slogdet
  args: (Tensor x)
  dtypes: WideFloat
