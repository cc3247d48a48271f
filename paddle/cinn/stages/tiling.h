#pragma once

#include "paddle/cinn/stages/stage.h"
#include "paddle/cinn/target.h"

namespace pir::cinn {

// The register tile with the fewest estimated cycles. The stage's point axes have been joined.
Tile ChooseTile(const Stage& stage, const Target& target);

// For a product or a stencil: the panels that cover one group's columns. If there are several,
// the last ends at the last column and so may overlap the one before.
Dim PanelsPerGroup(const Stage& stage);

// Rearranges constant weights, given as `rows` of all the columns, in the order in which the
// stage reads them: [panel][row][vector][lane].
Tensor PackWeights(const Stage& stage, const Target& target, const float* weights, int64_t rows,
                   int64_t row_stride);

}  // namespace pir::cinn
