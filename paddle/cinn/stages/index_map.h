#pragma once

#include <optional>
#include <vector>

#include "paddle/ir/operation.h"
#include "paddle/runtime/tiles/stage_program.h"

namespace pir::cinn {

// Which element of a tensor a stage needs at each index of its domain. Maps start as the identity
// on what the stage stores, and are pulled back through the ops that it absorbs. They stay affine,
// so generated code never divides to find an address, except to undo an upsampling.
struct IndexMap {
  // A stage axis adds `index / divisor * coefficient` along the tensor's `axis`, if it has one.
  struct Term {
    int axis = -1;
    Dim coefficient;
    int64_t divisor = 1;

    bool operator==(const Term&) const = default;
  };

  static IndexMap Identity(const Shape& shape);

  // The map for an operand of `shape` that is broadcast to this tensor.
  IndexMap Broadcast(const Shape& shape) const;
  // The map for the operand of a reshape, transpose, slice, broadcast or repeat whose result is
  // this tensor. A repeat may have none.
  std::optional<IndexMap> Through(const Operation& view) const;
  // The same elements, of a tensor of this shape taken as one axis.
  IndexMap Flattened(const Shape& shape) const;
  // The elements, for a tensor that lies in memory as `place` says.
  View Over(const View& place) const;

  bool operator==(const IndexMap&) const = default;

  std::vector<Term> terms;  // One for each axis of the stage.
  Shape offsets;            // One for each axis of the tensor.
  // The tensor is indexed as if it had one axis, so it has to be in memory, and contiguous.
  bool flat = false;
  // The stage's axes are the tensor's, in some order.
  bool one_to_one = true;
  // Some elements are needed many times.
  bool expands = false;
};

bool IsView(const Operation& op);

}  // namespace pir::cinn
