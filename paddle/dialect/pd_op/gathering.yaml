# Reading and writing at positions that tensors give. Negative indices count from the end, except
# in embedding and index_sample.

- op: gather
  args: (Tensor x, Tensor index, mutable int axis = 0)

- op: index_select
  args: (Tensor x, Tensor index, int axis = 0)
  decompose: Gather(x, index, axis)

- op: gather_nd
  args: (Tensor x, Tensor index)

- op: take_along_axis
  args: (Tensor arr, Tensor indices, int axis)

- op: index_sample
  args: (Tensor x, Tensor index)

- op: embedding
  args: (Tensor x, Tensor weight, int padding_idx = -1)
  data_type: weight

# Row i of the result is row i of inputs[index[i]].
- op: multiplex
  args: (Tensor[] inputs, Tensor index)

- op: scatter
  args: (Tensor x, Tensor index, Tensor updates, bool overwrite = true)

- op: scatter_nd_add
  args: (Tensor x, Tensor index, Tensor updates)

- op: put_along_axis
  args: (Tensor arr, Tensor indices, Tensor values, int axis, str reduce = assign,
    bool include_self = true)

- op: index_put
  args: (Tensor x, Tensor[] indices, Tensor value, bool accumulate = false)

- op: index_add
  args: (Tensor x, Tensor index, Tensor add_value, int axis = 0)

- op: fill_diagonal_tensor
  args: (Tensor x, Tensor y, int offset = 0, int dim1 = 0, int dim2 = 1)

- op: nonzero
  args: (Tensor condition)

- op: masked_select
  args: (Tensor x, Tensor mask)

- op: masked_fill
  args: (Tensor x, Tensor mask, Tensor value)
  decompose: nd::Where(nd::Cast(mask, DataType::kBool), nd::Cast(value, x.dtype()), x)

- op: shard_index
  args: (Tensor input, int index_num, int nshards, int shard_id, int ignore_value = -1)
  dtypes: Bits

# Follows each beam of a beam search back through its parents. Both are [steps, batch, beams].
- op: gather_tree
  args: (Tensor ids, Tensor parents)
  kernel: GatherTree
