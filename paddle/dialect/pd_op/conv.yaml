# Convolutions. A filter is [out, in / groups, taps...], or [in, out / groups, taps...] if transposed.

- op: conv2d
  args: >
    (Tensor input, Tensor filter, int[] strides = [1, 1], int[] paddings = [0, 0],
    str padding_algorithm = "EXPLICIT", int[] dilations = [1, 1], int groups = 1,
    str data_format = "NCHW")
  dtypes: Float

- {op: depthwise_conv2d, like: conv2d}

- op: conv3d
  args: >
    (Tensor input, Tensor filter, int[] strides = [1, 1, 1], int[] paddings = [0, 0, 0],
    str padding_algorithm = "EXPLICIT", int[] dilations = [1, 1, 1], int groups = 1,
    str data_format = "NCDHW")
  dtypes: Float
  decompose: Conv2d(input, filter, strides, paddings, padding_algorithm, dilations, groups, data_format)

- op: conv2d_transpose
  args: >
    (Tensor x, Tensor filter, int[] strides = [1, 1], int[] paddings = [0, 0],
    int[] output_padding = [], mutable Dim[] output_size = [], str padding_algorithm = "EXPLICIT",
    int groups = 1, int[] dilations = [1, 1], str data_format = "NCHW")
  dtypes: Float

- {op: depthwise_conv2d_transpose, like: conv2d_transpose}

- op: conv3d_transpose
  args: >
    (Tensor x, Tensor filter, int[] strides = [1, 1, 1], int[] paddings = [0, 0, 0],
    int[] output_padding = [], Dim[] output_size = [], str padding_algorithm = "EXPLICIT",
    int groups = 1, int[] dilations = [1, 1, 1], str data_format = "NCHW")
  dtypes: Float
  decompose: >
    Conv2dTranspose(x, filter, strides, paddings, output_padding, output_size, padding_algorithm,
    groups, dilations, data_format)
