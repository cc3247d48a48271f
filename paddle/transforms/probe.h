// Learning about the results of an op that cannot be traced, by applying it to two sets of made-up
// operands and keeping what the outcomes share. So no op needs a second rule for its shapes. What
// is learnt is expected, never certain.
#pragma once

#include "paddle/dialect/op/record.h"
#include "paddle/ir/operation.h"
#include "paddle/transforms/shape_pattern.h"

namespace pir {

// Whether it takes or gives a tensor array.
bool IsArrayOp(const OpRecord& record);

// A pattern for each result of such an op, given one for each operand. That of an array describes
// its items.
std::vector<ShapePattern> ProbeArrayOp(const Operation& op, std::span<const ShapePattern> operands);

// The same for an op that needs as a number something that only the run knows.
std::vector<ShapePattern> ProbeWithNumbers(const Operation& op, const VarLists& operands);

}  // namespace pir
