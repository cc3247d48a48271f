#pragma once

#include "paddle/ir/program.h"

namespace pir {

// Uses the linearity of convolutions and products to do fewer multiplies:
//  - two layers in a row become one, if that is smaller;
//  - convolutions of one input that are added become one;
//  - a pointwise layer runs after a sum over pixels.
// Runs after FoldAffine, which clears the way between layers. Rounding may change.
void MergeLayers(Program& program);

}  // namespace pir
