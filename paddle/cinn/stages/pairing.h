// Products above the multiply-add peak, on cores whose adders have pipes of their own.
//
// Winograd's inner product gets two terms from one multiply and two adds:
//
//   x0 * w0 + x1 * w1 = (x0 + w1) * (x1 + w0) - x0 * x1 - w0 * w1
//
// The last two sums are taken once for each point and once for each filter. Pairing two terms of
// every three keeps both kinds of pipe busy, for up to 1.5 times the speed.
//
// Its rounding error follows norm(x) * norm(w), not the terms themselves, so a Balance stage first
// evens things out: each channel is scaled by the size of its weights, and each point and each
// filter is brought to about unit length. Weights that are sparse even then are not paired, since
// one large input would spoil the outputs that do not depend on it.
#pragma once

#include <optional>

#include "paddle/cinn/stages/stage.h"
#include "paddle/cinn/target.h"

namespace pir::cinn {

// If the stage is a product that would be faster paired, makes it so, and returns the Balance stage
// that has to run before it. Its views are over its domain already.
std::optional<Stage> PairProduct(Stage& stage, StageGraph& graph, const Target& target);

}  // namespace pir::cinn
