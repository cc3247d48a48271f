# Padding, and ops that move the pixels, channels and frames of images.

- op: pad
  args: (Tensor x, int[] paddings, mutable Scalar pad_value = 0)

- op: pad3d
  args: (Tensor x, mutable Dim[] paddings, str mode = constant, float pad_value = 0,
    str data_format = NCDHW)

- op: pad2d
  args: (Tensor x, mutable Dim[] paddings, str mode = constant, float pad_value = 0,
    str data_format = NCHW)

- op: pixel_shuffle
  args: (Tensor x, int upscale_factor = 1, str data_format = NCHW)

- op: pixel_unshuffle
  args: (Tensor x, int downscale_factor = 1, str data_format = NCHW)

- op: channel_shuffle
  args: (Tensor x, int groups, str data_format = NCHW)

- op: shuffle_channel
  args: (Tensor x, int group = 1)
  decompose: ChannelShuffle(x, group, "NCHW")

- op: temporal_shift
  args: (Tensor x, int seg_num, float shift_ratio = 0.25, str data_format = NCHW)

- op: unfold
  args: (Tensor x, int[] kernel_sizes, int[] strides, int[] paddings, int[] dilations)

- op: fold
  args: (Tensor x, int[] output_sizes, int[] kernel_sizes, int[] strides, int[] paddings,
    int[] dilations)
