# Dense linear algebra on the last two axes.

# Gaussian elimination with row exchanges. `lu` holds both triangles, less the lower one's unit
# diagonal. Step i exchanged rows i and pivots[i]; in the end row i is what was row order[i].
- op: lu
  args: (Tensor x)
  output: Tensor(lu), Tensor(pivots), Tensor(order)
  kernel: Lu
  dtypes: WideFloat

# The lower factor, from the lower triangle of `x`. It is an error if there is none.
- op: cholesky
  args: (Tensor x)
  kernel: Cholesky
  dtypes: WideFloat

# Solves `a * out = b`, reading only the lower triangle of `a`. The leading axes are equal.
- op: solve_lower
  args: (Tensor a, Tensor b, bool unit_diagonal)
  kernel: SolveLower
  dtypes: WideFloat
