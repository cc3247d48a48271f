// Dense convolution with fewer multiplies, as three stages: a transform of each input tile, a
// product for each of the tile's positions, and a transform back.
#pragma once

#include <optional>

#include "paddle/cinn/stages/draft.h"
#include "paddle/cinn/target.h"

namespace pir::cinn {

// F(outputs, taps) along one axis: `outputs` results of a filter of `taps` from `size()` products.
// A longer filter is cut into `blocks` pieces, `outputs` apart, that read neighbouring tiles.
struct WinogradAxis {
  int64_t outputs = 1;
  int64_t taps = 1;
  int64_t blocks = 1;

  int64_t size() const { return outputs + taps - 1; }
};

// y = output * ((filter * g) . (input * d))
struct WinogradMatrices {
  Matrix input;
  Matrix filter;
  Matrix output;
};
WinogradMatrices CookToom(const WinogradAxis& axis);

struct WinogradPlan {
  WinogradAxis vertical;
  WinogradAxis horizontal;
};

// Nothing, unless the op is a convolution that would be faster this way.
std::optional<WinogradPlan> ChooseWinograd(const Operation& op, const Target& target);

// Adds the stages, and returns where they leave the result, which is padded to whole tiles.
View AddWinograd(Drafts& drafts, StageGraph& graph, const Operation& op, const WinogradPlan& plan,
                 size_t position);

}  // namespace pir::cinn
