# Diagonals and triangles of matrices. A positive offset lies above the main diagonal.

- op: tril
  args: (Tensor x, int diagonal = 0)

- op: triu
  args: (Tensor x, int diagonal = 0)

# A negative number of columns means that of the rows.
- op: eye
  args: (mutable Dim num_rows, mutable Dim num_columns = -1, DataType dtype = float32)

# The diagonal is the last axis of the result.
- op: diagonal
  args: (Tensor x, int offset = 0, int axis1 = 0, int axis2 = 1)

- op: trace
  like: diagonal
  dtypes: Number
  decompose: nd::Sum(Diagonal(x, offset, axis1, axis2), {-1}, false)

# From a vector to a matrix, or from a matrix to a vector.
- op: diag
  args: (Tensor x, int offset = 0, float padding_value = 0)

- op: diag_embed
  args: (Tensor input, int offset = 0, int dim1 = -2, int dim2 = -1)

# The rows and the columns of a triangle's elements: [2, count].
- op: tril_indices
  args: (int rows, int cols, int offset = 0, DataType dtype = int64)
  dtypes: Bits

- op: triu_indices
  args: (int row, int col, int offset = 0, DataType dtype = int64)
  dtypes: Bits
