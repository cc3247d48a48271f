// What the op classes that are generated from YAML have in common.
#pragma once

#include <variant>
#include <vector>

#include "paddle/dialect/op/record.h"
#include "paddle/ir/builder.h"
#include "paddle/ir/infer_type_interface.h"
#include "paddle/ir/op_base.h"
#include "paddle/ir/op_trait.h"

namespace pir {

// Gives an op's record.
class OpYamlInfoInterface : public OpInterfaceBase<OpYamlInfoInterface> {
 public:
  using OpInterfaceBase::OpInterfaceBase;
  struct Concept {
    const OpRecord& (*record)();
  };
  template <typename ConcreteOp>
  struct Model : Concept {
    Model() : Concept{&ConcreteOp::record} {}
  };

  const OpRecord& record() const { return impl()->record(); }
};

// Null for an op that is not generated.
const OpRecord* RecordOf(OpInfo info);
inline const OpRecord* RecordOf(const Operation* op) { return RecordOf(op->info()); }

// InferMeta by value: the result types that the op would have, given these operands and attributes.
// Operands that are small constants are read. Where a rank would depend on data, the result is an
// unranked tensor of the kernel's dtype.
std::vector<Type> InferResultTypes(IrContext* context, const OpRecord& op,
                                   const std::vector<Value>& operands,
                                   const AttributeMap& attributes);

// The same, as the InferTypeInterface of every generated op.
std::vector<Type> InferTypesFromRecord(OpInfo info, const std::vector<Value>& operands,
                                       const AttributeMap& attributes);

// Asks an existing op what InferTypeInterface tells of one that is yet to be made.
class InferMetaInterface : public OpInterfaceBase<InferMetaInterface> {
 public:
  using OpInterfaceBase::OpInterfaceBase;
  using Concept = InferTypeInterface::Concept;
  template <typename ConcreteOp>
  using Model = InferTypeInterface::Model<ConcreteOp>;

  std::vector<Type> InferMeta(const std::vector<Value>& operands,
                              const AttributeMap& attributes) const {
    return impl()->infer_types(operation()->info(), operands, attributes);
  }
};

// A mutable attribute: an operand, or a literal for which `Build` makes one.
template <typename T>
using ValueOr = std::variant<Value, T>;

// One argument of `Build`.
class BuildArg {
 public:
  // NOLINTBEGIN(google-explicit-constructor)
  BuildArg(Value operand) : operands_{operand} {}
  BuildArg(std::vector<Value> operands) : operands_(std::move(operands)) {}
  BuildArg(Argument literal) : literal_(std::move(literal)) {}
  template <typename T>
  BuildArg(const ValueOr<T>& either)
      : BuildArg(either.index() == 0 ? BuildArg(std::get<0>(either))
                                     : BuildArg(Argument(std::get<1>(either)))) {}
  // NOLINTEND(google-explicit-constructor)

  const std::vector<Value>& operands() const { return operands_; }
  const std::optional<Argument>& literal() const { return literal_; }

 private:
  std::vector<Value> operands_;
  std::optional<Argument> literal_;
};

// Fills `argument` in from one BuildArg for each of the record's arguments.
void BuildFromRecord(const OpRecord& op, Builder& builder, OperationArgument& argument,
                     std::initializer_list<BuildArg> args);

// A `pd_op.full` or `pd_op.full_int_array` that holds a mutable attribute's value.
Value BuildLiteral(Builder& builder, const Argument& literal);

// Checks the counts and kinds of operands and results, and that the attributes can be read.
void VerifyAgainstRecord(const OpRecord& record, const Operation& op);

// The value of the attribute that is argument `index` of the op's record.
Argument AttributeAt(const Operation& op, int index);

}  // namespace pir
