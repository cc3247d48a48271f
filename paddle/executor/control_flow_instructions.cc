// A yield stores straight into the results of its `if` or `while`. A loop moves them on to the
// body's arguments, so the body may yield its arguments in any order.
#include "paddle/dialect/pd_op/structure_ops.h"
#include "paddle/executor/plan.h"
#include "paddle/ir/control_flow_op.h"

namespace pir {
namespace {

class ConditionalInstruction : public InstructionBase {
 protected:
  using InstructionBase::InstructionBase;

  bool IsTrue(const Variable& condition) const {
    const Tensor& x = condition.tensor;
    if (x.numel() != 1) Fail("the condition must have one element, but is ", condition);
    return x.dtype() == DataType::kBool ? *x.data<uint8_t>() != 0 : x.At(0).ToDouble() != 0;
  }
};

class IfInstruction final : public ConditionalInstruction {
 public:
  IfInstruction(const ::pir::Operation& op, InstructionBuilder& builder)
      : ConditionalInstruction(op, builder),
        true_block_(builder.Build(op.dyn_cast<pd::IfOp>().true_block())),
        false_block_(builder.Build(op.dyn_cast<pd::IfOp>().false_block())) {}

  void Run(Frame& frame) const override {
    (IsTrue(frame.scope[operands_[0].id]) ? true_block_ : false_block_).Run(frame);
  }

 private:
  const InstructionBlock true_block_;
  const InstructionBlock false_block_;
};

class WhileInstruction final : public ConditionalInstruction {
 public:
  WhileInstruction(const ::pir::Operation& op, InstructionBuilder& builder)
      : ConditionalInstruction(op, builder),
        condition_(builder.info().GetConditionId(&op)),
        arguments_(builder.Ids(op.dyn_cast<pd::WhileOp>().body().args())),
        body_(builder.Build(op.dyn_cast<pd::WhileOp>().body())) {}

  void Run(Frame& frame) const override {
    Scope& scope = frame.scope;
    bool goes_on = IsTrue(scope[operands_[0].id]);
    for (size_t i = 0; i < results_.size(); ++i) scope[results_[i]] = operands_[i + 1].Take(scope);
    while (goes_on) {
      frame.PollInterrupt();
      for (size_t i = 0; i < results_.size(); ++i) {
        scope[arguments_[i]] = std::exchange(scope[results_[i]], {});
      }
      body_.Run(frame);
      goes_on = IsTrue(std::exchange(scope[condition_], {}));
    }
  }

 private:
  const int condition_;
  const std::vector<int> arguments_;
  const InstructionBlock body_;
};

class YieldInstruction final : public InstructionBase {
 public:
  YieldInstruction(const ::pir::Operation& op, InstructionBuilder& builder)
      : InstructionBase(op, builder), targets_(builder.Ids(op.GetParentOp()->results())) {
    if (op.GetParentOp()->isa<pd::WhileOp>()) {
      targets_.insert(targets_.begin(), builder.info().GetConditionId(op.GetParentOp()));
    }
    if (targets_.size() != operands_.size()) Fail("expected ", targets_.size(), " values");
  }

  void Run(Frame& frame) const override {
    for (size_t i = 0; i < targets_.size(); ++i)
      frame.scope[targets_[i]] = operands_[i].Take(frame.scope);
  }

 private:
  std::vector<int> targets_;
};

}  // namespace

Instruction MakeControlFlowInstruction(const Operation& op, InstructionBuilder& builder) {
  if (op.isa<pd::IfOp>()) return std::make_unique<IfInstruction>(op, builder);
  if (op.isa<pd::WhileOp>()) return std::make_unique<WhileInstruction>(op, builder);
  if (op.isa<YieldOp>()) return std::make_unique<YieldInstruction>(op, builder);
  return nullptr;
}

}  // namespace pir
