#include "paddle/ir/verify.h"

#include "paddle/common/errors.h"
#include "paddle/ir/op_trait.h"
#include "paddle/ir/operation.h"
#include "paddle/ir/program.h"

namespace pir {
namespace {

using PlaceFn = FunctionRef<std::string(const Operation&)>;

bool IsVisibleAt(Value value, const Operation* user) {
  const Block* home = value.GetParentBlock();
  while (user && user->GetParent() != home) user = user->GetParentOp();
  if (!user || !home) return false;
  return !value.defining_op() || value.defining_op()->IsBeforeInBlock(user);
}

void VerifyPosition(const Operation& op) {
  for (uint32_t i = 0; i < op.num_operands(); ++i) {
    Value value = op.operand_source(i);
    if (!value || IsVisibleAt(value, &op)) continue;
    Throw(op.name(), ": operand ", i, " is not defined before this use; it is ",
          value.defining_op() ? "a result of " + value.defining_op()->name()
                              : "an argument of another block");
  }
  PIR_REQUIRE(!op.next() || !op.HasTrait<TerminatorTrait>(), op.name(),
              ": must be the last op of its block");
}

// Handles of different contexts never compare equal, so mixing them would fail obscurely later.
void VerifyContext(const Operation& op, const IrContext* context) {
  auto require = [&](const IrContext* found, const auto&... what) {
    PIR_REQUIRE(!found || !context || found == context, op.name(), ": ", what...,
                " belongs to another context");
  };
  require(op.ir_context(), "the op");
  for (uint32_t i = 0; i < op.num_results(); ++i) {
    require(op.result_type(i).ir_context(), "the type of result ", i);
  }
  for (const auto& [key, value] : op.attributes()) {
    require(value.ir_context(), "attribute '", key, "'");
  }
  for (const Block* block : op.blocks()) {
    for (Value arg : block->args()) require(arg.type().ir_context(), "a block argument's type");
  }
}

void VerifyTree(Operation* op, const IrContext* context, bool recursive, PlaceFn place) {
  auto check = [&](FunctionRef<void()> action) {
    try {
      action();
    } catch (Error& error) {
      if (std::string text = place(*op); !text.empty()) error.AddContext(text);
      throw;
    }
  };
  check([&] {
    VerifyContext(*op, context);
    VerifyPosition(*op);
    op->info().VerifySig(op);
  });
  if (recursive) {
    for (Block* block : op->blocks()) {
      for (Operation& nested : *block) VerifyTree(&nested, context, recursive, place);
    }
  }
  check([&] { op->info().VerifyRegion(op); });
}

// "op 3" for the fourth op that is printed within the outermost one.
std::string PlaceInPrintOrder(const Operation& faulty) {
  Operation* top = faulty.GetParentOp();
  if (!top) return "";
  while (top->GetParentOp()) top = top->GetParentOp();
  std::string place;
  int64_t index = -1;
  auto visit = [&](Operation* op) {
    if (op == &faulty) place = StrCat("op ", index);
    ++index;
  };
  top->Walk(visit, WalkOrder::kPreOrder);
  return place;
}

}  // namespace

void Verify(Operation* op, PlaceFn place) { VerifyTree(op, op->ir_context(), true, place); }

void Verify(Operation* op, bool recursive) {
  VerifyTree(op, op->ir_context(), recursive, &PlaceInPrintOrder);
}

void Verify(const Program& program) { Verify(program.module_op()); }

}  // namespace pir
