# Comparisons, predicates, and logic on booleans and bits.

- op: equal
  args: (Tensor x, Tensor y)
  promote: [x, y]
  traits: [BinaryElementWiseTrait]

- {op: not_equal, like: equal, decompose: "~Equal(x, y)"}
- {op: less_than, like: equal, dtypes: Ordered, decompose: x < y}
- {op: less_equal, like: less_than, decompose: x <= y}
- {op: greater_than, like: less_than, decompose: x > y}
- {op: greater_equal, like: less_than, decompose: x >= y}

- op: equal_all
  args: (Tensor x, Tensor y)

- op: isclose
  args: (Tensor x, Tensor y, mutable Scalar rtol = 1e-5, mutable Scalar atol = 1e-8,
         bool equal_nan = false)

- op: allclose
  like: isclose
  decompose: nd::Reduce(ScalarOp::kMin, Isclose(x, y, rtol, atol, equal_nan),
                        nd::AxisRange(0, std::max(x.rank(), y.rank())), false)

- op: isnan
  args: (Tensor x)
  decompose: ~nd::Equal(x, x)

- op: isinf
  args: (Tensor x)

- {op: isfinite, like: isinf, decompose: ~(Isnan(x) | Isinf(x))}

- op: where
  args: (Tensor condition, Tensor x, Tensor y)
  data_type: x
  promote: [x, y]
  decompose: nd::Where(nd::Cast(condition, DataType::kBool), x, y)

- op: logical_not
  args: (Tensor x)
  decompose: ~nd::Cast(x, DataType::kBool)

- op: logical_and
  args: (Tensor x, Tensor y)
  traits: [BinaryElementWiseTrait]
  decompose: nd::Cast(x, DataType::kBool) & nd::Cast(y, DataType::kBool)

- op: logical_or
  like: logical_and
  decompose: nd::Cast(x, DataType::kBool) | nd::Cast(y, DataType::kBool)

- op: logical_xor
  like: logical_and
  decompose: BitwiseXor(nd::Cast(x, DataType::kBool), nd::Cast(y, DataType::kBool))

- op: bitwise_not
  args: (Tensor x)
  dtypes: Bits
  decompose: ~x

- {op: bitwise_and, like: equal, dtypes: Bits, decompose: x & y}
- {op: bitwise_or, like: bitwise_and, decompose: x | y}
- {op: bitwise_xor, like: bitwise_and, decompose: "nd::Map(ScalarOp::kXor, {x, y})"}

# A shift by a negative count, or by the width or more, moves every bit out.
- op: bitwise_left_shift
  args: (Tensor x, Tensor y)
  promote: [x, y]
  dtypes: Bits

- op: bitwise_right_shift
  args: (Tensor x, Tensor y, bool is_arithmetic = true)
  promote: [x, y]
  dtypes: Bits
