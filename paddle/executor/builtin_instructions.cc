// The instructions that only pass tensors on: in, out, to a tap, and into and out of a vec.
#include <algorithm>

#include "paddle/dialect/pd_kernel/kernel_dialect.h"
#include "paddle/dialect/pd_op/structure_ops.h"
#include "paddle/dialect/pd_op/tap_op.h"
#include "paddle/dialect/prim/symbol_ops.h"
#include "paddle/executor/plan.h"
#include "paddle/gpu/memory.h"
#include "paddle/ir/builtin_type.h"

namespace pir {
namespace {

// Whether the host itself never reads the value.
bool IsOnlyUploaded(Value value) {
  return std::ranges::all_of(value.uses(), [](OpOperand use) {
    const Operation& user = *use.owner();
    return user.isa<prim::BindOp>() ? IsOnlyUploaded(user.result(0))
                                    : CopyDestination(user) == Place::kGPU;
  });
}

// The program takes its inputs to be on the host. One that comes on a GPU stays there if it can.
class DataInstruction final : public InstructionBase {
 public:
  DataInstruction(const ::pir::Operation& op, InstructionBuilder& builder)
      : InstructionBase(op, builder),
        input_(builder.AddInput(op.dyn_cast<pd::DataOp>().input_name())),
        is_only_uploaded_(IsOnlyUploaded(op.result(0))) {}

  // The caller's own reference keeps the tensor from ever looking unique.
  void Run(Frame& frame) const override {
    const Tensor& input = frame.inputs[input_];
    frame.scope[results_[0]].tensor = is_only_uploaded_ ? input : gpu::OnHost(input);
  }

 private:
  const size_t input_;
  const bool is_only_uploaded_;
};

class FetchInstruction final : public InstructionBase {
 public:
  FetchInstruction(const ::pir::Operation& op, InstructionBuilder& builder)
      : InstructionBase(op, builder),
        name_(op.dyn_cast<pd::FetchOp>().output_name()),
        output_(builder.AddOutput(name_)) {}

  void Run(Frame& frame) const override {
    Variable x = operands_[0].Take(frame.scope);
    if (!x.tensor) Fail("the output ", name_, " must be one tensor, but is ", x);
    frame.outputs[output_] = std::move(x.tensor);
  }

 private:
  const std::string& name_;
  const size_t output_;
};

class TapInstruction final : public InstructionBase {
 public:
  TapInstruction(const ::pir::Operation& op, InstructionBuilder& builder)
      : InstructionBase(op, builder),
        op_label_(op.dyn_cast<pd::TapOp>().op_label()),
        name_(op.dyn_cast<pd::TapOp>().tensor_name()) {}

  void Run(Frame& frame) const override {
    const Tensor& x = frame.scope[operands_[0].id].tensor;
    if (x && frame.hooks->tap) frame.hooks->tap(op_label_, name_, x);
  }

 private:
  const std::string& op_label_;
  const std::string& name_;
};

class BuiltinCombineInstruction final : public InstructionBase {
 public:
  using InstructionBase::InstructionBase;

  void Run(Frame& frame) const override {
    auto list = std::make_shared<Vars>();
    list->reserve(operands_.size());
    for (const Operand& operand : operands_) {
      Variable x = operand.Take(frame.scope);
      if (x.list) Fail<Unimplemented>("a vec cannot hold a list");
      list->emplace_back(std::move(x.tensor));
    }
    frame.scope[results_[0]].list = std::move(list);
  }
};

// builtin.split, and builtin.slice, which has one result and says where it is.
class BuiltinUnpackInstruction final : public InstructionBase {
 public:
  BuiltinUnpackInstruction(const ::pir::Operation& op, InstructionBuilder& builder)
      : InstructionBase(op, builder),
        first_(op.isa<SliceOp>() ? op.dyn_cast<SliceOp>().index() : 0),
        size_(op.operand_type(0).dyn_cast<VectorType>().size()) {}

  void Run(Frame& frame) const override {
    const Variable& x = frame.scope[operands_[0].id];
    if (!x.list || x.list->size() != size_) Fail("expected ", size_, " tensors, but got ", x);
    for (size_t i = 0; i < results_.size(); ++i) {
      const Var& element = (*x.list)[first_ + i];
      if (element) frame.scope[results_[i]].tensor = element.tensor();
    }
  }

 private:
  const size_t first_;
  const size_t size_;
};

}  // namespace

Instruction MakeBuiltinInstruction(const Operation& op, InstructionBuilder& builder) {
  if (op.isa<pd::DataOp>()) return std::make_unique<DataInstruction>(op, builder);
  if (op.isa<pd::FetchOp>()) {
    PIR_REQUIRE(op.GetParentOp()->isa<ModuleOp>(), "an output cannot be inside an if or a while");
    return std::make_unique<FetchInstruction>(op, builder);
  }
  if (op.isa<pd::TapOp>()) return std::make_unique<TapInstruction>(op, builder);
  if (op.isa<CombineOp>()) return std::make_unique<BuiltinCombineInstruction>(op, builder);
  if (op.isa<SplitOp>() || op.isa<SliceOp>())
    return std::make_unique<BuiltinUnpackInstruction>(op, builder);
  return nullptr;
}

}  // namespace pir
