// A dialect of fixed-point arithmetic, with a type, a trait and an interface of its own.
#pragma once

#include <cstdint>
#include <string_view>

#include "paddle/ir/builder.h"
#include "paddle/ir/dialect.h"
#include "paddle/ir/ir_parser.h"
#include "paddle/ir/ir_printer.h"
#include "paddle/ir/op_base.h"
#include "paddle/ir/op_trait.h"

namespace toy {

// toy.fixed<16>
class FixedType : public pir::TypeBase<FixedType, int64_t> {
 public:
  static std::string_view name() { return "fixed"; }
  int64_t width() const { return data(); }

  void Print(pir::IrPrinter& printer) const { printer << '<' << width() << '>'; }
  static FixedType Parse(pir::IrParser& parser) {
    parser.Expect("<");
    int64_t width = parser.ParseInteger();
    parser.Expect(">");
    return get(parser.ir_context(), width);
  }
};

// The op's two operands may be swapped.
struct CommutativeTrait : pir::OpTraitBase<CommutativeTrait> {
  static void Verify(pir::Operation* op) { pir::VerifyCounts(op, /*operands=*/2, /*results=*/1); }
};

// How many cycles an op takes.
class CostInterface : public pir::OpInterfaceBase<CostInterface> {
 public:
  using OpInterfaceBase::OpInterfaceBase;
  struct Concept {
    int (*cost)(pir::Operation*);
  };
  template <typename ConcreteOp>
  struct Model : Concept {
    Model() : Concept{[](pir::Operation* op) { return ConcreteOp(op).Cost(); }} {}
  };

  int Cost() const { return impl()->cost(operation()); }
};

class AddOp
    : public pir::Op<AddOp, CommutativeTrait, pir::SameOperandsAndResultTypeTrait, CostInterface> {
 public:
  using Op::Op;
  static const char* name() { return "toy.add"; }
  static void Build(pir::Builder&, pir::OperationArgument& argument, pir::Value x, pir::Value y) {
    argument.AddInputs({x, y});
    argument.AddOutput(x.type());
  }

  int Cost() const { return 1; }
};

class MulOp
    : public pir::Op<MulOp, CommutativeTrait, pir::SameOperandsAndResultTypeTrait, CostInterface> {
 public:
  using Op::Op;
  static const char* name() { return "toy.mul"; }

  int Cost() const { return 3; }
};

// a * b + c
class FmaOp : public pir::Op<FmaOp, pir::SameOperandsAndResultTypeTrait, CostInterface> {
 public:
  using Op::Op;
  static const char* name() { return "toy.fma"; }
  void VerifySig() const { pir::VerifyCounts(*this, /*operands=*/3, /*results=*/1); }

  int Cost() const { return 3; }
};

class ToyDialect : public pir::Dialect {
 public:
  explicit ToyDialect(pir::IrContext* context);
  static const char* name() { return "toy"; }
};

}  // namespace toy
