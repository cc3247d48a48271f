# What legacy ops do that no op of PIR does, where it depends on ranks that only a run can tell.

# The operands of an elementwise op, with the one of lower rank lined up at `axis` of the other.
- op: legacy_align
  args: (Tensor x, Tensor y, int axis = -1)
  output: Tensor(aligned_x), Tensor(aligned_y)

# A product of the matrices that x and y flatten to.
- op: legacy_mul
  args: (Tensor x, Tensor y, int x_num_col_dims = 1, int y_num_col_dims = 1)

- op: atleast_1d
  args: (Tensor x)
  decompose: "x.rank() > 0 ? x : nd::Reshape(x, {1})"
