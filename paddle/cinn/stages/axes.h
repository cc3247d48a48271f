// Rearranging the axes of a stage, which never changes what it computes.
#pragma once

#include "paddle/cinn/stages/stage.h"
#include "paddle/cinn/target.h"

namespace pir::cinn {

// The widest stride that vectors are loaded and stored at by shuffling, rather than lane by lane.
inline constexpr int64_t kMaxShuffledStride = 4;

// Whether the node loads vectors that lie along `axis` in memory, far apart along the columns.
// Square tiles of those are transposed in registers.
bool IsCrosswise(const Stage& stage, const Node& node, int axis, const Target& target);

// Brings the domain to the form [batch, rows, ..., columns], with columns that fill vectors if any
// axis can.
void ChooseAxes(Stage& stage, const Target& target);

// Joins the axes before the columns wherever every view allows. The points keep their order, and
// the last of those axes, along which the register tiles lie, becomes as long as it can be.
void JoinPointAxes(Stage& stage);

// Leaves as few axes as the views allow, of both kinds. The elements keep their order.
void JoinAllAxes(Stage& stage);

}  // namespace pir::cinn
