# Tensor arrays: lists that grow at run time, such as the outputs that a decoding loop collects.

- op: create_array
  args: (DataType dtype = float32)
  output: TensorArray(out)
  decompose: Vars()

- op: create_array_like
  args: (TensorArray input, float val = 0)
  output: TensorArray(out)

- op: assign_array
  args: (TensorArray x)
  output: TensorArray(out)
  decompose: x

- op: array_length
  args: (TensorArray x)
  decompose: nd::FromDims({std::ssize(x)}, DataType::kInt64)

- op: array_read
  args: (TensorArray array, mutable int i)

- op: array_write
  args: (TensorArray array, Tensor x, mutable int i)
  output: TensorArray(out)
  data_type: x

- op: array_pop
  args: (TensorArray input, int index = -1)
  output: TensorArray(array_out), Tensor(out)

- op: array_to_tensor
  args: (TensorArray x, int axis = 0, bool use_stack = false)
  output: Tensor(out), Tensor(out_index)

- op: slice_array
  args: (TensorArray input, mutable int starts, mutable int ends)
  output: TensorArray(out)

- op: slice_array_dense
  args: (TensorArray input, mutable int starts)
  decompose: ArrayRead(input, starts)
