# The running fold along an axis, with add, mul, max or min. Element i of the result includes x[i].
- op: scan
  args: (Tensor x, ScalarOp fn, int axis)
  kernel: Scan

# The running log(sum(exp(x))) along the last axis. No one shift keeps every prefix in range.
- op: log_sum_scan
  args: (Tensor x)
  dtypes: WideFloat
  kernel: LogSumScan
  infer_meta: x.meta()
