#pragma once

#include "paddle/dialect/pd_kernel/kernel_key.h"
#include "paddle/ir/program.h"

namespace pir::cinn {

// Moves the supported primitives of each block into as few cinn_op.group ops as their dependences
// allow, in time linear in the number of ops.
//
// Ops are dealt into rounds. A round is one group, and then the unsupported ops that can follow it;
// a supported op that needs one of those waits for the next round. Every dependence therefore
// points forwards, and no cycle can form. Each op goes in the last round that its users allow, so
// that what it makes is not kept waiting in memory.
void BuildGroups(Program& program, Place place = Place::kCPU);

// Whether BuildGroups would take the op, and a way to stop it.
bool IsFusible(const Operation& op, Place place);
void KeepUnfused(Operation* op);

}  // namespace pir::cinn
