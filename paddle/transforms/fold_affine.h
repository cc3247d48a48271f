#pragma once

#include "paddle/ir/program.h"

namespace pir {

// Moves constant scales and shifts on either side of a convolution or product into its weights and
// one bias.
//
//   (conv(x * a, w) + b) * c + d  =>  conv(x, a * w * c) + (b * c + d)
//
// Elementwise ops are first moved above the index maps that part them from a layer, so that they
// can be folded, or at least run in its epilogue. A layer with other users is left alone, because
// it would have to run twice; so is a shift before padding. Rounding may change.
void FoldAffine(Program& program);

}  // namespace pir
