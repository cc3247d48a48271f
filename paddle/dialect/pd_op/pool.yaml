# Pooling. With `adaptive`, `kernel_size` is the size of the result.

- op: pool2d
  args: >
    (Tensor x, mutable Dim[] kernel_size, int[] strides = [1, 1], int[] paddings = [0, 0],
    bool ceil_mode = false, bool exclusive = true, str data_format = "NCHW", str pooling_type,
    bool global_pooling = false, bool adaptive = false, str padding_algorithm = "EXPLICIT")
  dtypes: Float

- op: pool3d
  args: >
    (Tensor x, Dim[] kernel_size, int[] strides = [1, 1, 1], int[] paddings = [0, 0, 0],
    bool ceil_mode = false, bool exclusive = true, str data_format = "NCDHW", str pooling_type,
    bool global_pooling = false, bool adaptive = false, str padding_algorithm = "EXPLICIT")
  dtypes: Float
  decompose: >
    Pool2d(x, kernel_size, strides, paddings, ceil_mode, exclusive, data_format, pooling_type,
    global_pooling, adaptive, padding_algorithm)

- op: lp_pool2d
  args: >
    (Tensor x, Dim[] kernel_size, int[] strides = [1, 1], int[] paddings = [0, 0],
    bool ceil_mode = false, str data_format = "NCHW", str padding_algorithm = "EXPLICIT",
    float norm_type = 2)
  dtypes: Float

# `mask` holds the position in its plane of each window's first maximum.
- op: max_pool2d_with_index
  args: >
    (Tensor x, Dim[] kernel_size, int[] strides = [1, 1], int[] paddings = [0, 0],
    bool global_pooling = false, bool adaptive = false, bool ceil_mode = false)
  output: Tensor(out), Tensor(mask)
  dtypes: Float

- op: max_pool3d_with_index
  like: max_pool2d_with_index
  args: >
    (Tensor x, Dim[] kernel_size, int[] strides = [1, 1, 1], int[] paddings = [0, 0, 0],
    bool global_pooling = false, bool adaptive = false, bool ceil_mode = false)

# Puts each value at the position in its plane that `indices` gives, among zeros.
- op: unpool
  args: >
    (Tensor x, Tensor indices, int[] ksize, int[] strides, int[] padding,
    mutable Dim[] output_size = [])

- op: unpool3d
  args: >
    (Tensor x, Tensor indices, int[] ksize, int[] strides = [1, 1, 1], int[] paddings = [0, 0, 0],
    Dim[] output_size = [])
  decompose: Unpool(x, indices, ksize, strides, paddings, output_size)
