# Ops that read only the extents of a tensor. The function pd::Shape hides the type of that name,
# so other families leave this one's header alone.

- op: shape64
  args: (Tensor input)
  decompose: nd::FromDims(input.shape(), DataType::kInt64)

- op: shape
  like: shape64
  decompose: nd::FromDims(input.shape(), DataType::kInt32)

- op: numel
  args: (Tensor x)
  decompose: nd::FromDim(x.numel(), DataType::kInt64)

- {op: is_empty, like: numel, decompose: "nd::Equal(Numel(x), 0)"}
