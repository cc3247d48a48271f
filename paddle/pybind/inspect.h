#pragma once

#include <pybind11/pybind11.h>

namespace pir {

// Fills paddle_ir._core.inspect, with which the tools look inside a model.
void BindInspection(pybind11::module_ m);

}  // namespace pir
