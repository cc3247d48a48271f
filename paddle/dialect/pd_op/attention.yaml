# The fused attention of models that were exported on a GPU. Dropout is off, as in any inference.

# `q`, `k` and `v` are [batch, length, heads, features]. Several heads of `q` may share one of `k`
# and `v`. A causal mask lets the last query see every key.
- op: flash_attn
  args: (Tensor q, Tensor k, Tensor v, Tensor? fixed_seed_offset, Tensor? attn_mask, bool causal = false)
  dtypes: Float

- op: fused_softmax_mask
  args: (Tensor x, Tensor mask)
  dtypes: Float

- op: fused_softmax_mask_upper_triangle
  args: (Tensor x)
  dtypes: Float
