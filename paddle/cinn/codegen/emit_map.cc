// Elementwise stages and reductions.
#include <algorithm>

#include "paddle/cinn/codegen/emit.h"
#include "paddle/cinn/codegen/scalar_math.h"
#include "paddle/cinn/stages/axes.h"

namespace pir::cinn {
namespace {

// A long fold keeps this many sums going, to hide the latency of adding.
constexpr int kChains = 4;

// Calls `body` for the vectors that cover [begin, end) of an axis. `begin` is a multiple of the
// vector's width, and so is `end` unless it is the axis's `extent`.
void ForEachVector(const Kernel& kernel, Position at, const Val& begin, const Val& end,
                   const Dim& extent, Vals& state, FunctionRef<void(const Position&)> body) {
  const int width = kernel.target().lanes;
  const auto visit = [&](const Index& index, const Lanes& lanes) {
    at.lanes = lanes;
    body(at.With(at.vector_axis, index));
  };
  const Val whole = end & -width;
  For(begin, whole, width, state, [&](const Val& i) { visit({i}, {width}); });
  if (extent.is_constant()) {
    if (extent.value() % width == 0) return;
    For(whole, end, width, state,
        [&](const Val& i) { visit({i}, LanesFor(extent.value() % width)); });
  } else if (kernel.target().has_masks) {
    For(whole, end, width, state, [&](const Val& i) { visit({i}, LanesBelow(end - i, width)); });
  } else {
    For(whole, end, 1, state, [&](const Val& i) { visit({i}, {}); });
  }
}

class Reducer {
 public:
  Reducer(const Kernel& kernel, const Reduction& reduction)
      : kernel_(kernel),
        reduction_(reduction),
        dtype_(kernel.stage().nodes[reduction.operand].dtype) {}

  Val Fold(const Position& at) const {
    const bool across = kernel_.stage().folds_lanes;
    const int lanes = across ? kernel_.target().lanes : at.lanes.count;
    const Dim& last = kernel_.stage().folded.back();
    const bool is_long = !last.is_constant() || last.value() >= 2 * kChains * (across ? lanes : 1);
    Vals sums(is_long ? kChains : 1, Neutral(lanes));
    FoldFrom(kernel_.column_axis() + 1, at, sums);
    Val total = sums[0];
    for (size_t i = 1; i < sums.size(); ++i) total = Combine(total, sums[i]);
    return across ? FoldLanes(total, [&](const Val& a, const Val& b) { return Combine(a, b); })
                  : total;
  }

 private:
  Val Neutral(int lanes) const {
    return Constant(NeutralElement(reduction_.fn, dtype_), dtype_, lanes);
  }
  Val Combine(const Val& a, const Val& b) const {
    return EmitScalarOp(reduction_.fn, {a, b}, kernel_.target());
  }

  // Lanes along the folded axis that are not in use must add nothing.
  void Add(Val& sum, const Position& at) const {
    Val x = kernel_.Evaluate(reduction_.operand, at);
    if (kernel_.stage().folds_lanes && (at.lanes.mask || at.lanes.count < sum.lanes())) {
      x = Splat(x, std::max(at.lanes.count, 2));
      if (at.lanes.mask) x = Select(at.lanes.mask, x, Neutral(1));
      std::vector<int> widened(sum.lanes());
      for (int i = 0; i < sum.lanes(); ++i) widened[i] = i < at.lanes.count ? i : x.lanes();
      x = Shuffle(x, Neutral(x.lanes()), widened);
    }
    sum = Combine(sum, x);
  }

  void FoldFrom(int axis, Position at, Vals& sums) const {
    const Dim& extent = kernel_.stage().folded[axis - kernel_.column_axis() - 1];
    const Val end = kernel_.Size(extent);
    if (axis + 1 < std::ssize(at.indices)) {
      For(0, end, 1, sums, [&](const Val& i) { FoldFrom(axis + 1, at.With(axis, {i}), sums); });
      return;
    }
    const bool across = kernel_.stage().folds_lanes;
    if (across) at = {at.indices, axis, {kernel_.target().lanes}};
    const int64_t step = across ? at.lanes.count : 1;
    const Val unrolled = sums.size() > 1 ? end & -(kChains * step) : Val(0);
    For(0, unrolled, kChains * step, sums, [&](const Val& i) {
      for (int chain = 0; chain < kChains; ++chain)
        Add(sums[chain], at.With(axis, {i, chain * step}));
    });
    if (across) {
      ForEachVector(kernel_, at, unrolled, end, extent, sums,
                    [&](const Position& here) { Add(sums[0], here); });
    } else {
      For(unrolled, end, 1, sums, [&](const Val& i) { Add(sums[0], at.With(axis, {i})); });
    }
  }

  const Kernel& kernel_;
  const Reduction& reduction_;
  DataType dtype_;
};

// Calls `body` for each vector of this call's columns.
void ForEachColumnVector(const Kernel& kernel, const Position& at,
                         FunctionRef<void(const Position&)> body) {
  const Stage& stage = kernel.stage();
  const Val end = Min(kernel.end_panel() * stage.tile.columns, kernel.Size(stage.columns()));
  Vals none;
  ForEachVector(kernel, at, kernel.first_panel() * stage.tile.columns, end, stage.columns(), none,
                body);
}

void EmitMap(const Kernel& kernel, FunctionRef<Val(const Position&)> anchor) {
  kernel.ForEachRow([&](const Row& row) {
    kernel.Hoist(row.position, kernel.point_axis());
    For(row.begin, row.end, 1, [&](const Val& point) {
      const Position at = row.position.With(kernel.point_axis(), {point});
      kernel.Hoist(at, kernel.column_axis());
      ForEachColumnVector(kernel, at,
                          [&](const Position& here) { kernel.Finish(here, anchor(here)); });
    });
  });
}

// Interleaving the halves of a square matrix, once for each bit of its size, transposes it.
Vals Transposed(Vals rows) {
  const int size = static_cast<int>(rows.size());
  std::vector<int> low(size);
  std::vector<int> high(size);
  for (int i = 0; i < size; ++i) high[i] = (low[i] = i / 2 + i % 2 * size) + size / 2;
  for (int round = 1; round < size; round *= 2) {
    Vals next;
    for (int i = 0; i < size / 2; ++i) {
      for (const auto& half : {low, high})
        next.push_back(Shuffle(rows[i], rows[i + size / 2], half));
    }
    rows = next;
  }
  return rows;
}

// Loads `points` points from `at` of a crosswise node, and leaves a vector for each in memory.
Ptr StageCrosswise(const Kernel& kernel, const Node& node, const Position& at, const Val& points) {
  const int width = kernel.target().lanes;
  const Index& column = at.indices[kernel.column_axis()];
  const Lanes lanes = LanesBelow(points, width);
  const bool is_whole = at.lanes.count == width && !at.lanes.mask;
  Vals rows;
  for (int j = 0; j < width; ++j) {
    const Index next = {column.base, column.plus + j};
    const Index index =
        is_whole ? next : Index{Min(next.value(), kernel.Size(kernel.stage().columns()) - 1)};
    rows.push_back(
        kernel.Address(node.view, at.With(kernel.column_axis(), index), node.dtype).Load(lanes));
  }
  const Ptr staged = Local(node.dtype, int64_t{width} * width);
  for (int i = 0; const Val& vector : Transposed(rows))
    (staged + width * i++).Store(vector, {width});
  return staged;
}

void EmitTransposingMap(const Kernel& kernel) {
  const Stage& stage = kernel.stage();
  const int width = kernel.target().lanes;
  kernel.ForEachRow([&](const Row& row) {
    For(row.begin, row.end, width, [&](const Val& first) {
      const Val points = Min(row.end - first, width);
      ForEachColumnVector(
          kernel, row.position.With(kernel.point_axis(), {first}), [&](const Position& corner) {
            std::vector<std::pair<int, Ptr>> staged;
            for (int node = 0; node < std::ssize(stage.nodes); ++node) {
              if (!IsCrosswise(stage, stage.nodes[node], kernel.point_axis(), kernel.target()))
                continue;
              staged.emplace_back(node, StageCrosswise(kernel, stage.nodes[node], corner, points));
            }
            For(0, points, 1, [&](const Val& i) {
              const Position at = corner.With(kernel.point_axis(), {first + i});
              for (const auto& [node, vectors] : staged)
                kernel.Provide(node, at, (vectors + i * width).Load({at.lanes.count}));
              kernel.Finish(at);
            });
          });
    });
  });
}

}  // namespace

void Emit(const Kernel& kernel, std::monostate /*none*/) {
  if (kernel.stage().tile.points > 1) return EmitTransposingMap(kernel);
  EmitMap(kernel, [](const Position& /*at*/) { return Val(); });
}

void Emit(const Kernel& kernel, const Reduction& reduction) {
  EmitMap(kernel, [&](const Position& at) { return Reducer(kernel, reduction).Fold(at); });
}

}  // namespace pir::cinn
