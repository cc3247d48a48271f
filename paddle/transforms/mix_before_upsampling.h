#pragma once

#include "paddle/ir/program.h"

namespace pir {

// Convolves a map while it is still small, rather than after it has been upsampled.
//
//   pointwise(upsample(x))     =>  upsample(pointwise(x))        for any interpolation or
//   interleaving conv3x3(repeat(x, 2, 2))   =>  interleave(conv2x2(x))        with a filter for
//   each phase conv(concat(upsampled, y)) =>  conv(upsampled) + conv(y)     so that the above apply
//
// Runs after FoldAffine, as a sum of layers takes in no scale. Rounding may change.
void MixBeforeUpsampling(Program& program);

}  // namespace pir
