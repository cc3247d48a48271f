// The ops that give dim symbols their values at run time, and check what was assumed of them. Each
// throws GuardFailure where the run is not as the compiler supposed. A symbol may be mentioned only
// after the op that defines it.
#pragma once

#include "paddle/dialect/op/tracer.h"
#include "paddle/ir/op_base.h"
#include "paddle/ir/op_trait.h"

namespace pir::prim {

// The operand itself, under an exact type. An extent that is one of `symbols` defines it, within
// the bounds of its kind; the dtype, the rank and all other extents are checked.
class BindOp : public Op<BindOp, SideEffectTrait> {
 public:
  using Op::Op;
  static const char* name() { return "prim.bind"; }
  static void Build(Builder& builder, OperationArgument& argument, Value x, const Meta& meta,
                    const Shape& symbols);
  void VerifySig() const;

  Value x() const { return operand_source(0); }
  Value out() const { return result(0); }
};

// Defines one of `symbols` for each element of a small tensor of whole numbers.
class ReadOp : public Op<ReadOp, SideEffectTrait> {
 public:
  using Op::Op;
  static const char* name() { return "prim.read"; }
  static void Build(Builder& builder, OperationArgument& argument, Value x, const Shape& symbols);
  void VerifySig() const;

  Value x() const { return operand_source(0); }
};

class GuardOp : public Op<GuardOp, SideEffectTrait> {
 public:
  using Op::Op;
  static const char* name() { return "prim.guard"; }
  static void Build(Builder& builder, OperationArgument& argument, const Guard& guard);
  void VerifySig() const;

  Guard guard() const;
};

// The symbols that a BindOp or ReadOp defines; none for any other op.
std::vector<Symbol> DefinedSymbols(const Operation& op);

}  // namespace pir::prim
