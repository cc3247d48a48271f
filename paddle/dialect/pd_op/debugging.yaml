# What Python's `assert` and `print` leave in an exported model.

# Fails the run unless every element of `cond` is true.
- op: assert
  args: (Tensor cond, Tensor[] data)
  traits: [SideEffectTrait]

# Prints nothing.
- op: print
  args: (Tensor x)
  decompose: x
