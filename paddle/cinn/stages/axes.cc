#include "paddle/cinn/stages/axes.h"

#include <algorithm>

#include "paddle/transforms/size_hints.h"

namespace pir::cinn {
namespace {

bool IsCheap(const View& view, int axis) {
  const Dim& stride = view.strides[axis];
  return stride == 0 || (view.divisors[axis] == 1 && stride.is_constant() &&
                         Interval{1, kMaxShuffledStride}.Contains(stride.value()));
}

// Axes are numbered through the domain and on into the folded axes.
class Axes {
 public:
  explicit Axes(Stage& stage) : stage_(stage) {}

  int rank() const { return static_cast<int>(stage_.domain.size()); }
  int total() const { return rank() + static_cast<int>(stage_.folded.size()); }
  Dim& extent(int axis) {
    return axis < rank() ? stage_.domain[axis] : stage_.folded[axis - rank()];
  }

  void InsertUnit(int axis) {
    stage_.domain.insert(stage_.domain.begin() + axis, 1);
    for (View& view : stage_.views) {
      view.strides.insert(view.strides.begin() + axis, 0);
      view.divisors.insert(view.divisors.begin() + axis, 1);
    }
  }

  void Erase(int axis) {
    Shape& extents = axis < rank() ? stage_.domain : stage_.folded;
    extents.erase(extents.begin() + (axis < rank() ? axis : axis - rank()));
    for (View& view : stage_.views) {
      view.strides.erase(view.strides.begin() + axis);
      view.divisors.erase(view.divisors.begin() + axis);
    }
  }

  // Makes one axis of `axis` and the next, if every view steps evenly through the two.
  bool Join(int axis) {
    const bool even = std::ranges::all_of(stage_.views, [&](const View& view) {
      const bool unused = view.strides[axis] == 0 && view.strides[axis + 1] == 0;
      return unused || (view.divisors[axis] == 1 && view.divisors[axis + 1] == 1 &&
                        view.strides[axis] == view.strides[axis + 1] * extent(axis + 1));
    });
    if (!even) return false;
    extent(axis + 1) *= extent(axis);
    Erase(axis);
    return true;
  }

  void Swap(int a, int b) {
    std::swap(extent(a), extent(b));
    for (View& view : stage_.views) {
      std::swap(view.strides[a], view.strides[b]);
      std::swap(view.divisors[a], view.divisors[b]);
    }
  }

  // Whether vectors along the axis need no gather.
  bool IsCheapToVectorize(int axis) const {
    return std::ranges::all_of(stage_.views, [&](const View& view) { return IsCheap(view, axis); });
  }

 private:
  Stage& stage_;
};

bool IsBelow(const Dim& extent, int64_t limit) {
  return extent.is_constant() && extent.value() < limit;
}

// Whether a reduction's vectors should run along what it folds.
bool ShouldFoldLanes(const Stage& stage, Axes& axes) {
  int columns = axes.rank() - 1;
  while (columns >= 0 && axes.extent(columns) == 1) --columns;
  if (columns < 0) return true;
  const bool is_short = IsBelow(stage.folded.back(), kMaxShuffledStride + 1);
  if (axes.IsCheapToVectorize(columns) && (is_short || !IsBelow(axes.extent(columns), 4)))
    return false;
  return std::ranges::any_of(stage.views,
                             [](const View& view) { return view.strides.back() == 1; });
}

void WidenColumns(Axes& axes, int lanes) {
  while (axes.rank() > 1) {
    const Dim columns = axes.extent(axes.rank() - 1);
    // The batch and the rows are what the scheduler divides, so they go last.
    const bool wanted = axes.rank() > 3 ? !columns.is_constant() || columns.value() % lanes != 0
                                        : IsBelow(columns, lanes);
    if (!wanted || !axes.Join(axes.rank() - 2)) break;
  }
  const int last = axes.rank() - 1;
  if (last > 0 && IsBelow(axes.extent(last), lanes / 2) && axes.IsCheapToVectorize(last - 1) &&
      TypicalValue(axes.extent(last - 1)) >= 4 * axes.extent(last).value()) {
    axes.Swap(last - 1, last);
  }
}

// Brings the axis along which a transposed operand lies next to the columns, where tiles can use
// it.
void MeetCrosswise(const Stage& stage, Axes& axes, const Target& target) {
  for (int axis = 1; axis < axes.rank() - 1; ++axis) {
    const auto is_crosswise = [&](const Node& node) {
      return IsCrosswise(stage, node, axis, target);
    };
    if (std::ranges::none_of(stage.nodes, is_crosswise)) continue;
    for (; axis < axes.rank() - 2; ++axis) axes.Swap(axis, axis + 1);
  }
}

}  // namespace

bool IsCrosswise(const Stage& stage, const Node& node, int axis, const Target& target) {
  if (!target.has_masks || stage.has_anchor() || node.kind != Node::Kind::kLoad ||
      SizeOf(node.dtype) != 4)
    return false;
  const View& view = stage.views[node.view];
  const int columns = static_cast<int>(stage.domain.size()) - 1;
  return view.strides[axis] == 1 && view.divisors[axis] == 1 && view.divisors[columns] == 1 &&
         !IsCheap(view, columns);
}

void ChooseAxes(Stage& stage, const Target& target) {
  if (stage.window || std::holds_alternative<Transform>(stage.anchor)) return;
  Axes axes(stage);
  for (int axis = axes.total() - 2; axis >= axes.rank(); --axis) axes.Join(axis);
  stage.folds_lanes = !stage.folded.empty() && ShouldFoldLanes(stage, axes);
  if (stage.folds_lanes) axes.InsertUnit(axes.rank());

  const bool keeps_columns = stage.folds_lanes || (stage.has_anchor() && stage.folded.empty());
  while (axes.rank() < 3) axes.InsertUnit(0);
  for (int axis = axes.rank() - (keeps_columns ? 2 : 1); axis > 0; --axis) {
    if (axes.extent(axis) == 1) axes.Erase(axis);
  }
  MeetCrosswise(stage, axes, target);
  if (!keeps_columns) WidenColumns(axes, target.lanes);
  while (axes.rank() < 3) axes.InsertUnit(axes.rank() - 1);
}

void JoinPointAxes(Stage& stage) {
  if (stage.window) return;
  Axes axes(stage);
  for (int axis = axes.rank() - 2; axis >= 0; --axis) {
    if (axes.extent(axis) == 1) {
      axes.Erase(axis);
    } else if (axis < axes.rank() - 2) {
      axes.Join(axis);
    }
  }
  // The points of a product's tile share their weights.
  const auto* product = std::get_if<Product>(&stage.anchor);
  if (axes.rank() == 1 ||
      (product != nullptr && stage.views[product->weights].strides[axes.rank() - 2] != 0)) {
    axes.InsertUnit(axes.rank() - 1);
  }
}

void JoinAllAxes(Stage& stage) {
  Axes axes(stage);
  for (int axis = axes.total() - 1; axis >= 0; --axis) {
    if (axes.extent(axis) == 1) {
      axes.Erase(axis);
    } else if (axis + 1 != axes.rank() && axis + 1 != axes.total()) {
      axes.Join(axis);
    }
  }
}

}  // namespace pir::cinn
