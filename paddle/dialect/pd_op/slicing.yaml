# Reading and writing strided boxes. In files of the legacy format, an end of -1 with a negative
# step runs through the first element; `legacy_ends` asks for that.

- op: slice
  args: (Tensor input, int[] axes, mutable Dim[] starts, mutable Dim[] ends, int[] decrease_axis = [])
  decompose: StridedSlice(input, axes, starts, ends, Ints(axes.size(), 1), decrease_axis, false)

- op: strided_slice
  args: (Tensor x, int[] axes, mutable Dim[] starts, mutable Dim[] ends, mutable int[] strides,
    int[] decrease_axis = [], bool legacy_ends = false)

- op: crop
  args: (Tensor x, mutable Dim[] shape = [], mutable Dim[] offsets = [])

- op: set_value_with_tensor
  args: (Tensor x, Tensor values, mutable Dim[] starts, mutable Dim[] ends, mutable int[] steps,
    int[] axes, int[] decrease_axes = [], int[] none_axes = [], bool legacy_ends = false)

- op: set_value
  args: (Tensor x, mutable Dim[] starts, mutable Dim[] ends, mutable int[] steps, int[] axes,
    int[] decrease_axes = [], int[] none_axes = [], int[] shape = [], Scalar[] values = [],
    bool legacy_ends = false)
