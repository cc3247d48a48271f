#include "paddle/dialect/op/attributes.h"

#include "paddle/dialect/op/types.h"
#include "paddle/ir/builtin_attribute.h"
#include "paddle/ir/ir_parser.h"
#include "paddle/ir/ir_printer.h"

namespace pir {
namespace {

struct AttributeMaker {
  Attribute operator()(bool value) const { return BoolAttribute::get(context, value); }
  Attribute operator()(int64_t value) const { return Int64Attribute::get(context, value); }
  Attribute operator()(double value) const { return DoubleAttribute::get(context, value); }
  Attribute operator()(DataType dtype) const { return DataTypeAttribute::get(context, dtype); }
  Attribute operator()(ScalarOp fn) const { return (*this)(std::string(InfoOf(fn).name)); }
  Attribute operator()(const std::string& text) const { return StrAttribute::get(context, text); }
  Attribute operator()(const Scalar& value) const { return std::visit(*this, value.value()); }
  Attribute operator()(Scalar::Complex value) const {
    return Complex128Attribute::get(context, {value.real, value.imag});
  }
  Attribute operator()(const Dim& dim) const {
    return dim.is_constant() ? (*this)(dim.value()) : DimAttribute::get(context, dim);
  }
  Attribute operator()(const Var& /*x*/) const {
    Throw<InternalError>("a tensor cannot be an attribute");
  }
  template <typename T>
  Attribute operator()(const std::vector<T>& items) const {
    std::vector<Attribute> elements;
    elements.reserve(items.size());
    for (const T& item : items) elements.push_back((*this)(item));
    return ArrayAttribute::get(context, elements);
  }

  IrContext* context;
};

Scalar ToScalar(Attribute attribute) {
  if (auto list = attribute.dyn_cast<ArrayAttribute>(); list && list.size() == 1)
    attribute = list[0];
  if (auto a = attribute.dyn_cast<Int64Attribute>()) return a.data();
  if (auto a = attribute.dyn_cast<Int32Attribute>()) return a.data();
  if (auto a = attribute.dyn_cast<IndexAttribute>()) return a.data();
  if (auto a = attribute.dyn_cast<BoolAttribute>()) return a.data();
  if (auto a = attribute.dyn_cast<DoubleAttribute>()) return a.data();
  if (auto a = attribute.dyn_cast<FloatAttribute>()) return a.data();
  if (auto a = attribute.dyn_cast<Complex64Attribute>()) {
    return Scalar::Complex{a.data().real(), a.data().imag()};
  }
  const auto complex = attribute.dyn_cast<Complex128Attribute>();
  PIR_REQUIRE(complex, "expected a number, not ", attribute);
  return Scalar::Complex{complex.data().real(), complex.data().imag()};
}

double ToFloat(Attribute attribute) { return ToScalar(attribute).ToDouble(); }

int64_t ToInt(Attribute attribute) { return ToInteger(ToScalar(attribute)); }

Dim ToDim(Attribute attribute) {
  const auto dim = attribute.dyn_cast<DimAttribute>();
  return dim ? dim.data() : ToInt(attribute);
}

const std::string& ToText(Attribute attribute) {
  const auto text = attribute.dyn_cast<StrAttribute>();
  PIR_REQUIRE(text, "expected a string, not ", attribute);
  return text.data();
}

template <typename T>
std::vector<T> ToList(Attribute attribute, T (*convert)(Attribute)) {
  const auto array = attribute.dyn_cast<ArrayAttribute>();
  if (!array) return {convert(attribute)};
  std::vector<T> items;
  items.reserve(array.size());
  for (const Attribute element : array.data()) items.push_back(convert(element));
  return items;
}

}  // namespace

void DataTypeAttribute::Print(IrPrinter& printer) const { printer << Name(data()); }

DataTypeAttribute DataTypeAttribute::Parse(IrParser& parser) {
  const std::optional<DataType> dtype = ParseDataType(parser.ParseIdentifier());
  if (!dtype) parser.Fail("expected a dtype");
  return get(parser.ir_context(), *dtype);
}

void DimAttribute::Print(IrPrinter& printer) const { PrintDim(printer, data()); }

DimAttribute DimAttribute::Parse(IrParser& parser) {
  return get(parser.ir_context(), ParseDim(parser));
}

Attribute ToAttribute(IrContext* context, const Argument& value) {
  return std::visit(AttributeMaker{context}, value);
}

Argument FromAttribute(Attribute attribute, ArgKind kind) {
  switch (kind) {
    case ArgKind::kBool:
      return ToFloat(attribute) != 0;
    case ArgKind::kInt:
      return ToInt(attribute);
    case ArgKind::kFloat:
      return ToFloat(attribute);
    case ArgKind::kStr:
      return ToText(attribute);
    case ArgKind::kDataType:
      PIR_REQUIRE(attribute.isa<DataTypeAttribute>(), "expected a dtype, not ", attribute);
      return attribute.dyn_cast<DataTypeAttribute>().data();
    case ArgKind::kScalarOp:
      if (const std::optional<ScalarOp> fn = ParseScalarOp(ToText(attribute))) return *fn;
      Throw("there is no scalar function ", attribute);
    case ArgKind::kScalar:
      return ToScalar(attribute);
    case ArgKind::kDim:
      return ToDim(attribute);
    case ArgKind::kInts:
      return ToList(attribute, ToInt);
    case ArgKind::kFloats:
      return ToList(attribute, ToFloat);
    case ArgKind::kScalars:
      return ToList(attribute, ToScalar);
    case ArgKind::kDims:
      return ToList(attribute, ToDim);
    default:
      Throw<InternalError>("an attribute cannot be a tensor");
  }
}

Argument ReadAttribute(const ArgRecord& arg, const AttributeMap& attributes) {
  const auto found = attributes.find(arg.name);
  if (found == attributes.end() || !found->second) {
    PIR_REQUIRE(arg.default_value != nullptr, "the attribute ", arg.name, " is missing");
    return arg.default_value();
  }
  try {
    return FromAttribute(found->second, arg.kind);
  } catch (Error& error) {
    error.AddContext(StrCat("attribute ", arg.name));
    throw;
  }
}

Arguments ReadAttributes(const OpRecord& op, const AttributeMap& attributes) {
  Arguments arguments;
  arguments.reserve(op.args.size());
  for (const ArgRecord& arg : op.args) {
    arguments.push_back(arg.is_operand() ? Argument() : ReadAttribute(arg, attributes));
  }
  return arguments;
}

}  // namespace pir
