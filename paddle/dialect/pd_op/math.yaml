# Elementwise arithmetic.

- op: add
  args: (Tensor x, Tensor y)
  promote: [x, y]
  traits: [BinaryElementWiseTrait]
  decompose: x + y

- {op: subtract, like: add, decompose: x - y}
- {op: multiply, like: add, decompose: x * y}
- {op: divide, like: add, decompose: x / y}

- op: cast
  args: (Tensor x, DataType dtype)
  decompose: nd::Cast(x, dtype)

- op: scale
  args: (Tensor x, mutable Scalar scale = 1, Scalar bias = 0, bool bias_after_scale = true)
