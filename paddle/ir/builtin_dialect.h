#pragma once

#include "paddle/ir/dialect.h"

namespace pir {

// Its types and attributes are written without the dialect's name: `f32`, `(Int32)1`.
class BuiltinDialect : public Dialect {
 public:
  explicit BuiltinDialect(IrContext* context);
  static const char* name() { return "builtin"; }

  void PrintType(Type type, IrPrinter& printer) const override;
  void PrintAttribute(Attribute attribute, IrPrinter& printer) const override;
};

}  // namespace pir
