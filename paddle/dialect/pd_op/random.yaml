# Ops that draw random numbers. Seed 0 gives new ones at each run.

# In inference, the mode `upscale_in_train` is the identity and the other multiplies by 1 - p.
- op: dropout
  args: (Tensor x, Tensor? seed_tensor, mutable float p = 0.5, bool is_test = true,
         str mode = "downgrade_in_infer", int seed = 0, bool fix_seed = false)
  dtypes: Float

- op: rrelu
  args: (Tensor x, float lower = 0.125, float upper = 0.3333333333333333, bool is_test = true)
  dtypes: Float

- op: uniform
  args: (mutable Dim[] shape, DataType dtype = float32, mutable Scalar min = -1,
         mutable Scalar max = 1, int seed = 0)
  dtypes: Float

- op: gaussian
  args: (mutable Dim[] shape, float mean = 0, float std = 1, int seed = 0,
         DataType dtype = float32)
  dtypes: Float

- op: randint
  args: (mutable Dim[] shape, int low, int high, DataType dtype = int64)
  dtypes: Bits

- op: randperm
  args: (int n, DataType dtype = int64)
  dtypes: OrderedNumber

- op: bernoulli
  args: (Tensor x)
  dtypes: Float

# Positions along the last axis, which holds their weights.
- op: multinomial
  args: (Tensor x, mutable Dim num_samples = 1, bool replacement = false)
  dtypes: Float

- op: gumbel_softmax
  args: (Tensor x, float temperature = 1, bool hard = false, int axis = -1)
  dtypes: Float
