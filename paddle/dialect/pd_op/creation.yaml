# Ops that make tensors.

- op: full
  args: (int[] shape, Scalar value, DataType dtype = float32)
  decompose: nd::Full(ToShape(shape), value, dtype)

- op: full_int_array
  args: (int[] value, DataType dtype = int64)
  decompose: nd::FromDims(ToShape(value), dtype)

- op: shape64
  args: (Tensor input)
  decompose: nd::FromDims(input.shape(), DataType::kInt64)

- op: shape
  like: shape64
  decompose: nd::FromDims(input.shape(), DataType::kInt32)
