# Fourier transforms, and the framing around them. `normalization` names the direction that divides
# by the number of points; with `ortho`, both divide by its root.

- op: fft_c2c
  args: (Tensor x, int[] axes, str normalization = "backward", bool forward = true)
  dtypes: Complex

# A one-sided result has only the first half of the last of the axes.
- op: fft_r2c
  args: (Tensor x, int[] axes, str normalization = "backward", bool forward = true,
         bool onesided = true)
  dtypes: WideFloat

- op: fft_c2r
  args: (Tensor x, int[] axes, str normalization = "backward", bool forward = false,
         int last_dim_size = 0)
  dtypes: Complex

# The axis 0 gives [frames, frame_length, ...], and -1 gives [..., frame_length, frames].
- op: frame
  args: (Tensor x, int frame_length, int hop_length, int axis = -1)

# Sums frames, laid out as `frame` gives them, back into a signal.
- op: overlap_add
  args: (Tensor x, int hop_length, int axis = -1)
  dtypes: Number
