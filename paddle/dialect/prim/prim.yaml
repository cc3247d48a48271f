# The primitives: the ops that have both a plain kernel and an emitter. Everything regular is
# decomposed into them. Axes are never negative here, and sizes are attributes, not operands.

# A scalar function of kernels/scalar_op.h. Each operand has rank 0 or the result's rank, and each
# of its extents is the result's or the number 1.
- op: map
  args: (Tensor... xs, ScalarOp fn)
  kernel: Map
  elements: MapElements

# Floats truncate to integers, saturating, and NaN gives 0. Integers wrap. Anything but zero is
# true. A complex number gives its real part.
- op: cast
  args: (Tensor x, DataType dtype)
  kernel: Cast
  elements: CastElements

# A small constant, spelt out. Larger ones are parameters of the program.
- op: constant
  args: (Scalar[] values, int[] shape, DataType dtype)
  decompose: Var(Tensor::Of(dtype, shape, values))

# The values of dim expressions, as a tensor.
- op: dims
  args: (Dim[] values, int[] shape, DataType dtype)
  kernel: Dims
  elements: DimsElements

# 0, 1, ..., size - 1.
- op: iota
  args: (Dim size, DataType dtype)
  kernel: Iota

# `x` has the result's rank, and each of its extents is the result's or 1, if only at run time.
- op: broadcast
  args: (Tensor x, Dim[] shape)
  kernel: Broadcast
  elements: MovedElements

- op: reshape
  args: (Tensor x, Dim[] shape)
  kernel: Reshape
  elements: MovedElements
  view: x

# Axis i of the result is axis perm[i] of `x`.
- op: transpose
  args: (Tensor x, int[] perm)
  kernel: Transpose
  elements: MovedElements

# out[i] = x[start + i * step] along every axis. A step may be negative.
- op: slice
  args: (Tensor x, Dim[] starts, Dim[] sizes, int[] steps)
  kernel: Slice
  elements: MovedElements

# out[i] = x[i / factor] along every axis: nearest upsampling.
- op: repeat
  args: (Tensor x, int[] factors)
  kernel: Repeat
  elements: MovedElements

- op: concat
  args: (Tensor... xs, int axis)
  kernel: Concat
  elements: MovedElements

# out[i, j, k] = x[i, index[i, j, k], k] for axis 1. `index` is int32 or int64, of the rank of `x`;
# along the other axes the two broadcast. An index outside [0, extent) is an error.
- op: gather
  args: (Tensor x, Tensor index, int axis)
  kernel: Gather
  elements: MovedElements

# Folds the axes, which are ascending and are kept with extent 1, with add, mul, max or min. Of
# nothing, that gives 0, 1, the lowest or the highest value (for floats, an infinity).
- op: reduce
  args: (Tensor x, ScalarOp fn, int[] axes)
  kernel: Reduce
  elements: ReduceElements

# Folds windows of an NHWC image with add or max. Pads are [top, left, bottom, right] and add
# nothing to a fold, which starts from 0 or from the lowest finite value.
- op: pool
  args: (Tensor x, ScalarOp fn, int[] window, int[] strides, Dim[] pads)
  kernel: Pool
  dtypes: Float

# An NHWC image, padded with zeros by [top, left, bottom, right], and a filter of shape
# [height, width, input channels / groups, output channels].
- op: conv
  args: (Tensor x, Tensor filter, int[] strides, int[] dilations, Dim[] pads, int groups)
  kernel: Conv
  dtypes: Float

# [..., m, k] times [..., k, n]. The ranks are equal and the leading axes broadcast.
- op: matmul
  args: (Tensor x, Tensor y)
  kernel: Matmul
  dtypes: Number
