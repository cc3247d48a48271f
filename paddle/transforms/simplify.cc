#include "paddle/transforms/simplify.h"

#include <algorithm>
#include <functional>

#include "paddle/dialect/op/types.h"
#include "paddle/dialect/prim/prim.h"
#include "paddle/dialect/prim/prim_ops.h"
#include "paddle/dialect/prim/stretching.h"
#include "paddle/ir/drr_pattern.h"
#include "paddle/transforms/ir_tracer.h"
#include "paddle/transforms/layer.h"

namespace pir {
namespace {

// Without a limit, flattening a chain of concatenations would take quadratic time.
constexpr size_t kMaxFlattenedParts = 64;

// reshape(reshape(x)) => reshape(x)
bool MergeReshapes(prim::ReshapeOp outer, PatternRewriter& rewriter) {
  const auto inner = outer.x().defining_op<prim::ReshapeOp>();
  if (!inner) return rewriter.Decline("input is not a reshape");
  return ReplaceWith(outer, rewriter, [&] { return nd::Reshape(VarOf(inner.x()), outer.shape()); });
}

// transpose(x) => reshape(x), if only axes of extent 1 move.
bool DemoteTranspose(prim::TransposeOp transpose, PatternRewriter& rewriter) {
  const Var x = VarOf(transpose.x());
  Ints moved = transpose.perm();
  std::erase_if(moved, [&](int64_t axis) { return x.dim(axis) == 1; });
  if (!std::ranges::is_sorted(moved)) return rewriter.Decline("elements move");
  return ReplaceWith(transpose, rewriter, [&] { return nd::Reshape(x, ShapeOf(transpose.out())); });
}

// concat(a, concat(b, c)) => concat(a, b, c), and empty parts are dropped.
bool FlattenConcat(prim::ConcatOp concat, PatternRewriter& rewriter) {
  std::vector<Value> parts;
  for (const Value part : concat.xs()) {
    const auto inner = part.defining_op<prim::ConcatOp>();
    if (inner && inner.axis() == concat.axis() && part.HasOneUse() &&
        inner->num_operands() <= kMaxFlattenedParts) {
      std::ranges::copy(inner.xs(), std::back_inserter(parts));
    } else if (ShapeOf(part)[concat.axis()] != 0) {
      parts.push_back(part);
    }
  }
  if (parts == concat.xs() || parts.empty()) return rewriter.Decline("already flat");
  return ReplaceWith(concat, rewriter, [&] {
    Vars xs;
    std::ranges::transform(parts, std::back_inserter(xs), VarOf);
    return nd::Concat(xs, concat.axis());
  });
}

// slice(concat(a, b)) => slice(b), if the slice lies within b.
bool SliceOnePart(prim::SliceOp slice, PatternRewriter& rewriter) {
  const auto concat = slice.x().defining_op<prim::ConcatOp>();
  if (!concat) return rewriter.Decline("input is not a concat");
  const int64_t axis = concat.axis();
  if (slice.steps()[axis] != 1) return rewriter.Decline("the slice is strided");
  Shape starts = slice.starts();
  for (const Value part : concat.xs()) {
    const Var x = VarOf(part);
    const Dim room = x.dim(axis) - starts[axis] - slice.sizes()[axis];
    if (starts[axis].bounds().min >= 0 && room.bounds().min >= 0) {
      const bool whole = x.shape() == slice.sizes() && slice.steps() == Ints(x.rank(), 1);
      return ReplaceWith(slice, rewriter, [&] {
        return whole ? x : prim::Slice(x, starts, slice.sizes(), slice.steps());
      });
    }
    starts[axis] = starts[axis] - x.dim(axis);
  }
  return rewriter.Decline("the slice spans several parts");
}

// f(x, broadcast(y)) => broadcast(f(x, y)), which computes no more and often less.
bool BroadcastLast(prim::MapOp map, PatternRewriter& rewriter) {
  const auto is_broadcast = [](Value x) {
    const auto broadcast = x.defining_op<prim::BroadcastOp>();
    return broadcast && std::ranges::equal(ShapeOf(broadcast.x()), broadcast.shape(),
                                           std::not_fn(prim::MayStretch));
  };
  if (std::ranges::none_of(map.xs(), is_broadcast)) return rewriter.Decline("nothing is broadcast");
  return ReplaceWith(map, rewriter, [&] {
    Vars xs;
    for (const Value x : map.xs())
      xs.push_back(VarOf(is_broadcast(x) ? x.defining_op()->operand_source(0) : x));
    return nd::BroadcastTo(prim::Map(xs, map.fn()), ShapeOf(map.out()));
  });
}

// broadcast(broadcast(x)) => broadcast(x)
class MergeBroadcasts : public drr::DrrPatternBase {
  std::string name() const override { return "MergeBroadcasts"; }
  void operator()(drr::DrrPatternContext* context) const override {
    const drr::SourcePattern src = context->SourcePattern();
    const drr::AttrSpecs shape = {{"shape", src.Attr("shape")}};
    src.Tensor("wide") = src.Op("prim.broadcast")(src.Tensor("x"));
    src.Tensor("out") = src.Op("prim.broadcast", shape)(src.Tensor("wide"));

    const drr::ResultPattern res = src.ResultPattern();
    res.Tensor("out") = res.Op("prim.broadcast", shape)(res.Tensor("x"));
  }
};

// x + 0, x - 0, x * 1, x / 1 => x
bool DropNeutral(prim::MapOp map, PatternRewriter& rewriter) {
  const ScalarOp fn = map.fn();
  const bool commutes = fn == ScalarOp::kAdd || fn == ScalarOp::kMul;
  if (!commutes && fn != ScalarOp::kSub && fn != ScalarOp::kDiv) return false;
  const double neutral = fn == ScalarOp::kAdd || fn == ScalarOp::kSub ? 0 : 1;
  for (size_t kept = 0; kept < (commutes ? 2 : 1); ++kept) {
    const Value x = map.operand_source(kept);
    if (ScalarOf(map.operand_source(1 - kept)) == neutral && x.type() == map.out().type()) {
      return rewriter.ReplaceOp(map, x);
    }
  }
  return rewriter.Decline("no operand is neutral");
}

// pow(x, 2) => x * x, and likewise for 1, 3, 4, -1 and -2.
bool ExpandPower(prim::MapOp map, PatternRewriter& rewriter) {
  if (map.fn() != ScalarOp::kPow) return false;
  const Var x = VarOf(map.operand_source(0));
  const double exponent = ScalarOf(map.operand_source(1)).value_or(0);
  if (!Contains(DataTypeSet::kWideFloat, x.dtype()) || x.shape() != ShapeOf(map.out()) ||
      std::ranges::count(Floats{-2, -1, 1, 2, 3, 4}, exponent) == 0) {
    return rewriter.Decline("the exponent is not a small whole constant");
  }
  return ReplaceWith(map, rewriter, [&] {
    Var power = x;
    for (int i = 1; i < std::abs(exponent); ++i) power = power * x;
    return exponent < 0 ? 1 / power : power;
  });
}

}  // namespace

void Simplify(Program& program) {
  RewritePatternSet patterns(program.ir_context());
  patterns.Add(MergeReshapes).Add(DemoteTranspose).Add(FlattenConcat).Add(SliceOnePart);
  patterns.Add(BroadcastLast).Add(DropNeutral).Add(ExpandPower);
  patterns.Add(drr::Create<MergeBroadcasts>(program.ir_context()));
  Rewrite(program, patterns);
}

}  // namespace pir
