#include "paddle/cinn/stages/index_map.h"

#include <algorithm>

#include "paddle/dialect/prim/prim_ops.h"
#include "paddle/dialect/prim/reshape_groups.h"
#include "paddle/dialect/prim/stretching.h"
#include "paddle/transforms/ir_tracer.h"

namespace pir::cinn {
namespace {

// Axis a of the tensor becomes `scales[a]` steps along axis `axes[a]`, or along none if that is -1.
IndexMap Substituted(IndexMap map, const std::vector<int>& axes, const Shape& scales, size_t rank) {
  for (IndexMap::Term& term : map.terms) {
    if (term.axis < 0) continue;
    term.coefficient *= scales[term.axis];
    term.axis = axes[term.axis];
    if (term.axis < 0) term = {};
  }
  Shape offsets(rank, 0);
  for (size_t a = 0; a < axes.size(); ++a) {
    if (axes[a] >= 0) offsets[axes[a]] += map.offsets[a] * scales[a];
  }
  map.offsets = std::move(offsets);
  return map;
}

IndexMap ThroughReshape(const IndexMap& map, const Shape& from, const Shape& to) {
  std::vector<int> axes(to.size(), -1);
  Shape scales(to.size(), 1);
  bool one_to_one = map.one_to_one;
  for (const prim::ReshapeGroup& group : prim::ReshapeGroups(from, to)) {
    if (group.from.size() > 1) return map.Flattened(to);
    one_to_one = one_to_one && group.from.size() == 1 && group.to.size() == 1;
    Dim scale = 1;
    for (auto axis = group.to.rbegin(); axis != group.to.rend(); ++axis) {
      axes[*axis] = group.from.empty() ? -1 : group.from[0];
      scales[*axis] = std::exchange(scale, scale * to[*axis]);
    }
  }
  IndexMap result = Substituted(map, axes, scales, from.size());
  result.one_to_one = one_to_one;
  return result;
}

IndexMap ThroughSlice(IndexMap map, prim::SliceOp slice) {
  const Ints steps = slice.steps();
  const Shape starts = slice.starts();
  for (IndexMap::Term& term : map.terms) {
    if (term.axis >= 0) term.coefficient *= steps[term.axis];
  }
  for (size_t a = 0; a < steps.size(); ++a) map.offsets[a] = starts[a] + map.offsets[a] * steps[a];
  map.one_to_one = false;
  return map;
}

// An axis that turns out to have extent 1 is stepped along by 0.
IndexMap ThroughBroadcast(const IndexMap& map, const Shape& from, const Shape& to) {
  IndexMap result = map.Broadcast(from);
  for (int axis = 0; axis < std::ssize(from); ++axis) {
    if (!prim::MayStretch(from[axis], to[axis])) continue;
    const Dim step = Min(Max(from[axis] - 1, 0), 1);
    for (IndexMap::Term& term : result.terms) {
      if (term.axis == axis) term.coefficient *= step;
    }
    result.offsets[axis] *= step;
    result.one_to_one = false;
  }
  return result;
}

std::optional<IndexMap> ThroughRepeat(IndexMap map, const Ints& factors) {
  for (int axis = 0; axis < std::ssize(factors); ++axis) {
    if (factors[axis] == 1) continue;
    const auto term = std::ranges::find(map.terms, axis, &IndexMap::Term::axis);
    if (std::ranges::count(map.terms, axis, &IndexMap::Term::axis) != 1 || term->coefficient != 1 ||
        map.offsets[axis] != 0) {
      return std::nullopt;
    }
    term->divisor = (Dim(term->divisor) * factors[axis]).value();
  }
  map.one_to_one = false;
  map.expands = true;
  return map;
}

}  // namespace

IndexMap IndexMap::Identity(const Shape& shape) {
  IndexMap map{.offsets = Shape(shape.size(), 0)};
  for (int axis = 0; axis < std::ssize(shape); ++axis) {
    map.terms.push_back(shape[axis] == 1 ? Term() : Term{axis, 1});
  }
  return map;
}

IndexMap IndexMap::Broadcast(const Shape& shape) const {
  IndexMap map = *this;
  const auto is_kept = [&](size_t axis) { return axis < shape.size() && shape[axis] != 1; };
  for (Term& term : map.terms) {
    if (term.axis < 0 || is_kept(term.axis)) continue;
    term = {};
    map.one_to_one = false;
    map.expands = true;
  }
  map.offsets.resize(shape.size());
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (!is_kept(axis)) map.offsets[axis] = 0;
  }
  return map;
}

std::optional<IndexMap> IndexMap::Through(const Operation& view) const {
  const Shape from = ShapeOf(view.operand_source(0));
  if (auto broadcast = view.dyn_cast<prim::BroadcastOp>())
    return ThroughBroadcast(*this, from, broadcast.shape());
  if (auto reshape = view.dyn_cast<prim::ReshapeOp>())
    return ThroughReshape(*this, from, reshape.shape());
  if (auto slice = view.dyn_cast<prim::SliceOp>()) return ThroughSlice(*this, slice);
  if (auto repeat = view.dyn_cast<prim::RepeatOp>()) return ThroughRepeat(*this, repeat.factors());
  const Ints perm = view.dyn_cast<prim::TransposeOp>().perm();
  return Substituted(*this, {perm.begin(), perm.end()}, Shape(perm.size(), 1), perm.size());
}

IndexMap IndexMap::Flattened(const Shape& shape) const {
  IndexMap map = Substituted(*this, std::vector<int>(shape.size(), 0), RowMajorStrides(shape), 1);
  map.flat = true;
  map.one_to_one = false;
  return map;
}

View IndexMap::Over(const View& place) const {
  const Shape strides = flat ? Shape{1} : place.strides;
  View view{place.buffer, place.offset};
  for (size_t axis = 0; axis < offsets.size(); ++axis) view.offset += offsets[axis] * strides[axis];
  for (const Term& term : terms) {
    view.strides.push_back(term.axis < 0 ? 0 : term.coefficient * strides[term.axis]);
    view.divisors.push_back(term.divisor);
  }
  return view;
}

bool IsView(const Operation& op) {
  return op.isa<prim::ReshapeOp>() || op.isa<prim::TransposeOp>() || op.isa<prim::SliceOp>() ||
         op.isa<prim::BroadcastOp>() || op.isa<prim::RepeatOp>();
}

}  // namespace pir::cinn
