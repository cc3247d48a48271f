#include "paddle/gpu/cuda/context.h"

asm(".pushsection .rodata\n"
    ".globl pir_ordering_ptx\n"
    ".hidden pir_ordering_ptx\n"
    "pir_ordering_ptx:\n"
    ".incbin \"" PADDLE_ORDERING_PTX
    "\"\n"
    ".byte 0\n"
    ".popsection");
extern "C" const char pir_ordering_ptx[];

namespace pir::gpu {

std::string_view OrderingPtx() { return pir_ordering_ptx; }

}  // namespace pir::gpu
