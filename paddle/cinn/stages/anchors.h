#pragma once

#include "paddle/cinn/stages/draft.h"
#include "paddle/cinn/target.h"

namespace pir::cinn {

// A convolution, a matrix product or a pooling. Its stage keeps the op's own axes.
bool IsLayer(const Operation& op);

// What a layer's stage reads: its input, or the integers that that is a cast of.
Value InputOf(const Operation& op, const Target& target);

// Whether the requesting stage can take a layer or a reduction as its anchor.
bool CanAnchor(const Request& request, const Operation& op);

// Does that, and requests the op's operands.
void Anchor(Drafts& drafts, const Request& request, const Operation& op, const Target& target);

}  // namespace pir::cinn
