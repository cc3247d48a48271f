#pragma once

#include "paddle/ir/program.h"

namespace pir::cinn {

// What ShapeForStages is for a CPU: rewrites that suit a processor of very many threads, which is
// slow to start on anything.
//
//   x @ a + p, x @ b + q  =>  slices of x @ concat(a, b) + concat(p, q)
//   reduce(x, [1, 2])     =>  reduce(reduce(x, [2]), [1])
//
// The first makes one product of attention's three. It leaves alone products that are followed by
// arithmetic, which would no longer be their epilogue. The second is for long folds with too few
// results to keep the GPU busy. Two more rewrites bring into groups what would cut them in two: the
// update of a slice, and the running sum of a constant.
void ShapeForGpu(Program& program);

}  // namespace pir::cinn
