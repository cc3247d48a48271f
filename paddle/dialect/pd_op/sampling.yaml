# Ops that read an image at places which another tensor gives, and the grids that hold such places.

- op: grid_sample
  args: >
    (Tensor x, Tensor grid, str mode = "bilinear", str padding_mode = "zeros",
    bool align_corners = true)
  dtypes: Float

- op: affine_grid
  args: (Tensor input, mutable Dim[] output_shape = [], bool align_corners = true)
  dtypes: Float

# The channels of `offset` are (deformable group, tap, y or x); those of `mask`, the first two.
- op: deformable_conv
  args: >
    (Tensor x, Tensor offset, Tensor filter, Tensor? mask, int[] strides = [1, 1],
    int[] paddings = [0, 0], int[] dilations = [1, 1], int deformable_groups = 1, int groups = 1)
  dtypes: Float
