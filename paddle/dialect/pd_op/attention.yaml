# The fused layers of models that were exported on a GPU. Dropout is off, as in any inference.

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

# `q`, `k` and `v` are [batch, length, heads, features], or have the length first if `time_major`.
# `sin` and `cos` have a row of features for each position. The "neox" style turns neighbouring
# features together; the other pairs the first half with the second.
- op: fused_rotary_position_embedding
  args: >
    (Tensor q, Tensor? k, Tensor? v, Tensor? sin, Tensor? cos, Tensor? position_ids,
    bool use_neox_rotary_style = true, bool time_major = false, float rotary_emb_base = 10000)
  output: Tensor(out_q), Tensor(out_k), Tensor(out_v)
  dtypes: Float

- op: fused_gemm_epilogue
  args: >
    (Tensor x, Tensor y, Tensor bias, bool trans_x = false, bool trans_y = false,
    str activation = "none")
  dtypes: Float
