#include "paddle/dialect/cinn_op/cinn_ops.h"

#include "paddle/ir/builder.h"
#include "paddle/ir/control_flow_op.h"
#include "paddle/ir/ir_printer.h"

namespace pir::cinn {

CinnOpDialect::CinnOpDialect(IrContext* context)
    : Dialect(name(), context, TypeId::get<CinnOpDialect>()) {
  RegisterOps<GroupOp>();
}

CinnRuntimeDialect::CinnRuntimeDialect(IrContext* context)
    : Dialect(name(), context, TypeId::get<CinnRuntimeDialect>()) {
  RegisterAttributes<CompiledKernelAttribute>();
  RegisterOps<JitKernelOp>();
}

void GroupOp::Build(Builder& /*builder*/, OperationArgument& argument,
                    const std::vector<Type>& result_types) {
  argument.AddOutputs(result_types);
  argument.AddRegion().emplace_back();
}

void GroupOp::VerifySig() const { VerifyCounts(operation(), 0, kAnyCount, 1); }

void GroupOp::VerifyRegion() const {
  PIR_REQUIRE(!block().empty() && block().back().isa<YieldOp>() &&
                  block().back().num_operands() == num_results(),
              "the block must end in a cf.yield of the results");
}

void CompiledKernelAttribute::Print(IrPrinter& printer) const {
  printer.PrintString(data()->Summary());
}

void JitKernelOp::Build(Builder& builder, OperationArgument& argument,
                        const std::vector<Value>& inputs, const std::vector<Type>& result_types,
                        const std::shared_ptr<const CompiledKernel>& kernel) {
  argument.AddInputs(inputs);
  argument.AddOutputs(result_types);
  argument.AddAttribute("kernel", CompiledKernelAttribute::get(builder.ir_context(), kernel));
}

void JitKernelOp::VerifySig() const {
  PIR_REQUIRE(attribute<CompiledKernelAttribute>("kernel"), "the kernel is missing");
}

const CompiledKernel& JitKernelOp::kernel() const {
  return *attribute<CompiledKernelAttribute>("kernel").data();
}

}  // namespace pir::cinn
