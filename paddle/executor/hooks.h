#pragma once

#include <functional>
#include <string>

#include "paddle/runtime/tensor.h"

namespace pir {

class InstructionBase;
class Scope;
class ValueExecutionInfo;

// Called just before or just after each instruction that runs, inside `if` and `while` too.
using PirHookFunc = std::function<void(const InstructionBase*, const ValueExecutionInfo*, Scope*)>;

// `op` is such as "pd_op.relu:7". A copy of `tensor` may be kept: it is never overwritten.
using TensorHookFunc =
    std::function<void(const std::string& op, const std::string& name, const Tensor& tensor)>;

// These call `hook` for each operand, or each result, in order, and for each element of a vector.
// Absent values and tensor arrays are skipped, as are the ops that only pass tensors on under the
// same names: inputs, outputs, parameters, taps, and the packing and unpacking of vectors.
PirHookFunc ForEachInputTensor(TensorHookFunc hook);
PirHookFunc ForEachOutputTensor(TensorHookFunc hook);

}  // namespace pir
