# Running reductions. With `exclusive`, an element's own value is left out of its result.

- op: cumsum
  args: (Tensor x, mutable int axis = -1, bool flatten = false, bool exclusive = false,
         bool reverse = false)
  dtypes: Number

- op: cumprod
  args: (Tensor x, int dim, bool exclusive = false, bool reverse = false)
  dtypes: Number

- op: logcumsumexp
  args: (Tensor x, int axis = -1, bool flatten = false, bool exclusive = false,
         bool reverse = false)
  dtypes: Float

# The last of equals wins, and NaN beats any number.
- op: cummax
  args: (Tensor x, int axis = -1, DataType dtype = int64)
  output: Tensor(out), Tensor(indices)
  dtypes: OrderedNumber

- op: cummin
  args: (Tensor x, int axis = -1, DataType dtype = int64)
  output: Tensor(out), Tensor(indices)
  dtypes: OrderedNumber
