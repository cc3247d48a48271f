#include "paddle/dialect/dialects.h"

#include "paddle/dialect/cinn_op/cinn_ops.h"
#include "paddle/dialect/families.h"
#include "paddle/dialect/op/attributes.h"
#include "paddle/dialect/op/types.h"
#include "paddle/dialect/pd_kernel/kernel_dialect.h"
#include "paddle/dialect/pd_op/array_update.h"
#include "paddle/dialect/pd_op/structure_ops.h"
#include "paddle/dialect/pd_op/tap_op.h"
#include "paddle/dialect/prim/symbol_ops.h"

namespace pir {

OperatorDialect::OperatorDialect(IrContext* context)
    : Dialect(name(), context, TypeId::get<OperatorDialect>()) {
  RegisterTypes<UnrankedTensorType, DenseTensorArrayType>();
  RegisterAttributes<DataTypeAttribute>();
  RegisterOps<pd::DataOp, pd::FetchOp, pd::IfOp, pd::WhileOp, pd::TapOp>();
  pd::RegisterFamilies(*this);
  pd::AttachArrayUpdates(context);
}

PrimDialect::PrimDialect(IrContext* context)
    : Dialect(name(), context, TypeId::get<PrimDialect>()) {
  RegisterTypes<SymbolicTensorType>();
  RegisterAttributes<DimAttribute>();
  RegisterOps<prim::BindOp, prim::ReadOp, prim::GuardOp>();
  prim::RegisterFamilies(*this);
}

std::shared_ptr<IrContext> NewContext() {
  auto context = std::make_shared<IrContext>();
  context->GetOrRegisterDialect<OperatorDialect>();
  context->GetOrRegisterDialect<PrimDialect>();
  context->GetOrRegisterDialect<cinn::CinnOpDialect>();
  context->GetOrRegisterDialect<cinn::CinnRuntimeDialect>();
  context->GetOrRegisterDialect<KernelDialect>();
  return context;
}

}  // namespace pir
