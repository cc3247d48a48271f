// Chooses a kernel for each op, and makes every cast and copy an op of its own.
//
//   pd_op.add(x, y)  =>  pd_kernel.phi_kernel(x, y) {op_name: "pd_op.add", kernel_key: ...}
//
// Ops without a record (inputs, control flow, compiled kernels) keep their names. Every tensor type
// gains a place, and every op an `origin_id`, which is its id in the source program.
#pragma once

#include <memory>

#include "paddle/ir/program.h"
#include "paddle/lowering/kernel_table.h"

namespace pir {

// Returns a new program, which shares the parameters' data. It includes TransferDtypes. An op with
// no kernel on the GPU runs on the CPU; one with none at all is an error that lists those on offer.
std::unique_ptr<Program> PdOpLowerToKernelPass(const Program& program, Place place = Place::kCPU,
                                               const KernelTable& kernels = {});

}  // namespace pir
