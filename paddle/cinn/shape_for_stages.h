#pragma once

#include "paddle/ir/program.h"

namespace pir::cinn {

// Rewrites the primitives whose plain form would make a poor stage:
//  - a reduction over rows and columns goes row by row first, so that it rides in the chain that
//    makes the image, and gives the same sums on any number of threads;
//  - a very deep product becomes a sum of shallower ones, whose operands fit in L2;
//  - a depthwise convolution with several filters for each channel repeats the channels first.
void ShapeForStages(Program& program);

}  // namespace pir::cinn
