// The tensor types beyond builtin.tensor, and how they relate to Metas.
#pragma once

#include "paddle/dialect/op/var.h"
#include "paddle/ir/builtin_type.h"

namespace pir {

// `pd_op.unranked<f32>`: a tensor whose rank is known only at run time.
class UnrankedTensorType : public TypeBase<UnrankedTensorType, Type> {
 public:
  static std::string_view name() { return "unranked"; }
  void Print(IrPrinter& printer) const;
  static UnrankedTensorType Parse(IrParser& parser);
};

// `pd_op.tensor_array<f32>`: a list of tensors that grows at run time.
class DenseTensorArrayType : public TypeBase<DenseTensorArrayType, Type> {
 public:
  static std::string_view name() { return "tensor_array"; }
  void Print(IrPrinter& printer) const;
  static DenseTensorArrayType Parse(IrParser& parser);
};

// `prim.tensor<["S0",3,"div(S1+1,2)"],f32>`: a tensor with an extent that is an expression.
class SymbolicTensorType
    : public TypeBase<SymbolicTensorType, std::tuple<Type, Shape>, ShapedTypeInterface> {
 public:
  static std::string_view name() { return "tensor"; }
  void Print(IrPrinter& printer) const;
  static SymbolicTensorType Parse(IrParser& parser);

  Type dtype() const { return std::get<Type>(data()); }
  const Shape& shape() const { return std::get<Shape>(data()); }
  // With kDynamicDim for each expression.
  Ints dims() const;
};

// A number as it is, and an expression in quotes.
void PrintDim(IrPrinter& printer, const Dim& dim);
Dim ParseDim(IrParser& parser);

// The dtype of a tensor or array type, or of a vector's first element; else undefined.
DataType DataTypeOf(Type type);

// A builtin.tensor in which expressions are kDynamicDim. An absent Meta gives a null type.
Type ToDenseType(IrContext* context, const Meta& meta);
// The same, but a prim.tensor if there are expressions.
Type ToExactType(IrContext* context, const Meta& meta);

// Whether the type tells every extent, as a number or an expression.
bool IsExact(Type type);
// Each kDynamicDim becomes a new symbol of the current tracer. Throws NotStatic if the type has no
// rank.
Meta MetaOf(Type type);

}  // namespace pir
