# Normalisation layers.

# Without stored statistics it uses those of the batch, and leaves the stored ones as they are.
- op: batch_norm
  args: >
    (Tensor x, Tensor mean, Tensor variance, Tensor? scale, Tensor? bias, bool is_test = false,
    float epsilon = 1e-5, str data_format = "NCHW", bool use_global_stats = false,
    bool trainable_statistics = false)
  dtypes: Float

- {op: sync_batch_norm, like: batch_norm}

- op: affine_channel
  args: (Tensor x, Tensor scale, Tensor bias, str data_layout = "NCHW")
  dtypes: Float

- op: layer_norm
  args: (Tensor x, Tensor? scale, Tensor? bias, float epsilon = 1e-5, int begin_norm_axis = 1)
  dtypes: Float

- op: rms_norm
  args: (Tensor x, Tensor? scale, int[] normalized_shape, float epsilon = 1e-5)
  dtypes: Float

- op: fused_rms_norm_ext
  args: (Tensor x, Tensor scale, float epsilon)
  dtypes: Float
  decompose: RmsNorm(x, scale, {x.dim(-1).value()}, epsilon)

- op: group_norm
  args: >
    (Tensor x, Tensor? scale, Tensor? bias, float epsilon = 1e-5, int groups,
    str data_format = "NCHW")
  dtypes: Float

- op: instance_norm
  args: (Tensor x, Tensor? scale, Tensor? bias, float epsilon = 1e-5)
  dtypes: Float
  decompose: >-
    GroupNorm(x, scale, bias, epsilon, (scale ? scale.numel() : x.dim(1)).value(), "NCHW")

# x / (k + alpha * the sum of squares over n neighbouring channels) ^ beta
- op: lrn
  args: >
    (Tensor x, int n = 5, float k = 2, float alpha = 1e-4, float beta = 0.75,
    str data_format = "AnyLayout")
  dtypes: Float

- op: spectral_norm
  args: (Tensor weight, Tensor u, Tensor v, int dim = 0, int power_iters = 1, float eps = 1e-12)
  dtypes: Float
