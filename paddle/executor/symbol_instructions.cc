// The instructions that fill and check the table of dim symbols.
#include <algorithm>

#include "paddle/dialect/op/types.h"
#include "paddle/dialect/pd_kernel/kernel_dialect.h"
#include "paddle/dialect/prim/symbol_ops.h"
#include "paddle/executor/plan.h"

namespace pir {
namespace {

class SymbolInstruction : public InstructionBase {
 protected:
  SymbolInstruction(const ::pir::Operation& op, InstructionBuilder& builder)
      : InstructionBase(op, builder), symbols_(prim::DefinedSymbols(op)) {
    for (const Symbol symbol : symbols_) builder.AddSymbol(symbol);
  }

  void Define(Symbol symbol, int64_t value, Frame& frame) const {
    if (!symbol.bounds().Contains(value)) Fail<GuardFailure>(Dim(symbol), " cannot be ", value);
    frame.symbols[symbol.id] = value;
  }

  // An expression that overflows, or divides by zero, is also not as the compiler supposed.
  int64_t Evaluate(const Dim& dim, const Frame& frame) const {
    try {
      return dim.Evaluate(frame.symbols);
    } catch (const InvalidArgument& error) {
      Fail<GuardFailure>(error.what());
    }
  }

  const std::vector<Symbol> symbols_;
};

// The result shares the operand's variable, so there is nothing to store.
class BindInstruction final : public SymbolInstruction {
 public:
  BindInstruction(const ::pir::Operation& op, InstructionBuilder& builder)
      : SymbolInstruction(op, builder) {
    const Type type = WithoutPlace(op.result_type(0));
    if (!IsExact(type)) Fail(type, " does not tell every extent");
    meta_ = MetaOf(type);
    for (const Symbol symbol : symbols_) {
      const auto found = std::ranges::find(meta_.shape, Dim(symbol));
      if (found == meta_.shape.end()) Fail(Dim(symbol), " is no extent of ", meta_);
      defining_axes_.push_back(found - meta_.shape.begin());
    }
    for (size_t axis = 0; axis < meta_.shape.size(); ++axis) {
      if (std::ranges::count(defining_axes_, axis) == 0) checked_axes_.push_back(axis);
    }
  }

  void Run(Frame& frame) const override {
    const Variable& x = frame.scope[operands_[0].id];
    const Ints& shape = x.tensor.shape();
    const auto require = [&](bool holds) {
      if (!holds) Fail<GuardFailure>("expected ", meta_, ", but got ", x);
    };
    require(x.tensor.dtype() == meta_.dtype && shape.size() == meta_.shape.size());
    for (size_t i = 0; i < symbols_.size(); ++i)
      Define(symbols_[i], shape[defining_axes_[i]], frame);
    for (const size_t axis : checked_axes_)
      require(Evaluate(meta_.shape[axis], frame) == shape[axis]);
  }

 private:
  Meta meta_;
  std::vector<size_t> defining_axes_;  // One for each symbol.
  std::vector<size_t> checked_axes_;
};

class ReadInstruction final : public SymbolInstruction {
 public:
  ReadInstruction(const ::pir::Operation& op, InstructionBuilder& builder)
      : SymbolInstruction(op, builder) {}

  void Run(Frame& frame) const override {
    const Variable& x = frame.scope[operands_[0].id];
    if (x.tensor.numel() != std::ssize(symbols_)) {
      Fail<GuardFailure>("expected ", symbols_.size(), " elements, but got ", x);
    }
    for (size_t i = 0; i < symbols_.size(); ++i) Define(symbols_[i], Element(x.tensor, i), frame);
  }

 private:
  int64_t Element(const Tensor& x, size_t index) const {
    try {
      return ToInteger(x.At(index));
    } catch (const InvalidArgument& error) {
      Fail<GuardFailure>(error.what());
    }
  }
};

class GuardInstruction final : public SymbolInstruction {
 public:
  GuardInstruction(const ::pir::Operation& op, InstructionBuilder& builder)
      : SymbolInstruction(op, builder), guard_(op.dyn_cast<prim::GuardOp>().guard()) {}

  void Run(Frame& frame) const override {
    const int64_t value = Evaluate(guard_.value, frame);
    if (guard_.is_equality ? value == 0 : value >= 0) return;
    Fail<GuardFailure>("expected ", guard_.value, guard_.is_equality ? " == 0" : " >= 0",
                       ", but it is ", value);
  }

 private:
  const Guard guard_;
};

}  // namespace

Instruction MakeSymbolInstruction(const Operation& op, InstructionBuilder& builder) {
  if (op.isa<prim::BindOp>()) return std::make_unique<BindInstruction>(op, builder);
  if (op.isa<prim::ReadOp>()) return std::make_unique<ReadInstruction>(op, builder);
  if (op.isa<prim::GuardOp>()) return std::make_unique<GuardInstruction>(op, builder);
  return nullptr;
}

}  // namespace pir
