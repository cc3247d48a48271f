# The running fold along an axis, with add, mul, max or min. Element i of the result includes x[i].
- op: scan
  args: (Tensor x, ScalarOp fn, int axis)
  kernel: Scan
