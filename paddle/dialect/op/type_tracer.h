// Applying an op to the values of a program only to learn about its results.
#pragma once

#include "paddle/dialect/op/tracer.h"

namespace pir {

// It computes nothing large.
class TypeTracer : public Tracer {
 protected:
  bool ShouldFold(const OpRecord& op, const Arguments& constants,
                  const MetaLists& results) override;
};

// An operand as BindOperands takes it: its types, and its values where it is a small constant.
// Throws NotStatic if it has no rank.
Vars AbstractOperand(Value value);

}  // namespace pir
