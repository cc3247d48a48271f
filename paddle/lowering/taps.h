// Makes chosen tensors visible without a hook on every op, so that the rest can stay fused.
//
//   y = relu(x)  =>  y = relu(x); tap(y) {op: "pd_op.relu:7", name: "relu_7.out_0"}
//
// A tap reports what an output hook would for that name, inside `if` and `while` too. Taps change
// neither the ids of ops nor the names of tensors.
#pragma once

#include <string>
#include <vector>

#include "paddle/ir/program.h"

namespace pir {

// `program` is as it was loaded. Throws, changing nothing, if no tensor has one of the names.
void InsertTaps(Program& program, const std::vector<std::string>& names);

// The names that InsertTaps accepts, each once, in program order.
std::vector<std::string> TensorNames(const Program& program);

}  // namespace pir
