#pragma once

#include "paddle/ir/program.h"

namespace pir {

// Moves transposes down through the ops that do not care about the order of axes, until they meet
// and cancel.
//
//   transpose(relu(transpose(conv(x), nchw)), nhwc)  =>  relu(conv(x))
//
// Each image op decomposes into a channels-last primitive between two transposes, so this is what
// makes a whole network channels-last. A transpose stays before any op that does care.
void SinkTransposes(Program& program);

}  // namespace pir
