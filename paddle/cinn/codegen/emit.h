// One emitter for each kind of anchor.
#pragma once

#include "paddle/cinn/codegen/kernel.h"

namespace pir::cinn {

void Emit(const Kernel& kernel, std::monostate none);
void Emit(const Kernel& kernel, const Reduction& reduction);
void Emit(const Kernel& kernel, const Product& product);
void Emit(const Kernel& kernel, const Balance& balance);
void Emit(const Kernel& kernel, const Stencil& stencil);
void Emit(const Kernel& kernel, const Transform& transform);

// Writes the whole of `function`.
void EmitStage(const Stage& stage, const Target& target, const Function& function);

}  // namespace pir::cinn
