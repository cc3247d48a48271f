#include "paddle/dialect/prim/symbol_ops.h"

#include "paddle/dialect/op/attributes.h"
#include "paddle/dialect/op/types.h"
#include "paddle/ir/builder.h"

namespace pir::prim {

void BindOp::Build(Builder& builder, OperationArgument& argument, Value x, const Meta& meta,
                   const Shape& symbols) {
  argument.AddInput(x);
  argument.AddAttribute("symbols", ToAttribute(builder.ir_context(), symbols));
  argument.AddOutput(ToExactType(builder.ir_context(), meta));
}

void BindOp::VerifySig() const {
  VerifyCounts(operation(), 1, 1);
  DefinedSymbols(*operation());
}

void ReadOp::Build(Builder& builder, OperationArgument& argument, Value x, const Shape& symbols) {
  argument.AddInput(x);
  argument.AddAttribute("symbols", ToAttribute(builder.ir_context(), symbols));
}

void ReadOp::VerifySig() const {
  VerifyCounts(operation(), 1, 0);
  DefinedSymbols(*operation());
}

void GuardOp::Build(Builder& builder, OperationArgument& argument, const Guard& guard) {
  argument.AddAttribute(guard.is_equality ? "zero" : "nonnegative",
                        ToAttribute(builder.ir_context(), guard.value));
}

void GuardOp::VerifySig() const {
  VerifyCounts(operation(), 0, 0);
  guard();
}

Guard GuardOp::guard() const {
  const bool is_equality = operation()->HasAttribute("zero");
  const ArgRecord arg{is_equality ? "zero" : "nonnegative", ArgKind::kDim};
  return {std::get<Dim>(ReadAttribute(arg, attributes())), is_equality};
}

std::vector<Symbol> DefinedSymbols(const Operation& op) {
  std::vector<Symbol> symbols;
  if (!op.isa<BindOp>() && !op.isa<ReadOp>()) return symbols;
  const Argument dims = ReadAttribute({"symbols", ArgKind::kDims}, op.attributes());
  for (const Dim& dim : std::get<Shape>(dims)) {
    const std::optional<Symbol> symbol = dim.symbol();
    if (!symbol) Throw(dim, " is not a symbol");
    symbols.push_back(*symbol);
  }
  return symbols;
}

}  // namespace pir::prim
