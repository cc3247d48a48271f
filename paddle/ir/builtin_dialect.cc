#include "paddle/ir/builtin_dialect.h"

#include "paddle/ir/builtin_attribute.h"
#include "paddle/ir/builtin_op.h"
#include "paddle/ir/builtin_type.h"
#include "paddle/ir/infer_type_interface.h"
#include "paddle/ir/ir_printer.h"

namespace pir {
namespace {

struct CombineTypes {
  static std::vector<Type> InferTypes(OpInfo info, const std::vector<Value>& operands,
                                      const AttributeMap&) {
    return {VectorType::get(info.ir_context(), TypesOf(operands))};
  }
};

struct SplitTypes {
  static std::vector<Type> InferTypes(OpInfo, const std::vector<Value>& operands,
                                      const AttributeMap&) {
    auto type = operands.empty() ? VectorType() : operands[0].type().dyn_cast<VectorType>();
    return type ? type.data() : std::vector<Type>();
  }
};

template <typename Types>
void AttachInferTypes(OpInfo info) {
  info.AttachInterface(InterfaceValue::Get<InferTypeInterface, InferTypeInterface::Model<Types>>());
}

}  // namespace

BuiltinDialect::BuiltinDialect(IrContext* context)
    : Dialect(name(), context, TypeId::get<BuiltinDialect>()) {
  RegisterTypes<DenseTensorType, VectorType, BoolType, Int8Type, UInt8Type, Int16Type, Int32Type,
                Int64Type, IndexType, BFloat16Type, Float16Type, Float32Type, Float64Type,
                Complex64Type, Complex128Type, Float8E4M3FNType, Float8E5M2Type>();
  RegisterAttributes<BoolAttribute, Int32Attribute, Int64Attribute, IndexAttribute, FloatAttribute,
                     DoubleAttribute, Complex64Attribute, Complex128Attribute, StrAttribute,
                     ArrayAttribute, PointerAttribute, TypeAttribute, TensorNameAttribute>();
  RegisterOps<ModuleOp, ParameterOp, SetParameterOp, ShadowOutputOp, ConstantOp, CombineOp, SliceOp,
              SplitOp>();
  AttachInferTypes<CombineTypes>(context->GetOpInfo(CombineOp::name()));
  AttachInferTypes<SplitTypes>(context->GetOpInfo(SplitOp::name()));
}

void BuiltinDialect::PrintType(Type type, IrPrinter& printer) const {
  if (type.isa<DenseTensorType>()) return Dialect::PrintType(type, printer);
  printer << type.storage()->kind().name;
  if (auto vector = type.dyn_cast<VectorType>()) vector.Print(printer);
}

void BuiltinDialect::PrintAttribute(Attribute attribute, IrPrinter& printer) const {
  const AbstractAttribute& kind = attribute.storage()->kind();
  bool evident = attribute.isa<BoolAttribute>() || attribute.isa<StrAttribute>() ||
                 attribute.isa<ArrayAttribute>();
  if (!evident) printer << '(' << kind.name << ')';
  kind.print(attribute.storage(), printer);
}

}  // namespace pir
