# The discrete Fourier transform along the last axis, with a negative exponent and no scaling.
- op: fft
  args: (Tensor x)
  kernel: Fft
  dtypes: Complex
  infer_meta: x.meta()
