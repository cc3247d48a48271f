// A program's weights, as tensors.
#pragma once

#include <string_view>

#include "paddle/ir/program.h"
#include "paddle/runtime/tensor.h"

namespace pir {

// Both share the data.
void SetParameter(Program& program, std::string_view name, const Tensor& tensor);
// Throws if the program has no such parameter.
Tensor GetParameter(const Program& program, std::string_view name);

// Drops the parameters that no op reads, which frees their data.
void EraseUnusedParameters(Program& program);

}  // namespace pir
