# Reductions. An empty list of axes means all of them.

- op: sum
  args: (Tensor x, mutable int[] axis = [], DataType dtype = undefined, bool keepdim = false)

# That of integers is truncated.
- op: mean
  args: (Tensor x, mutable int[] axis = [], bool keepdim = false)
  dtypes: Number

- op: mean_all
  args: (Tensor x)
  dtypes: Number
  decompose: Mean(x, {}, false)

- op: prod
  args: (Tensor x, mutable int[] axis = [], bool keepdim = false, bool reduce_all = false)
  dtypes: Number

- op: max
  args: (Tensor x, mutable int[] axis = [], bool keepdim = false)
  dtypes: Ordered

- op: min
  args: (Tensor x, mutable int[] axis = [], bool keepdim = false)
  dtypes: Ordered

- op: amax
  args: (Tensor x, int[] axis = [], bool keepdim = false)
  dtypes: Ordered
  decompose: Max(x, axis, keepdim)

- {op: amin, like: amax, decompose: "Min(x, axis, keepdim)"}
- {op: any, like: amax, dtypes: Any, decompose: "Max(nd::Cast(x, DataType::kBool), axis, keepdim)"}
- {op: all, like: any, decompose: "Min(nd::Cast(x, DataType::kBool), axis, keepdim)"}

- op: logsumexp
  args: (Tensor x, int[] axis = [], bool keepdim = false, bool reduce_all = false)
  dtypes: Float

# The first of equals wins, and NaN is skipped.
- op: argmax
  args: (Tensor x, mutable int axis, bool keepdims = false, bool flatten = false,
         DataType dtype = int64)
  dtypes: Ordered

- op: argmin
  args: (Tensor x, mutable int axis, bool keepdims = false, bool flatten = false,
         DataType dtype = int64)
  dtypes: Ordered
