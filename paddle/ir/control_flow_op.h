#pragma once

#include <vector>

#include "paddle/ir/dialect.h"
#include "paddle/ir/op_base.h"
#include "paddle/ir/op_trait.h"

namespace pir {

class ControlFlowDialect : public Dialect {
 public:
  explicit ControlFlowDialect(IrContext* context);
  static const char* name() { return "cf"; }
};

// Ends a block, and hands its operands to the op that owns the block.
class YieldOp : public Op<YieldOp, TerminatorTrait> {
 public:
  using Op::Op;
  static const char* name() { return "cf.yield"; }
  static void Build(Builder& builder, OperationArgument& argument,
                    const std::vector<Value>& inputs = {});
  void VerifySig() const;
};

}  // namespace pir
