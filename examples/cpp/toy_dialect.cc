#include "toy_dialect.h"

#include "paddle/ir/builtin_op.h"

namespace toy {
namespace {

struct LoadCost : CostInterface::Concept {
  LoadCost() : Concept{[](pir::Operation*) { return 2; }} {}
};

}  // namespace

ToyDialect::ToyDialect(pir::IrContext* context)
    : Dialect(name(), context, pir::TypeId::get<ToyDialect>()) {
  RegisterTypes<FixedType>();
  RegisterOps<AddOp, MulOp, FmaOp>();

  // An op of another dialect can be given an interface too.
  pir::OpInfo parameter = context->GetOpInfo(pir::ParameterOp::name());
  parameter.AttachInterface(pir::InterfaceValue::Get<CostInterface, LoadCost>());
}

}  // namespace toy
