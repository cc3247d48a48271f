// Builds a program from either format: its ops, inputs, outputs and parameters.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "paddle/dialect/op/record.h"
#include "paddle/formats/ssa_builder.h"
#include "paddle/formats/weights.h"
#include "paddle/ir/program.h"

namespace pir {

// The record of `pd_op.<name>`, or null.
const OpRecord* FindRecord(IrContext* context, std::string_view name);

// The type of a tensor as a file declares it, where any negative extent is dynamic.
Type DeclaredTensorType(IrContext* context, DataType dtype, Ints dims);

// Gives the attribute that a file has for an argument, or null.
using AttributeSource = FunctionRef<Attribute(const ArgRecord&)>;

class Importer {
 public:
  Importer(IrContext* context, const Weights& weights);

  IrContext* context() const { return program_->ir_context(); }
  SsaBuilder& ssa() { return ssa_; }
  Builder builder() const { return ssa_.builder(); }

  // Appends an op, made to fit its record. `operands` go in order to the arguments that are
  // operands. One that is null or left out is made from the attribute of its name or its default,
  // if it is a mutable attribute. `result_types` is cut or padded to the record's results; if it is
  // empty, the types are inferred.
  Operation* Create(const OpRecord& record, const std::vector<Value>& operands,
                    AttributeSource attributes, std::vector<Type> result_types = {});
  // An op whose attributes all have their defaults. Returns its first result.
  Value Create(std::string_view name, const std::vector<Value>& operands, Type result_type);
  Value Combine(const std::vector<Value>& tensors);
  // Throws Unimplemented if there is no such op.
  const OpRecord& Record(std::string_view name) const;

  // Null unless that weight was stored.
  Value FindParameter(std::string_view name) const;
  Value AddInput(std::string_view name, Type type);
  void AddOutput(int64_t position, std::string_view name, Value value);

  // The verified program, without dead code and the weights that only it used.
  std::unique_ptr<Program> Finish();

 private:
  struct Output {
    std::string name;
    Value value;
  };

  std::unique_ptr<Program> program_;
  SsaBuilder ssa_;
  std::map<std::string, Value, std::less<>> parameters_;
  std::set<std::string, std::less<>> input_names_;
  std::multimap<int64_t, Output> outputs_;
};

}  // namespace pir
