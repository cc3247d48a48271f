#include "paddle/dialect/op/types.h"

#include <algorithm>

#include "paddle/dialect/op/tracer.h"
#include "paddle/ir/ir_parser.h"
#include "paddle/ir/ir_printer.h"

namespace pir {
namespace {

Type ParseElementType(IrParser& parser) {
  parser.Expect("<");
  const Type element = parser.ParseType();
  parser.Expect(">");
  return element;
}

Ints DimsOf(const Shape& shape) {
  Ints dims;
  for (const Dim& dim : shape) dims.push_back(dim.is_constant() ? dim.value() : kDynamicDim);
  return dims;
}

}  // namespace

void UnrankedTensorType::Print(IrPrinter& printer) const { printer << '<' << data() << '>'; }

UnrankedTensorType UnrankedTensorType::Parse(IrParser& parser) {
  return get(parser.ir_context(), ParseElementType(parser));
}

void DenseTensorArrayType::Print(IrPrinter& printer) const { printer << '<' << data() << '>'; }

DenseTensorArrayType DenseTensorArrayType::Parse(IrParser& parser) {
  return get(parser.ir_context(), ParseElementType(parser));
}

void SymbolicTensorType::Print(IrPrinter& printer) const {
  printer << "<[";
  for (const Dim& dim : shape()) {
    if (&dim != shape().data()) printer << ',';
    PrintDim(printer, dim);
  }
  printer << "]," << dtype() << '>';
}

SymbolicTensorType SymbolicTensorType::Parse(IrParser& parser) {
  Shape shape;
  parser.Expect("<");
  parser.ParseList("[", "]", [&] { shape.push_back(ParseDim(parser)); });
  parser.Expect(",");
  const Type element = parser.ParseType();
  parser.Expect(">");
  return get(parser.ir_context(), element, shape);
}

Ints SymbolicTensorType::dims() const { return DimsOf(shape()); }

void PrintDim(IrPrinter& printer, const Dim& dim) {
  if (dim.is_constant()) {
    printer << dim.value();
  } else {
    printer.PrintString(StrCat(dim));
  }
}

Dim ParseDim(IrParser& parser) {
  return parser.Peek("\"") ? Dim::Parse(parser.ParseString()) : Dim(parser.ParseInteger());
}

DataType DataTypeOf(Type type) {
  if (auto shaped = type.dyn_cast<ShapedTypeInterface>())
    return ToDataType(shaped.GetElementType());
  if (auto unranked = type.dyn_cast<UnrankedTensorType>()) return ToDataType(unranked.data());
  if (auto array = type.dyn_cast<DenseTensorArrayType>()) return ToDataType(array.data());
  const auto vector = type.dyn_cast<VectorType>();
  return vector && !vector.empty() ? DataTypeOf(vector[0]) : DataType::kUndefined;
}

Type ToDenseType(IrContext* context, const Meta& meta) {
  if (meta.dtype == DataType::kUndefined) return {};
  return DenseTensorType::get(context, meta.dtype, DimsOf(meta.shape));
}

Type ToExactType(IrContext* context, const Meta& meta) {
  if (IsStatic(meta.shape)) return ToDenseType(context, meta);
  return SymbolicTensorType::get(context, ToIrType(context, meta.dtype), meta.shape);
}

bool IsExact(Type type) {
  const auto dense = type.dyn_cast<DenseTensorType>();
  return dense ? std::ranges::all_of(dense.dims(), [](int64_t dim) { return dim >= 0; })
               : type.isa<SymbolicTensorType>();
}

Meta MetaOf(Type type) {
  if (!type) return {};
  if (auto exact = type.dyn_cast<SymbolicTensorType>()) return {DataTypeOf(type), exact.shape()};
  const auto shaped = type.dyn_cast<ShapedTypeInterface>();
  if (!shaped) Throw<NotStatic>("the shape of ", type, " is known only at run time");
  Meta meta{DataTypeOf(type), {}};
  for (const int64_t dim : shaped.GetShape()) meta.shape.push_back(dim < 0 ? UnknownExtent() : dim);
  return meta;
}

}  // namespace pir
