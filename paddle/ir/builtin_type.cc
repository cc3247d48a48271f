#include "paddle/ir/builtin_type.h"

#include <algorithm>

#include "paddle/common/errors.h"
#include "paddle/ir/ir_parser.h"
#include "paddle/ir/ir_printer.h"

namespace pir {
namespace {

struct ElementType {
  DataType dtype;
  TypeId id;
  Type (*get)(IrContext*);
};

template <typename T>
constexpr ElementType Element(DataType dtype) {
  return {dtype, TypeId::get<T>(), [](IrContext* context) -> Type { return T::get(context); }};
}

constexpr ElementType kElementTypes[] = {
    Element<Float32Type>(DataType::kFloat32),     Element<Int64Type>(DataType::kInt64),
    Element<Int32Type>(DataType::kInt32),         Element<BoolType>(DataType::kBool),
    Element<UInt8Type>(DataType::kUInt8),         Element<Int8Type>(DataType::kInt8),
    Element<Int16Type>(DataType::kInt16),         Element<Float16Type>(DataType::kFloat16),
    Element<BFloat16Type>(DataType::kBFloat16),   Element<Float64Type>(DataType::kFloat64),
    Element<Complex64Type>(DataType::kComplex64), Element<Complex128Type>(DataType::kComplex128),
};

DataLayout ParseLayout(IrParser& parser) {
  if (parser.Consume(Name(DataLayout::kAny))) return DataLayout::kAny;
  std::optional<DataLayout> layout = ParseDataLayout(parser.ParseIdentifier());
  if (!layout) parser.Fail("unknown layout");
  return *layout;
}

LoD ParseLod(IrParser& parser) {
  LoD lod;
  parser.ParseList("[", "]", [&] {
    lod.emplace_back();
    parser.ParseList("[", "]", [&] { lod.back().push_back(parser.ParseNumber<uint64_t>()); });
  });
  return lod;
}

}  // namespace

Type ToIrType(IrContext* context, DataType dtype) {
  auto* it = std::ranges::find(kElementTypes, dtype, &ElementType::dtype);
  return it == std::end(kElementTypes) ? Type() : it->get(context);
}

DataType ToDataType(Type element_type) {
  if (!element_type) return DataType::kUndefined;
  auto* it = std::ranges::find(kElementTypes, element_type.type_id(), &ElementType::id);
  return it == std::end(kElementTypes) ? DataType::kUndefined : it->dtype;
}

VectorType VectorType::get(IrContext* context, const std::vector<Type>& elements) {
  return Base::get(context, elements);
}

Type VectorType::operator[](size_t index) const {
  PIR_REQUIRE(index < size(), "index ", index, " is out of range for ", *this);
  return data()[index];
}

void VectorType::Print(IrPrinter& printer) const { printer << data(); }

VectorType VectorType::Parse(IrParser& parser) {
  std::vector<Type> elements;
  parser.ParseList("[", "]", [&] { elements.push_back(parser.ParseType()); });
  return get(parser.ir_context(), elements);
}

bool AreShapesCompatible(std::span<const int64_t> a, std::span<const int64_t> b) {
  return std::ranges::equal(
      a, b, [](int64_t x, int64_t y) { return x == y || x == kDynamicDim || y == kDynamicDim; });
}

bool ShapedTypeInterface::IsStaticShape() const {
  return std::ranges::count(GetShape(), kDynamicDim) == 0;
}

DenseTensorType DenseTensorType::get(IrContext* context, Type dtype, std::vector<int64_t> dims,
                                     DataLayout layout, LoD lod, size_t offset) {
  return Base::get(context, {dtype, std::move(dims), layout, std::move(lod), offset});
}

DenseTensorType DenseTensorType::get(IrContext* context, DataType dtype, std::vector<int64_t> dims,
                                     DataLayout layout) {
  return get(context, ToIrType(context, dtype), std::move(dims), layout);
}

DenseTensorType DenseTensorType::WithDims(std::vector<int64_t> dims) const {
  return get(ir_context(), dtype(), std::move(dims), data_layout(), lod(), offset());
}

DenseTensorType DenseTensorType::WithDataType(DataType dtype) const {
  return get(ir_context(), ToIrType(ir_context(), dtype), dims(), data_layout(), lod(), offset());
}

void DenseTensorType::Print(IrPrinter& printer) const {
  printer << '<';
  for (int64_t dim : dims()) printer << dim << 'x';
  printer << dtype();
  if (data_layout() != DataLayout::kNCHW) printer << ", layout:" << Name(data_layout());
  if (!lod().empty()) printer << ", lod:" << lod();
  if (offset() != 0) printer << ", offset:" << offset();
  printer << '>';
}

DenseTensorType DenseTensorType::Parse(IrParser& parser) {
  DenseTensorKey key{.layout = DataLayout::kNCHW};
  parser.Expect("<");
  key.dims = parser.ParseDims();
  key.dtype = parser.ParseType();
  while (parser.Consume(",")) {
    if (parser.Consume("layout:")) {
      key.layout = ParseLayout(parser);
    } else if (parser.Consume("lod:")) {
      key.lod = ParseLod(parser);
    } else if (parser.Consume("offset:")) {
      key.offset = parser.ParseNumber<uint64_t>();
    } else {
      parser.Fail("expected 'layout:', 'lod:' or 'offset:'");
    }
  }
  parser.Expect(">");
  return Base::get(parser.ir_context(), key);
}

}  // namespace pir
