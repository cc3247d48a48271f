#pragma once

#include <pybind11/pybind11.h>

namespace pir {

// paddle_ir._core.gpu: what is known of the GPUs, and tensors on them, which pass to and from other
// libraries by DLPack.
void BindGpu(pybind11::module_ m);

}  // namespace pir
