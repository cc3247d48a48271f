# Ops that make or copy tensors. A dtype that is undefined means that of the first operand.

- op: full
  args: (int[] shape, Scalar value, DataType dtype = float32)
  decompose: nd::Full(ToShape(shape), value, dtype)

- op: full_int_array
  args: (int[] value, DataType dtype = int64)
  decompose: nd::FromDims(ToShape(value), dtype)

- op: full_with_tensor
  args: (Tensor value, mutable Dim[] shape, DataType dtype = float32)
  decompose: nd::Full(shape, value, dtype)

- op: full_like
  args: (Tensor x, mutable Scalar value = 0, DataType dtype = undefined)
  decompose: "nd::Full(x.shape(), value, dtype == DataType::kUndefined ? x.dtype() : dtype)"

- op: fill
  args: (Tensor x, mutable Scalar value = 0)
  decompose: nd::Full(x.shape(), value, x.dtype())

- op: full_batch_size_like
  args: (Tensor input, int[] shape, DataType dtype = float32, Scalar value = 0,
         int input_dim_idx = 0, int output_dim_idx = 0)

# What Paddle leaves uninitialised is zero here.
- op: empty
  args: (mutable Dim[] shape, DataType dtype = float32)
  decompose: nd::Full(shape, 0, dtype)

- op: empty_like
  args: (Tensor x, DataType dtype = undefined)
  decompose: FullLike(x, nd::Constant(0, x.dtype()), dtype)

# Tensors are values, so a copy is its operand.
- op: assign
  args: (Tensor x)
  decompose: x

- {op: share_data, like: assign}
- {op: memcpy, like: assign}
# The lowering inserts these two between places.
- {op: memcpy_h2d, like: assign}
- {op: memcpy_d2h, like: assign}

- op: assign_out
  args: (Tensor x, Tensor? output)
  decompose: x

- op: assign_value
  args: (Tensor? output, int[] shape, DataType dtype, Scalar[] values = [])
  data_type: dtype

- op: arange
  args: (Tensor start, Tensor end, Tensor step, DataType dtype = undefined)
  dtypes: OrderedNumber

- op: linspace
  args: (Tensor start, Tensor stop, mutable Dim number, DataType dtype = float32)
  dtypes: OrderedNumber

- op: logspace
  args: (Tensor start, Tensor stop, mutable Dim num, Tensor base, DataType dtype = float32)
  dtypes: OrderedNumber

- op: meshgrid
  args: (Tensor[] inputs)
  output: Tensor[](out)

- op: one_hot
  args: (Tensor x, mutable Dim num_classes)
  dtypes: Bits

# A negative `max_len` means the largest of `x`.
- op: sequence_mask
  args: (Tensor x, mutable Dim max_len = -1, DataType out_dtype = int64)
  dtypes: OrderedNumber
