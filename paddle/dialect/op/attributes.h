// The attributes beyond the builtin ones, and how attributes relate to an op's arguments.
#pragma once

#include "paddle/dialect/op/record.h"
#include "paddle/ir/attribute.h"

namespace pir {

// `(pd_op.DataType)float32`
class DataTypeAttribute : public AttrBase<DataTypeAttribute, DataType> {
 public:
  static std::string_view name() { return "DataType"; }
  void Print(IrPrinter& printer) const;
  static DataTypeAttribute Parse(IrParser& parser);
};

// `(prim.Dim)"2*S0"`
class DimAttribute : public AttrBase<DimAttribute, Dim> {
 public:
  static std::string_view name() { return "Dim"; }
  void Print(IrPrinter& printer) const;
  static DimAttribute Parse(IrParser& parser);
};

// `value` is not a tensor.
Attribute ToAttribute(IrContext* context, const Argument& value);

// Files differ in how they spell one value, so any number is taken for any other, and a lone
// number and a list of one for each other. Throws for anything else.
Argument FromAttribute(Attribute attribute, ArgKind kind);

// The value of one of `op`'s attributes, or its default.
Argument ReadAttribute(const ArgRecord& arg, const AttributeMap& attributes);

// All the attributes at their places among the arguments, ready for BindOperands.
Arguments ReadAttributes(const OpRecord& op, const AttributeMap& attributes);

}  // namespace pir
