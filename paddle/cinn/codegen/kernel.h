// What all kinds of stage share: parameters, the walk over points, addresses, and the scalar
// expression.
#pragma once

#include <vector>

#include "paddle/cinn/codegen/code.h"
#include "paddle/cinn/codegen/map_emitter.h"
#include "paddle/cinn/stages/stage.h"

namespace pir::cinn {

// `base + plus`, kept apart so that the constant ends up in the instruction.
struct Index {
  Val base = 0;
  int64_t plus = 0;

  Val value() const { return base + plus; }
};

// Where in the domain, and in the folded axes, a vector lies.
struct Position {
  std::vector<Index> indices;
  int vector_axis;
  Lanes lanes;

  Position With(int axis, Index index) const;
};

// Points that differ only along the last axis before the columns.
struct Row {
  Position position;
  Val begin;
  Val end;
};

// The narrowest vector that holds `count` lanes, with the rest masked.
Lanes LanesFor(int64_t count);
// The lanes below `count`, which may be any number.
Lanes LanesBelow(const Val& count, int width);
// The first lanes of `x`.
Val Narrowed(const Val& x, int lanes);
// Combines all the lanes into a scalar.
Val FoldLanes(Val x, FunctionRef<Val(const Val&, const Val&)> combine);

class Kernel {
 public:
  Kernel(const Stage& stage, const Target& target, const Function& function);

  const Stage& stage() const { return stage_; }
  const Target& target() const { return target_; }
  int point_axis() const { return column_axis() - 1; }
  int column_axis() const { return static_cast<int>(stage_.domain.size()) - 1; }
  Val Size(const Dim& dim) const;

  Val points() const { return function_.Parameter(3) - function_.Parameter(2); }  // Of this call.
  // The panels of this call; known now if the stage has only one.
  Val first_panel() const { return first_panel_; }
  Val end_panel() const { return end_panel_; }
  // The first column of a panel of one group. The last panel ends at the group's last column.
  Val PanelStart(const Val& panel, const Dim& columns) const;

  void ForEachRow(FunctionRef<void(const Row&)> body) const;
  // Covers a row with tiles, and calls `body(first point, points)` for each. The last may overlap
  // the one before, unless at most `singles` points are left; those go one by one.
  void ForEachTile(const Row& row, int64_t singles, FunctionRef<void(const Val&, int)> body) const;

  // The view's first element, and its element at a position.
  Ptr Base(int view, DataType dtype = DataType::kFloat32) const;
  Ptr Address(int view, const Position& at, DataType dtype = DataType::kFloat32) const;
  // The start of row `y` of the image under a windowed view.
  Ptr ImageRow(int view, const Position& at, const Val& y,
               DataType dtype = DataType::kFloat32) const;

  // The value of a node. `anchor` is that of the anchor node, if it needs it.
  Val Evaluate(int node, const Position& at, const Val& anchor = {}) const;
  // Makes `value` the value of a node at a position, for the rest of the scope.
  void Provide(int node, const Position& at, const Val& value) const;
  // Evaluates now, ahead of a loop, whatever does not depend on the anchor or vary along the axes
  // from `first_axis` on.
  void Hoist(const Position& at, int first_axis) const;
  // Whether the node is computed only inside the loops of a reduction.
  bool IsFolded(int node) const;
  // Evaluates the whole expression, and stores it.
  void Finish(const Position& at, const Val& anchor = {}) const;
  // The same for a tile. `sums[i * columns.size() + j]` is at point i from `at` and at columns[j].
  void FinishTile(const Position& at, const Vals& sums,
                  const std::vector<std::pair<int64_t, Lanes>>& columns) const;

  // Makes the call fail if `condition` holds in any lane that is in use.
  void FailIf(const Val& condition, const Lanes& lanes) const;
  void Return() const;

 private:
  // The part of a view's offset that does not come from constants, and the part that does.
  std::pair<Val, Val> Offset(int view, const Position& at) const;
  std::vector<intptr_t> MemoKey(int node, const Position& at) const;
  // The offsets of the lanes from the first.
  Val LaneOffsets(int view, const Position& at) const;
  Val Load(int view, DataType dtype, const Position& at, const Val& shift) const;
  void Store(const Val& x, const Position& at) const;
  Val Compute(const Node& node, const Position& at, const Val& anchor) const;
  Val ComputeGather(const Node& node, const Position& at, const Val& anchor) const;

  const Stage& stage_;
  const Target& target_;
  const Function& function_;
  Ptr buffers_;
  Ptr arguments_;
  Ptr status_;
  Val first_panel_;
  Val end_panel_;
  // For each node, a bit for each axis that it varies along. The anchor sets them all.
  std::vector<uint64_t> varies_;
  MapEmitter maps_;
};

}  // namespace pir::cinn
