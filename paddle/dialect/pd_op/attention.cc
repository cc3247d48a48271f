#include "paddle/dialect/pd_op/attention.h"

#include "paddle/dialect/nd/math.h"
#include "paddle/dialect/pd_op/activation.h"
#include "paddle/dialect/pd_op/product.h"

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

// [length, features]: each pair of features turns more slowly than the one before.
Var RotaryAngles(const Dim& length, const Dim& features, double base, DataType dtype) {
  const Var pair = nd::Floor(nd::Iota(features, dtype) * 0.5);
  return nd::Iota(length, dtype, 0, 2) * nd::Pow(base, pair * -2 / nd::FromDim(features, dtype));
}

// The rows of a table of sines or cosines for `q`, as [batch or 1, length, 1, features].
Var RotaryRows(const Var& table, const Var& positions, const Var& q) {
  PIR_REQUIRE(table.rank() == 2 || table.rank() == 4, "sin and cos must have rank 2 or 4: ", table);
  RequireEqual(table.dim(-1), q.dim(3), table, " and q ", q, " differ in features");
  const Var rows = table.rank() == 2 ? nd::Unsqueeze(nd::Unsqueeze(table, 1), 0) : table;
  if (positions) {
    RequireRank(positions, 2, "position_ids");
    return nd::Take(nd::Squeeze(rows, 0), positions, 0);
  }
  RequireAtLeast(rows.dim(1), q.dim(1), table, " has fewer positions than q ", q);
  return nd::Slice(rows, 1, 0, q.dim(1));
}

// Each pair of features (a, b) as (-b, a).
Var QuarterTurn(const Var& x, bool neighbours) {
  RequireEqual(Mod(x.dim(3), 2), 0, x, " must have an even number of features");
  const int axis = neighbours ? 4 : 3;
  Shape shape = {x.dim(0), x.dim(1), x.dim(2), FloorDiv(x.dim(3), 2)};
  shape.insert(shape.begin() + axis, 2);
  const Var signs = nd::Iota(2, x.dtype(), axis, 5) * 2 - 1;
  return nd::Reshape(nd::Flip(nd::Reshape(x, shape), axis) * signs, x.shape());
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

std::tuple<Var, Var, Var> FusedRotaryPositionEmbedding(const Var& q, const Var& k, const Var& v,
                                                       const Var& sin, const Var& cos,
                                                       const Var& position_ids,
                                                       bool use_neox_rotary_style, bool time_major,
                                                       double rotary_emb_base) {
  const auto in_order = [&](const Var& x) {
    RequireRank(x, 4, "each of q, k and v");
    return time_major ? nd::SwapAxes(x, 0, 1) : x;
  };
  const Var first = nd::Widen(in_order(q));
  PIR_REQUIRE((sin && cos) || (use_neox_rotary_style && !position_ids),
              "position_ids, and turning by halves, need both sin and cos");
  const auto rows = [&](const Var& given, ScalarOp fn) {
    if (sin && cos) return RotaryRows(nd::Cast(given, first.dtype()), position_ids, first);
    const Var angles = RotaryAngles(first.dim(1), first.dim(3), rotary_emb_base, first.dtype());
    return nd::Unsqueeze(nd::Map(fn, {angles}), 1);
  };
  const Var sines = rows(sin, ScalarOp::kSin);
  const Var cosines = rows(cos, ScalarOp::kCos);
  const auto turned = [&](const Var& x) {
    if (!x) return Var();
    const Var y = nd::Widen(in_order(x));
    return nd::Cast(in_order(y * cosines + QuarterTurn(y, use_neox_rotary_style) * sines),
                    x.dtype());
  };
  return {turned(q), turned(k), turned(v)};
}

Var FusedGemmEpilogue(const Var& x, const Var& y, const Var& bias, bool trans_x, bool trans_y,
                      const std::string& activation) {
  const Var out = Matmul(x, y, trans_x, trans_y) + bias;
  if (activation == "relu") return Relu(out);
  if (activation == "gelu") return Gelu(out, /*approximate=*/true);
  PIR_REQUIRE(activation == "none", "unknown activation '", activation, "'");
  return out;
}

}  // namespace pir::pd
