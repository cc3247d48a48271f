// The legacy ProgramDesc: its blocks, variables, inputs, outputs and control flow. All other ops
// are rows of the table in rule.h.
#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>

#include "paddle/dialect/op/generated_op.h"
#include "paddle/dialect/op/types.h"
#include "paddle/formats/legacy/op_translator.h"
#include "paddle/formats/program_file.h"

namespace pir {
namespace legacy {
namespace {

// Null for a variable that can hold no value of ours.
Type TypeOf(IrContext* context, const VarDesc& var) {
  const auto& [dtype, dims] = var.tensor;
  if (var.kind == VarDesc::Kind::kArray) {
    return DenseTensorArrayType::get(context, ToIrType(context, dtype));
  }
  const bool is_tensor = var.kind == VarDesc::Kind::kTensor && dtype != DataType::kUndefined;
  return is_tensor && dims.size() <= Tensor::kMaxRank ? DeclaredTensorType(context, dtype, dims)
                                                      : Type();
}

// The operand, if `value` is the result of that op on a bool.
Value BoolOperandOf(Value value, std::string_view op_name) {
  const Operation* op = value.defining_op();
  const bool matches =
      op != nullptr && op->name() == op_name && DataTypeOf(op->operand_type(0)) == DataType::kBool;
  return matches ? op->operand_source(0) : Value();
}

class Translator {
 public:
  using Method = void (Translator::*)(OpTranslator& op);

  Translator(Importer& importer, const std::vector<BlockDesc>& blocks)
      : importer_(importer), ssa_(importer.ssa()), blocks_(blocks), is_used_(blocks.size()) {}

  // Null for an op of the table.
  static Method SpecialMethod(std::string_view name) {
    using Entry = std::pair<std::string_view, Method>;
    constexpr Entry kMethods[] = {{"feed", &Translator::Feed},
                                  {"fetch", &Translator::Fetch},
                                  {"while", &Translator::While},
                                  {"conditional_block", &Translator::ConditionalBlock},
                                  {"conditional_block_infer", &Translator::ConditionalBlock},
                                  {"select_input", &Translator::SelectInput},
                                  {"select_output", &Translator::SelectOutput}};
    const auto* found = std::ranges::find(kMethods, name, &Entry::first);
    return found != std::end(kMethods) ? found->second : nullptr;
  }

  void TranslateBlock(int64_t index) {
    PIR_REQUIRE(index >= 0 && index < std::ssize(blocks_), "there is no block ", index);
    PIR_REQUIRE(!is_used_[index], "block ", index, " is the body of two ops");
    is_used_[index] = true;
    const BlockDesc& block = blocks_[index];
    scopes_.emplace_back().reserve(block.vars.size());
    for (const VarDesc& var : block.vars) Declare(var);
    for (size_t i = 0; i < block.ops.size(); ++i) {
      if (!feeds_.empty() && block.ops[i].type != "feed") AddInputs();
      try {
        TranslateOp(block.ops[i]);
      } catch (Error& error) {
        error.AddContext(StrCat("op ", i, " (", block.ops[i].type, ")"));
        throw;
      }
    }
    AddInputs();
    scopes_.pop_back();
  }

 private:
  void TranslateOp(const OpDesc& desc) {
    const auto resolve = [&](std::string_view name) {
      const SsaVariable* variable = Find(name);
      PIR_REQUIRE(variable != nullptr, "the variable ", name, " is not declared");
      return *variable;
    };
    OpTranslator op(importer_, desc, resolve);
    if (const Method method = SpecialMethod(desc.type)) return (this->*method)(op);
    op.Translate(*FindRule(desc.type));
  }

  void Declare(const VarDesc& var) {
    if (var.persistable && Find(var.name) != nullptr) return;
    const SsaVariable variable =
        ssa_.Declare(std::string(var.name), TypeOf(importer_.context(), var));
    scopes_.back().emplace(var.name, variable);
    if (var.persistable) ssa_.Write(variable, importer_.FindParameter(var.name));
  }

  const SsaVariable* Find(std::string_view name) const {
    for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
      if (const auto found = scope->find(name); found != scope->end()) return &found->second;
    }
    return nullptr;
  }

  // The feeds come first, but not in the order of the inputs.
  void Feed(OpTranslator& op) { feeds_.emplace(op.Int("col", 0), op.OutputVariable("Out")); }

  void AddInputs() {
    for (const auto& [position, input] : std::exchange(feeds_, {})) {
      ssa_.Write(input, importer_.AddInput(ssa_.name(input), ssa_.declared_type(input)));
    }
  }

  void Fetch(OpTranslator& op) {
    importer_.AddOutput(op.Int("col", 0), ssa_.name(op.InputVariable("X")), op.Input("X"));
  }

  void While(OpTranslator& op) {
    ssa_.While(op.InputVariable("Condition"), [&] { TranslateBlock(op.Int("sub_block", -1)); });
  }

  // An if/else is saved as a block on `c`, a block on `not c`, and a select_input on `int(c)` for
  // each result. All are traced back to `c`, so that the SSA builder makes them one op.
  void If(Value condition, SsaBuilder::Body then_body, SsaBuilder::Body else_body) {
    constexpr int kMaxNegations = 4;  // `if not c` has two.
    for (int i = 0; i < kMaxNegations; ++i) {
      const Value negated = BoolOperandOf(condition, "pd_op.logical_not");
      if (!negated) break;
      condition = negated;
      std::swap(then_body, else_body);
    }
    ssa_.If(condition, then_body, else_body);
  }

  void ConditionalBlock(OpTranslator& op) {
    const Value condition = op.Int("is_scalar_condition", 0) ? op.Input("Cond") : NoneIsEmpty(op);
    If(condition, [&] { TranslateBlock(op.Int("sub_block", -1)); }, [] {});
  }

  Value NoneIsEmpty(OpTranslator& op) {
    Value any;
    for (const SsaVariable input : op.Inputs(op.HasInput("Input") ? "Input" : "Cond")) {
      const Value is_empty = Predicate("is_empty", {ssa_.Read(input)});
      any = any ? Predicate("logical_or", {any, is_empty}) : is_empty;
    }
    return Predicate("logical_not", {any});
  }

  // Out = X[Mask]. The others may never have been written.
  void SelectInput(OpTranslator& op) {
    const std::vector<SsaVariable> choices = op.Inputs("X");
    const SsaVariable out = op.OutputVariable("Out");
    const auto choose = [&](size_t index) { ssa_.Write(out, ssa_.ReadOrZero(choices[index])); };
    const Value mask = op.Input("Mask");
    if (choices.size() == 2) return If(MaskIs(mask, 1), [&] { choose(1); }, [&] { choose(0); });
    choose(0);
    for (size_t i = 1; i < choices.size(); ++i) If(MaskIs(mask, i), [&] { choose(i); }, [] {});
  }

  // Out[Mask] = X.
  void SelectOutput(OpTranslator& op) {
    const std::vector<SsaVariable> choices = op.Outputs("Out");
    const Value x = op.Input("X");
    const Value mask = op.Input("Mask");
    for (size_t i = 0; i < choices.size(); ++i) {
      If(MaskIs(mask, i), [&] { ssa_.Write(choices[i], x); }, [] {});
    }
  }

  Value MaskIs(Value mask, int64_t index) {
    const Value condition = BoolOperandOf(mask, "pd_op.cast");
    if (condition && index == 1) return condition;
    Builder builder = importer_.builder();
    return Predicate("equal", {mask, BuildLiteral(builder, index)});
  }

  Value Predicate(std::string_view op, const std::vector<Value>& operands) {
    IrContext* context = importer_.context();
    return importer_.Create(op, operands, UnrankedTensorType::get(context, BoolType::get(context)));
  }

  Importer& importer_;
  SsaBuilder& ssa_;
  const std::vector<BlockDesc>& blocks_;
  std::vector<bool> is_used_;
  std::vector<std::unordered_map<std::string_view, SsaVariable>> scopes_;
  std::multimap<int64_t, SsaVariable> feeds_;
};

class LegacyProgram final : public ProgramFile {
 public:
  explicit LegacyProgram(std::string bytes)
      : bytes_(std::move(bytes)), blocks_(ParseProgramDesc(bytes_)) {}

  std::set<std::string> UnsupportedOps(IrContext* context) const override {
    std::set<std::string_view> types;
    for (const BlockDesc& block : blocks_) {
      for (const OpDesc& op : block.ops) types.insert(op.type);
    }
    std::set<std::string> unsupported;
    for (const std::string_view type : types) {
      if (Translator::SpecialMethod(type) != nullptr) continue;
      const Rule* rule = FindRule(type);
      if (rule == nullptr || FindRecord(context, Pattern(rule->pattern, type).op) == nullptr) {
        unsupported.emplace(type);
      }
    }
    return unsupported;
  }

  ModelOutline Outline(IrContext* context) const override {
    ModelOutline outline;
    std::unordered_map<std::string_view, Type> types;
    for (const VarDesc& var : blocks_[0].vars) {
      types.emplace(var.name, TypeOf(context, var));
      if (var.persistable && var.kind == VarDesc::Kind::kTensor) {
        outline.weight_elements += ElementCount(var.tensor.dims);
      }
    }
    const auto add_port = [&](ModelOutline::Ports& ports, const std::vector<SlotDesc>& slots) {
      if (!slots.empty()) ports.emplace_back(slots[0].variables[0], types[slots[0].variables[0]]);
    };
    for (const BlockDesc& block : blocks_) {
      for (const OpDesc& op : block.ops) {
        if (op.type == "feed") {
          add_port(outline.inputs, op.outputs);
        } else if (op.type == "fetch") {
          add_port(outline.outputs, op.inputs);
        } else {
          ++outline.op_counts[std::string(op.type)];
        }
      }
    }
    return outline;
  }

  // Paddle's exporter stores the weights of all blocks, but its predictor only those of the first.
  WeightDeclarations DeclaredWeights() const override {
    WeightDeclarations weights;
    for (const BlockDesc& block : blocks_) {
      for (const VarDesc& var : block.vars) {
        if (!var.persistable || var.kind == VarDesc::Kind::kPlumbing) continue;
        if (var.kind != VarDesc::Kind::kTensor) {
          Throw<Unimplemented>("the weight ", var.name, " is not a dense tensor");
        }
        weights.emplace(var.name, WeightDeclaration{var.tensor.dims, &block != blocks_.data()});
      }
    }
    return weights;
  }

  void Import(Importer& importer) const override {
    Translator(importer, blocks_).TranslateBlock(0);
  }

 private:
  std::string bytes_;
  std::vector<BlockDesc> blocks_;
};

}  // namespace
}  // namespace legacy

std::unique_ptr<ProgramFile> ParseLegacyProgram(std::string bytes) {
  return std::make_unique<legacy::LegacyProgram>(std::move(bytes));
}

}  // namespace pir
