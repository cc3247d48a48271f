#include "paddle/ir/control_flow_op.h"

namespace pir {

ControlFlowDialect::ControlFlowDialect(IrContext* context)
    : Dialect(name(), context, TypeId::get<ControlFlowDialect>()) {
  RegisterOps<YieldOp>();
}

void YieldOp::Build(Builder&, OperationArgument& argument, const std::vector<Value>& inputs) {
  argument.AddInputs(inputs);
}

void YieldOp::VerifySig() const { VerifyCounts(*this, kAnyCount, 0); }

}  // namespace pir
