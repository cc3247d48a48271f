# Resizing. The new size comes from the first of these that is given: `size_tensor`, `out_size`,
# `scale_tensor`, `scale`, and `out_d`, `out_h`, `out_w`.

- op: nearest_interp
  args: >
    (Tensor x, Tensor? out_size, Tensor[]? size_tensor, Tensor? scale_tensor,
    str data_format = "NCHW", int out_d = 0, int out_h = 0, int out_w = 0, float[] scale = [],
    str interp_method = "bilinear", bool align_corners = true, int align_mode = 1)
  dtypes: OrderedNumber

# `interp_method` decides what each of them does.
- {op: linear_interp, like: nearest_interp}
- {op: bilinear_interp, like: nearest_interp}
- {op: trilinear_interp, like: nearest_interp}
- {op: bicubic_interp, like: nearest_interp}

- op: interp_antialias
  args: >
    (Tensor x, Tensor? out_size, Tensor[]? size_tensor, Tensor? scale_tensor,
    str data_format = "NCHW", int out_d = 0, int out_h = 0, int out_w = 0, float[] scale = [],
    str interp_method = "bilinear", bool align_corners = true, int align_mode = 1)
  dtypes: OrderedNumber

# Here a scale only sets the size, and takes no part in placing the samples.
- op: legacy_nearest_interp
  args: >
    (Tensor x, Tensor? out_size, Tensor[]? size_tensor, Tensor? scale_tensor,
    str data_format = "NCHW", int out_d = 0, int out_h = 0, int out_w = 0, float scale = 0,
    str interp_method = "bilinear", bool align_corners = true, int align_mode = 1)
  dtypes: OrderedNumber

- {op: legacy_bilinear_interp, like: legacy_nearest_interp}
