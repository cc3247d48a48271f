// Casts the operands that an op's record marks as `promoted` to their common dtype.
//
//   add(x: f64, y: c128) -> f64  =>  add(cast(x), y) -> c128
//
// InferMeta then spreads the new dtypes downstream, through `if` and `while` too, so a dtype that
// comes from an attribute never changes. A value is cast to a dtype once, however many ops need it.
// Only dtypes change: recorded extents are hints, and need not even be consistent.
#pragma once

#include "paddle/ir/program.h"

namespace pir {

void TransferDtypes(Program& program);

// Whether TransferDtypes would change anything.
bool NeedsDtypeTransfer(const Program& program);

}  // namespace pir
