// Checks that the ops on boxes share.
#pragma once

#include "paddle/dialect/op/tracer.h"

namespace pir::nd {

inline void RequireBoxes(const Var& boxes, int rank, std::string_view name) {
  RequireRank(boxes, rank, name);
  RequireEqual(boxes.dim(-1), 4, name, " must end in 4 coordinates, but is ", boxes);
}

// The size of a batch whose boxes are in one list, given how many each image has. Without the
// counts, all belong to one image.
inline Dim ImageCount(const Var& counts) {
  if (!counts) return 1;
  PIR_REQUIRE(IsInteger(counts.dtype()), "counts of boxes must be integers, not ", counts);
  return counts.numel();
}

}  // namespace pir::nd
