#include "paddle/dialect/pd_op/attention.h"

#include "paddle/dialect/nd/math.h"
#include "paddle/dialect/pd_op/activation.h"

namespace pir::pd {
namespace {

// For [..., queries, keys], the last key that each query may see.
Var Horizon(const Var& scores) {
  return nd::Iota(scores.dim(-2), DataType::kInt32, 0, 2) +
         nd::FromDim(scores.dim(-1) - scores.dim(-2), DataType::kInt32);
}

// [batch, length, its heads, features] => [batch, heads, length, features]
Var ByHead(const Var& x, const Dim& heads, std::string_view name) {
  RequireRank(x, 4, name);
  PIR_REQUIRE(x.dim(2) != 0, name, " has no heads");
  RequireEqual(Mod(heads, x.dim(2)), 0, heads, " heads cannot share those of ", name, ", ", x);
  return nd::SwapAxes(nd::Repeat(nd::Widen(x), 2, FloorDiv(heads, x.dim(2)).value()), 1, 2);
}

}  // namespace

Var FlashAttn(const Var& q, const Var& k, const Var& v, const Var& /*fixed_seed_offset*/,
              const Var& attn_mask, bool causal) {
  const Dim& heads = q.dim(2);
  Var scores = nd::Matmul(ByHead(q, heads, "q"), nd::SwapAxes(ByHead(k, heads, "k"), 2, 3));
  scores = scores * (1 / nd::Sqrt(nd::FromDim(q.dim(3), scores.dtype())));
  if (attn_mask) {
    PIR_REQUIRE(IsFloat(attn_mask.dtype()), "attn_mask must hold floats, but is ", attn_mask);
    scores = scores + attn_mask;
  }
  const Var shares = causal ? FusedSoftmaxMaskUpperTriangle(scores) : Softmax(scores, -1);
  Var out = nd::Matmul(shares, ByHead(v, heads, "v"));
  // A query from before the first key sees nothing.
  if (causal && q.dim(1) != k.dim(1)) out = nd::Where(Horizon(scores) < 0, 0, out);
  return nd::Cast(nd::SwapAxes(out, 1, 2), q.dtype());
}

Var FusedSoftmaxMask(const Var& x, const Var& mask) {
  return nd::Cast(Softmax(nd::Widen(x) + mask, -1), x.dtype());
}

Var FusedSoftmaxMaskUpperTriangle(const Var& x) {
  const Var is_ahead = nd::Iota(x.dim(-1), DataType::kInt32) > Horizon(x);
  return Softmax(nd::Where(is_ahead, -nd::kInfinity, x), -1);
}

}  // namespace pir::pd
