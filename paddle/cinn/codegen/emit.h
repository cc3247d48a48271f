// One emitter for each kind of anchor.
#pragma once

#include "paddle/cinn/codegen/kernel.h"

namespace pir::cinn {

// A stage with no anchor, or with a reduction.
void EmitMap(const Kernel& kernel);
void EmitProduct(const Kernel& kernel, const Product& product);
void EmitStencil(const Kernel& kernel, const Stencil& stencil);
void EmitTransform(const Kernel& kernel, const Transform& transform);

// Writes the whole of `function`.
void EmitStage(const Stage& stage, const Target& target, const Function& function);

}  // namespace pir::cinn
