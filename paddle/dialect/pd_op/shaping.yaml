# Ops that give the same elements another shape or order, or join and cut tensors.

- op: reshape
  args: (Tensor x, mutable Dim[] shape)

- op: flatten
  args: (Tensor x, int start_axis = 1, int stop_axis = 1)

- op: flatten2
  args: (Tensor x, int axis = 1)

- op: squeeze
  args: (Tensor x, mutable int[] axis = [])

- op: unsqueeze
  args: (Tensor x, mutable int[] axis = [])

- op: transpose
  args: (Tensor x, int[] perm)
  decompose: nd::Transpose(x, perm)

- op: concat
  args: (Tensor[] x, mutable int axis = 0)

- op: stack
  args: (Tensor[] x, int axis = 0)
  decompose: nd::Stack(x, axis)

- op: split
  args: (Tensor x, mutable Dim[] sections, mutable int axis = 0)
  output: Tensor[](out)

- op: split_with_num
  args: (Tensor x, int num, mutable int axis = 0)
  output: Tensor[](out)

- op: unstack
  args: (Tensor x, int axis = 0, int num = 0)
  output: Tensor[](out)

- op: unbind
  args: (Tensor input, int axis = 0)
  output: Tensor[](out)
  decompose: Unstack(input, axis, 0)

- op: expand
  args: (Tensor x, mutable Dim[] shape)

- op: expand_as
  args: (Tensor x, Tensor? y, int[] target_shape = [])
  decompose: "Expand(x, y ? y.shape() : ToShape(target_shape))"

- op: broadcast_tensors
  args: (Tensor[] input)
  output: Tensor[](out)

- op: tile
  args: (Tensor x, mutable Dim[] repeat_times)

- op: repeat_interleave
  args: (Tensor x, int repeats, int axis = 0)

- op: repeat_interleave_with_tensor_index
  args: (Tensor x, Tensor repeats, int axis = 0)

- op: flip
  args: (Tensor x, int[] axis)

- op: reverse
  args: (Tensor x, mutable int[] axis)
  decompose: Flip(x, axis)

- op: roll
  args: (Tensor x, mutable Dim[] shifts, int[] axis = [])
