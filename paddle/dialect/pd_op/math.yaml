# Elementwise arithmetic.

- op: add
  args: (Tensor x, Tensor y)
  promote: [x, y]
  traits: [BinaryElementWiseTrait]
  decompose: x + y

- {op: subtract, like: add, dtypes: Number, decompose: x - y}
- {op: multiply, like: add, decompose: x * y}
- {op: divide, like: add, dtypes: Number, decompose: x / y}

- op: floor_divide
  like: add
  dtypes: OrderedNumber
  decompose: nd::Map(ScalarOp::kFloorDiv, {x, y})

- op: trunc_divide
  like: floor_divide
  decompose: "IsFloat(x.dtype()) ? nd::Map(ScalarOp::kTrunc, {x / y}) : x / y"

- op: remainder
  like: floor_divide
  decompose: nd::Map(ScalarOp::kRem, {x, y})

- op: maximum
  like: add
  dtypes: Ordered
  decompose: nd::Maximum(x, y)

- op: minimum
  like: maximum
  decompose: nd::Minimum(x, y)

# These two prefer a number to NaN.
- op: fmax
  like: maximum
  decompose: nd::Where((x < y) | ~nd::Equal(x, x), y, x)

- op: fmin
  like: maximum
  decompose: nd::Where((y < x) | ~nd::Equal(x, x), y, x)

- op: heaviside
  like: floor_divide
  decompose: nd::Where(nd::Equal(x, 0), y, nd::Cast(x > 0, x.dtype()))

# The reciprocal tells -0 from 0.
- op: copysign
  like: add
  dtypes: Float
  decompose: nd::Where((y < 0) | (1 / y < 0), -nd::Abs(x), nd::Abs(x))

- op: atan2
  args: (Tensor x, Tensor y)
  promote: [x, y]
  dtypes: OrderedNumber
  traits: [BinaryElementWiseTrait]

- op: elementwise_pow
  args: (Tensor x, Tensor y)
  promote: [x, y]
  dtypes: Number
  traits: [BinaryElementWiseTrait]

- op: pow
  args: (Tensor x, Scalar y = 1)
  dtypes: Number
  decompose: ElementwisePow(x, nd::Constant(y, x.dtype()))

- op: cast
  args: (Tensor x, DataType dtype)
  decompose: nd::Cast(x, dtype)

- op: scale
  args: (Tensor x, mutable Scalar scale = 1, Scalar bias = 0, bool bias_after_scale = true)

- op: increment
  args: (Tensor x, Scalar value = 1)
  dtypes: Number
  decompose: x + value

- op: add_n
  args: (Tensor[] inputs)
  dtypes: Number

- op: clip
  args: (Tensor x, mutable Scalar min, mutable Scalar max)
  dtypes: OrderedNumber

- op: lerp
  args: (Tensor x, Tensor y, Tensor weight)
  dtypes: Float
  widen: x
  decompose: x + weight * (y - x)
