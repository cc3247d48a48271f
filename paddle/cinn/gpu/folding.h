// A GPU's generated kernels know two kinds of stage: maps and reductions. This makes the rest into
// those.
//
// Padding adds one thing to the scalar expression. A kLoad may have an operand, a bool, and then it
// reads only where that is true, and is zero elsewhere.
#pragma once

#include <vector>

#include "paddle/cinn/stages/stage.h"
#include "paddle/gpu/launch_program.h"

namespace pir::cinn {

// All of these take a stage as BuildStages leaves it.

// The extents of the operand that an anchor's view is over.
Shape InputShape(const Stage& stage);
Shape WeightsShape(const Stage& stage);

// What the stage addresses.
std::vector<gpu::Access> AccessesOf(const Stage& stage);

// A product or a stencil as a reduction over its window and its depth. Others stay as they are.
Stage AsReduction(Stage stage);

// The expression of a product's stage alone, on sums that lie at `sums`.
Stage EpilogueOf(Stage stage, const View& sums);

// Copies floats of `shape` to `to`, with zeros before and after them along each axis.
Stage PaddedCopy(View from, const Shape& shape, const Shape& before, const Shape& after,
                 const View& to);

// With no step along an axis of extent 1, as in all the views of stages.
View DenseView(int buffer, const Shape& shape);

}  // namespace pir::cinn
