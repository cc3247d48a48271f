#pragma once

#include <memory>

#include "paddle/ir/dialect.h"

namespace pir {

// Paddle's ops, as exported models hold them.
class OperatorDialect : public Dialect {
 public:
  explicit OperatorDialect(IrContext* context);
  static const char* name() { return "pd_op"; }
};

// The primitives, and the ops that define dim symbols.
class PrimDialect : public Dialect {
 public:
  explicit PrimDialect(IrContext* context);
  static const char* name() { return "prim"; }
};

// A context with all of this folder's dialects.
std::shared_ptr<IrContext> NewContext();

}  // namespace pir
