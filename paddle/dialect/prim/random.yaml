# Random numbers, uniform in [0, 1) or standard normal. Seed 0 gives new ones at each call, and any
# other seed always the same.
- op: random
  args: (Dim[] shape, DataType dtype, bool normal, int seed)
  kernel: Random
  dtypes: WideFloat
  traits: [SideEffectTrait]
