// Each attribute is made with `get(context, value)` and read with `data()`.
#pragma once

#include <complex>
#include <cstdint>
#include <string>
#include <vector>

#include "paddle/ir/attribute.h"
#include "paddle/ir/type.h"

namespace pir {

// `get` is out of line so that users do not instantiate the uniquing.
#define PIR_BUILTIN_ATTRIBUTE_MEMBERS(Class, text)             \
  static std::string_view name() { return text; }              \
  static Class get(IrContext* context, const ParamKey& value); \
  void Print(IrPrinter& printer) const;                        \
  static Class Parse(IrParser& parser)

#define PIR_BUILTIN_ATTRIBUTE(Class, Key, text) \
  class Class : public AttrBase<Class, Key> {   \
   public:                                      \
    PIR_BUILTIN_ATTRIBUTE_MEMBERS(Class, text); \
  }

PIR_BUILTIN_ATTRIBUTE(BoolAttribute, bool, "Bool");
PIR_BUILTIN_ATTRIBUTE(Int32Attribute, int32_t, "Int32");
PIR_BUILTIN_ATTRIBUTE(Int64Attribute, int64_t, "Int64");
PIR_BUILTIN_ATTRIBUTE(IndexAttribute, int64_t, "Index");
PIR_BUILTIN_ATTRIBUTE(FloatAttribute, float, "Float");
PIR_BUILTIN_ATTRIBUTE(DoubleAttribute, double, "Double");
PIR_BUILTIN_ATTRIBUTE(Complex64Attribute, std::complex<float>, "Complex64");
PIR_BUILTIN_ATTRIBUTE(Complex128Attribute, std::complex<double>, "Complex128");
PIR_BUILTIN_ATTRIBUTE(PointerAttribute, void*, "Pointer");
PIR_BUILTIN_ATTRIBUTE(TypeAttribute, Type, "Type");
PIR_BUILTIN_ATTRIBUTE(TensorNameAttribute, std::string, "TensorName");

class StrAttribute : public AttrBase<StrAttribute, std::string> {
 public:
  PIR_BUILTIN_ATTRIBUTE_MEMBERS(StrAttribute, "Str");

  const std::string& AsString() const { return data(); }
};

class ArrayAttribute : public AttrBase<ArrayAttribute, std::vector<Attribute>> {
 public:
  PIR_BUILTIN_ATTRIBUTE_MEMBERS(ArrayAttribute, "Array");

  const std::vector<Attribute>& AsVector() const { return data(); }
  size_t size() const { return data().size(); }
  bool empty() const { return data().empty(); }
  Attribute at(size_t index) const;
  Attribute operator[](size_t index) const { return at(index); }
};

#undef PIR_BUILTIN_ATTRIBUTE
#undef PIR_BUILTIN_ATTRIBUTE_MEMBERS

}  // namespace pir
