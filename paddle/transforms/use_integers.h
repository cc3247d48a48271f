#pragma once

#include "paddle/common/data_type.h"
#include "paddle/ir/program.h"

namespace pir {

// Makes the layers of a quantised model read integers.
//
//   layer(quantise(x) * step, w)  =>  layer(cast(q), levels) * steps,  q = cast(quantise(x))
//
// `q` is stored as `storage`, int8 or int16; int8 that is never negative becomes uint8. `levels`
// are whole numbers that fit int8, and `steps` has a number for each filter. Both are found from
// the weights themselves, so it does not matter which ops quantised them, or what has been folded
// into them since. A layer whose weights are not of that form is left alone.
//
// Runs before FoldAffine, which merges `steps` with the next layer's quantisation.
void UseIntegers(Program& program, DataType storage);

}  // namespace pir
