// How a product with constant weights multiplies. There are two ways past the multiply-add peak,
// and they combine.
//
// Narrow operands: a 32-bit *word* holds two int16 or four int8, and one instruction multiplies and
// adds them all. A quantised model supplies its own integers. Otherwise each point and each filter
// is scaled so that its length is at most the root of 2^31, and no sum can overflow.
//
// Pairing: Winograd's inner product gets two terms from one multiply and two adds, which on some
// cores have pipes of their own:
//
//   x0 * w0 + x1 * w1 = (x0 + w1) * (x1 + w0) - x0 * x1 - w0 * w1
//
// The last two sums are taken once for each point and once for each filter. Pairing two words of
// every three keeps both kinds of pipe busy. In integers it is exact.
//
// With paired floats or scaled integers, the error follows norm(x) * norm(w), not the terms
// themselves. So a Balance stage first evens things out, as filters.h does for the weights.
#pragma once

#include <optional>

#include "paddle/cinn/stages/stage.h"
#include "paddle/cinn/target.h"

namespace pir::cinn {

// If the stage is a product, gives it the fastest arithmetic that is allowed, and weights to match.
// Returns the Balance stage that has to run before it, if any. Its views are over its domain
// already.
std::optional<Stage> ChooseArithmetic(Stage& stage, StageGraph& graph, const Target& target,
                                      bool allow_16_bit);

}  // namespace pir::cinn
