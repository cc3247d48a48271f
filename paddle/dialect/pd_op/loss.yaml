# Losses, which some exported models keep as scores.

- op: bce_loss
  args: (Tensor input, Tensor label)
  dtypes: Float
  decompose: (label - 1) * nd::Maximum(nd::Log(1 - input), -100) -
             label * nd::Maximum(nd::Log(input), -100)

- op: log_loss
  args: (Tensor input, Tensor label, float epsilon = 1e-4)
  dtypes: Float
  decompose: (label - 1) * nd::Log(1 - input + epsilon) - label * nd::Log(input + epsilon)

- op: huber_loss
  args: (Tensor input, Tensor label, float delta)
  output: Tensor(out), Tensor(residual)
  dtypes: Float

- op: kldiv_loss
  args: (Tensor x, Tensor label, str reduction = "mean", bool log_target = false)
  dtypes: Float

# Exporters fold the labels into `pos_weight`.
- op: sigmoid_cross_entropy_with_logits
  args: (Tensor x, Tensor label, Tensor? pos_weight, bool normalize = false,
         int ignore_index = -100)
  dtypes: Float

- op: cross_entropy_with_softmax
  args: (Tensor input, Tensor label, bool soft_label = false, bool use_softmax = true,
         int ignore_index = -100, int axis = -1)
  output: Tensor(softmax), Tensor(loss)
  dtypes: Float

- op: nll_loss
  args: (Tensor input, Tensor label, Tensor? weight, int ignore_index = -100,
         str reduction = "mean")
  dtypes: Float

# The prior is uniform unless it is given; then it repeats over all the elements.
- op: label_smooth
  args: (Tensor label, Tensor? prior_dist, float epsilon = 0)
  dtypes: Float
