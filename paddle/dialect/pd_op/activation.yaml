# Activations. Only legacy files set the attributes of relu6, swish and hardswish.

# NaN gives 0.
- op: relu
  args: (Tensor x)
  dtypes: OrderedNumber
  decompose: nd::Where(x > 0, x, 0)

- op: relu6
  args: (Tensor x, float threshold = 6)
  dtypes: Float
  decompose: nd::Clamp(x, 0, threshold)

- op: hardtanh
  args: (Tensor x, float t_min = 0, float t_max = 24)
  dtypes: Float
  decompose: nd::Clamp(x, t_min, t_max)

- op: leaky_relu
  args: (Tensor x, float negative_slope = 0.02)
  dtypes: Float
  widen: x
  decompose: nd::Where(x > 0, x, x * negative_slope)

- op: prelu
  args: (Tensor x, Tensor alpha, str data_format = "NCHW", str mode = "all")
  dtypes: Float

- op: thresholded_relu
  args: (Tensor x, float threshold = 1, float value = 0)
  dtypes: Float
  decompose: nd::Where(x > threshold, x, value)

- op: sigmoid
  args: (Tensor x)
  dtypes: Number
  widen: x
  decompose: 1 / (1 + nd::Exp(-x))

- {op: silu, like: sigmoid, dtypes: Inexact, decompose: x / (1 + nd::Exp(-x))}
- {op: softsign, like: sigmoid, dtypes: Float, decompose: x / (1 + nd::Abs(x))}
- {op: tanh_shrink, like: softsign, decompose: x - nd::Tanh(x)}

- op: logsigmoid
  like: softsign
  decompose: nd::Minimum(x, 0) - nd::Log(1 + nd::Exp(-nd::Abs(x)))

- op: swish
  args: (Tensor x, float beta = 1)
  dtypes: Float
  widen: x
  decompose: "beta == 1 ? Silu(x) : x * Sigmoid(x * beta)"

- op: swiglu
  args: (Tensor x, Tensor? y)
  dtypes: Float

- op: hardsigmoid
  args: (Tensor x, float slope = 0.2, float offset = 0.5)
  dtypes: Float
  widen: x
  decompose: nd::Clamp(x * slope + offset, 0, 1)

- op: hardswish
  args: (Tensor x, float threshold = 6, float scale = 6, float offset = 3)
  dtypes: Float
  widen: x
  decompose: x * nd::Clamp(x * (1 / scale) + offset / scale, 0, threshold / scale)

- op: gelu
  args: (Tensor x, bool approximate = false)
  dtypes: Float

- op: elu
  args: (Tensor x, float alpha = 1)
  dtypes: Float
  widen: x
  decompose: nd::Where(x > 0, x, (nd::Exp(x) - 1) * alpha)

- op: celu
  like: elu
  decompose: nd::Where(x > 0, x, (nd::Exp(x / alpha) - 1) * alpha)

- op: selu
  args: (Tensor x, float scale = 1.0507009873554805, float alpha = 1.6732632423543772)
  dtypes: Float
  widen: x
  decompose: Elu(x, alpha) * scale

- op: softplus
  args: (Tensor x, float beta = 1, float threshold = 20)
  dtypes: Float
  widen: x
  decompose: nd::Where(x * beta > threshold, x, nd::Log(1 + nd::Exp(x * beta)) * (1 / beta))

- op: mish
  args: (Tensor x, float lambda = 20)
  dtypes: Float

- op: stanh
  args: (Tensor x, float scale_a = 0.67, float scale_b = 1.7159)
  dtypes: Float
  widen: x
  decompose: nd::Tanh(x * scale_a) * scale_b

- op: hardshrink
  args: (Tensor x, float threshold = 0.5)
  dtypes: Float
  decompose: nd::Where(nd::Abs(x) < threshold, 0, x)

- op: softshrink
  like: hardshrink
  decompose: nd::Cast(x > threshold, x.dtype()) * (x - threshold) +
             nd::Cast(x < -threshold, x.dtype()) * (x + threshold)

- op: maxout
  args: (Tensor x, int groups, int axis = 1)
  dtypes: Float

- op: softmax
  args: (Tensor x, int axis = -1)
  dtypes: Float

- op: log_softmax
  args: (Tensor x, int axis = -1)
  dtypes: Float
