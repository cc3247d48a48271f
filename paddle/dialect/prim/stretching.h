// A dynamic extent may turn out to be 1, and then it broadcasts: a mask shared by a batch, say.
// Only prim.broadcast allows for that. Every other primitive takes two extents to be equal.
#pragma once

#include "paddle/dialect/op/var.h"

namespace pir::prim {

// Whether only the run can tell if broadcasting `from` to `to` repeats an element.
inline bool MayStretch(const Dim& from, const Dim& to) {
  return from != to && !from.is_constant() && from.bounds().Contains(1);
}

// Broadcasts those of the operands' first `axes` axes that have an input's extent, where another
// operand has a different one. Each operand has rank 0, or the rank of the others.
void StretchInputExtents(Vars& xs, int axes);

}  // namespace pir::prim
