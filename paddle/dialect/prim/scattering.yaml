# Writes into a tensor, and the positions of its true elements. These have plain kernels only.

# `x`, with out[start + i * step] = update[i] along every axis, for each i below the size. Each
# extent of `update` is the size or the number 1.
- op: update_slice
  args: (Tensor x, Tensor update, Dim[] starts, Dim[] sizes, int[] steps)
  kernel: UpdateSlice
  inplace: x

# `x`, with out[i, index[i, j, k], k] = fn(itself, updates[i, j, k]) for axis 1, in order of j.
# `fn` is add, mul, max or min, or select to overwrite. `index` and `updates` have the rank of `x`,
# and broadcast to it along the other axes. An index outside [0, extent) is an error.
- op: scatter
  args: (Tensor x, Tensor index, Tensor updates, int axis, ScalarOp fn)
  kernel: Scatter
  inplace: x

# The coordinates of the true elements of a bool tensor, in row-major order: int64[count, rank].
- op: nonzero
  args: (Tensor x)
  kernel: Nonzero
