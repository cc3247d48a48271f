#include "paddle/ir/builtin_attribute.h"

#include "paddle/common/errors.h"
#include "paddle/ir/ir_parser.h"
#include "paddle/ir/ir_printer.h"

namespace pir {
namespace {

// The text of each kind of value, as a pair of Write and Read.

template <typename T>
void Write(IrPrinter& printer, const T& value) {
  printer << value;
}
template <typename T>
void Read(IrParser& parser, T& number) {
  number = parser.ParseNumber<T>();
}
void Read(IrParser& parser, bool& value) { value = parser.ParseBool(); }
void Read(IrParser& parser, Type& type) { type = parser.ParseType(); }
void Read(IrParser& parser, std::vector<Attribute>& items) {
  parser.ParseList("[", "]", [&] { items.push_back(parser.ParseAttribute()); });
}

void Write(IrPrinter& printer, const std::string& text) { printer.PrintString(text); }
void Read(IrParser& parser, std::string& text) { text = parser.ParseString(); }

void Write(IrPrinter& printer, void* pointer) { printer << std::bit_cast<uint64_t>(pointer); }
void Read(IrParser& parser, void*& pointer) {
  pointer = std::bit_cast<void*>(parser.ParseNumber<uint64_t>());
}

template <typename T>
void Write(IrPrinter& printer, const std::complex<T>& value) {
  printer << '(' << value.real() << ',' << value.imag() << ')';
}
template <typename T>
void Read(IrParser& parser, std::complex<T>& value) {
  parser.Expect("(");
  value.real(parser.ParseNumber<T>());
  parser.Expect(",");
  value.imag(parser.ParseNumber<T>());
  parser.Expect(")");
}

}  // namespace

#define PIR_DEFINE_ATTRIBUTE(Class)                                       \
  Class Class::get(IrContext* context, const ParamKey& value) {           \
    return Base::get(context, value);                                     \
  }                                                                       \
  void Class::Print(IrPrinter& printer) const { Write(printer, data()); } \
  Class Class::Parse(IrParser& parser) {                                  \
    ParamKey value{};                                                     \
    Read(parser, value);                                                  \
    return get(parser.ir_context(), value);                               \
  }
PIR_DEFINE_ATTRIBUTE(BoolAttribute)
PIR_DEFINE_ATTRIBUTE(Int32Attribute)
PIR_DEFINE_ATTRIBUTE(Int64Attribute)
PIR_DEFINE_ATTRIBUTE(IndexAttribute)
PIR_DEFINE_ATTRIBUTE(FloatAttribute)
PIR_DEFINE_ATTRIBUTE(DoubleAttribute)
PIR_DEFINE_ATTRIBUTE(Complex64Attribute)
PIR_DEFINE_ATTRIBUTE(Complex128Attribute)
PIR_DEFINE_ATTRIBUTE(PointerAttribute)
PIR_DEFINE_ATTRIBUTE(TypeAttribute)
PIR_DEFINE_ATTRIBUTE(TensorNameAttribute)
PIR_DEFINE_ATTRIBUTE(StrAttribute)
PIR_DEFINE_ATTRIBUTE(ArrayAttribute)
#undef PIR_DEFINE_ATTRIBUTE

Attribute ArrayAttribute::at(size_t index) const {
  PIR_REQUIRE(index < size(), "index ", index, " is out of range for an array of ", size());
  return data()[index];
}

}  // namespace pir
