#pragma once

#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "paddle/formats/importer.h"
#include "paddle/formats/legacy/program_desc.h"
#include "paddle/formats/legacy/rule.h"

namespace pir::legacy {

// Translates one legacy op. A rule's function may change the op's inputs and attributes, and then
// emits its own pattern or another.
class OpTranslator {
 public:
  using Resolve = FunctionRef<SsaVariable(std::string_view name)>;

  // `resolve` must outlive it.
  OpTranslator(Importer& importer, const OpDesc& op, Resolve resolve);

  void Translate(const Rule& rule);

  // Makes the pattern's op, and writes its results to the output variables.
  void Emit() { Emit(pattern_); }
  void Emit(std::string_view pattern);
  // Makes the pattern's op, whose results are only steps on the way.
  Operation* Compute() { return Compute(pattern_); }
  Operation* Compute(std::string_view pattern);

  bool HasInput(std::string_view slot) const;
  // The variables of a slot, of which there must be some, or just one.
  std::vector<SsaVariable> Inputs(std::string_view slot);
  std::vector<SsaVariable> Outputs(std::string_view slot) const;
  SsaVariable InputVariable(std::string_view slot) { return Only(Inputs(slot), slot); }
  SsaVariable OutputVariable(std::string_view slot) const { return Only(Outputs(slot), slot); }
  Value Input(std::string_view slot) { return importer_.ssa().Read(InputVariable(slot)); }
  bool InputIsArray(std::string_view slot);
  void SetInput(std::string_view slot, Value value) { new_inputs_[slot] = value; }
  Value ReadOutput(std::string_view slot) { return importer_.ssa().Read(OutputVariable(slot)); }

  int64_t Int(std::string_view name, int64_t otherwise) const;
  double Float(std::string_view name, double otherwise) const;
  Ints IntList(std::string_view name) const;  // Empty if absent.
  void SetAttr(std::string_view name, Argument value) { new_attrs_[name] = std::move(value); }

 private:
  static SsaVariable Only(const std::vector<SsaVariable>& variables, std::string_view slot);

  std::vector<SsaVariable> ResolveSlot(const std::vector<SlotDesc>& slots,
                                       std::string_view slot) const;
  Operation* Create(const Pattern& pattern, bool types_from_outputs);
  Value Operand(std::string_view sources, const ArgRecord* arg);
  Value ReadAll(const Names& names, const ArgRecord* arg);
  std::optional<Argument> FindAttr(std::string_view name) const;
  Attribute AttributeFor(std::string_view sources, const ArgRecord& arg) const;
  Argument AttrAs(std::string_view name, ArgKind kind, Argument otherwise) const;
  Type ResultType(std::string_view slot, ArgKind kind, const std::vector<Value>& operands) const;
  void WriteOutput(const Pattern::Result& output, Value result, bool is_first);
  void RefuseFusion() const;

  Importer& importer_;
  const OpDesc& op_;
  Resolve resolve_;
  std::string_view pattern_;
  Names mentioned_;  // Input slots.
  std::map<std::string_view, Value> new_inputs_;
  std::map<std::string_view, Argument> new_attrs_;
};

}  // namespace pir::legacy
