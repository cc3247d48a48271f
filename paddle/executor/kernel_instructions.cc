// The instructions that compute: plain kernels and compiled ones.
#include <algorithm>
#include <unordered_set>

#include "paddle/dialect/cinn_op/cinn_ops.h"
#include "paddle/dialect/op/attributes.h"
#include "paddle/dialect/op/tracer.h"
#include "paddle/dialect/pd_kernel/kernel_dialect.h"
#include "paddle/dialect/pd_op/array_update.h"
#include "paddle/executor/plan.h"

namespace pir {
namespace {

bool IsSymbolic(const Argument& attribute) {
  if (const auto* dim = std::get_if<Dim>(&attribute)) return !dim->is_constant();
  const auto* dims = std::get_if<Shape>(&attribute);
  return dims != nullptr && !IsStatic(*dims);
}

// Applies an op to the tensors at hand. So InferMeta runs every time, whatever the types say, and a
// decomposed op runs all its primitives.
class PhiKernelInstruction final : public InstructionBase {
 public:
  PhiKernelInstruction(PhiKernelOp op, InstructionBuilder& builder)
      : InstructionBase(*op.operation(), builder),
        record_(op.record()),
        attributes_(ReadAttributes(record_, op.attributes())),
        is_inplace_(op.is_inplace() && record_.inplace_arg >= 0 && record_.kernel != nullptr) {
    for (size_t i = 0; i < attributes_.size(); ++i) {
      if (IsSymbolic(attributes_[i])) symbolic_.push_back(i);
      if (record_.args[i].kind != ArgKind::kTensorArray) continue;
      array_arg_ = i;
      array_operand_ = OperandIndex(record_, i);
      array_update_ =
          op.ir_context()->GetOpInfo(record_.name).GetInterfaceImpl<ArrayUpdateInterface>();
    }
  }

  void Run(Frame& frame) const override {
    frame.PollInterrupt();
    VarLists operands(operands_.size());
    std::shared_ptr<Vars> array;  // Kept out of `operands`, which are copied.
    for (size_t i = 0; i < operands.size(); ++i) {
      Variable x = operands_[i].Take(frame.scope);
      if (!x.list) {
        operands[i].emplace_back(std::move(x.tensor));
      } else if (i == array_operand_) {
        array = std::move(x.list);
      } else {
        operands[i] = *x.list;
      }
    }
    try {
      Arguments arguments = BindOperands(record_, attributes_, operands);
      for (const size_t i : symbolic_) EvaluateDims(arguments[i], frame.symbols);
      if (array) return RunOnArray(std::move(array), arguments, frame.scope);
      Store(Apply(arguments), frame.scope);
    } catch (Error& error) {
      Explain(error, Describe(operands));
      throw;
    }
  }

  std::vector<ProfileEntry> Profile(const Frame& frame) const override {
    return {Total(frame,
                  Operation()->dyn_cast<PhiKernelOp>().is_fallback() ? "CPU " + Name() : Name())};
  }

 private:
  VarLists Apply(const Arguments& arguments) const {
    const Var* x = is_inplace_ ? std::get_if<Var>(&arguments[record_.inplace_arg]) : nullptr;
    if (x != nullptr && *x && x->tensor().is_unique()) {
      return RunKernel(record_, arguments, record_.infer_meta(arguments), x->tensor());
    }
    return Tracer::Current().Apply(record_, arguments);
  }

  // The array is changed in place or lent to the op, so that the cost does not grow with it.
  void RunOnArray(std::shared_ptr<Vars> array, Arguments& arguments, Scope& scope) const {
    if (array_update_ != nullptr && array.use_count() == 1) {
      Store(array_update_->update(*array, arguments), scope);
      scope[results_[0]].list = std::move(array);
      return;
    }
    Vars& lent = std::get<Vars>(arguments[array_arg_]);
    lent.swap(*array);
    Store(Apply(arguments), scope);
    lent.swap(*array);
  }

  void Store(VarLists results, Scope& scope) const {
    for (size_t i = 0; i < results_.size(); ++i) {
      if (record_.results[i].kind != ArgKind::kTensor) {
        scope[results_[i]].list = std::make_shared<Vars>(std::move(results[i]));
      } else if (results[i][0]) {
        scope[results_[i]].tensor = results[i][0].tensor();
      }
    }
  }

  std::vector<std::string> Describe(const VarLists& operands) const {
    std::vector<std::string> lines;
    for (size_t i = 0; i < operands.size(); ++i) {
      const Vars& xs = operands[i];
      if (xs.empty() || !xs[0]) continue;
      const Variable x =
          xs.size() == 1 ? Variable{xs[0].tensor()} : Variable{{}, std::make_shared<Vars>(xs)};
      lines.push_back(StrCat(ArgOfOperand(record_, i).name, ": ", x));
    }
    return lines;
  }

  const OpRecord& record_;
  const Arguments attributes_;
  const bool is_inplace_;
  std::vector<size_t> symbolic_;  // The attributes that hold dim expressions.
  size_t array_arg_ = 0;
  std::optional<size_t> array_operand_;
  const ArrayUpdateInterface::Concept* array_update_ = nullptr;
};

// Moves its operands next to each other and back, since a copy of a Tensor allocates.
class CinnJitInstruction final : public InstructionBase {
 public:
  CinnJitInstruction(const ::pir::Operation& op, InstructionBuilder& builder)
      : InstructionBase(op, builder),
        kernel_(op.dyn_cast<cinn::JitKernelOp>().kernel()),
        is_repeated_(operands_.size()) {
    std::unordered_set<int> later;
    for (size_t i = operands_.size(); i-- > 0;)
      is_repeated_[i] = !later.insert(operands_[i].id).second;
  }

  void Run(Frame& frame) const override {
    for (size_t i = 0; i < operands_.size(); ++i) {
      Tensor& x = frame.scope[operands_[i].id].tensor;
      // To the kernel, a tensor that is needed later must not look unique.
      if (!operands_[i].is_last_use) frame.pinned.push_back(x.buffer());
      frame.arguments.push_back(is_repeated_[i] ? Tensor(x) : std::move(x));
    }
    Tensors results = Launch(frame);
    for (size_t i = 0; i < operands_.size(); ++i) {
      frame.scope[operands_[i].id].tensor = std::move(frame.arguments[i]);
    }
    frame.arguments.clear();
    frame.pinned.clear();
    PIR_CHECK(results.size() == results_.size());
    for (size_t i = 0; i < results.size(); ++i)
      frame.scope[results_[i]].tensor = std::move(results[i]);
  }

  std::vector<ProfileEntry> Profile(const Frame& frame) const override {
    std::vector<ProfileEntry> parts = frame.states[Index()].instance->Profile();
    if (parts.empty()) parts.push_back(Total(frame, kernel_.Summary()));
    return parts;
  }

 private:
  Tensors Launch(Frame& frame) const {
    try {
      std::unique_ptr<CompiledKernel::Instance>& instance = frame.states[Index()].instance;
      if (!instance) instance = kernel_.Instantiate(frame.profile);
      return instance->Run(frame.arguments, frame.symbols);
    } catch (Error& error) {
      std::vector<std::string> lines;
      for (const Tensor& x : frame.arguments)
        lines.push_back(StrCat("operand ", lines.size(), ": ", Var(x)));
      Explain(error, lines);
      throw;
    }
  }

  const CompiledKernel& kernel_;
  std::vector<char> is_repeated_;  // Whether a later operand is the same variable.
};

}  // namespace

void EvaluateDims(Argument& attribute, std::span<const int64_t> symbols) {
  if (auto* dim = std::get_if<Dim>(&attribute)) *dim = dim->Evaluate(symbols);
  if (auto* dims = std::get_if<Shape>(&attribute)) {
    for (Dim& dim : *dims) dim = dim.Evaluate(symbols);
  }
}

Instruction MakeKernelInstruction(const Operation& op, InstructionBuilder& builder) {
  if (auto kernel = op.dyn_cast<PhiKernelOp>()) {
    return std::make_unique<PhiKernelInstruction>(kernel, builder);
  }
  if (op.isa<cinn::JitKernelOp>()) return std::make_unique<CinnJitInstruction>(op, builder);
  return nullptr;
}

}  // namespace pir
