// The ops of pd_op that compute nothing: a program's inputs and outputs, and control flow.
#pragma once

#include <string>
#include <vector>

#include "paddle/ir/op_base.h"
#include "paddle/ir/op_trait.h"

namespace pir::pd {

// An input. Inputs are ordered as these ops are. The dtype and rank bind; extents are a hint.
class DataOp : public Op<DataOp, SideEffectTrait> {
 public:
  using Op::Op;
  static const char* name() { return "pd_op.data"; }
  static void Build(Builder& builder, OperationArgument& argument, std::string_view name,
                    Type type);
  void VerifySig() const;

  const std::string& input_name() const;
  Value out() const { return result(0); }
};

// An output. Outputs are ordered as these ops are.
class FetchOp : public Op<FetchOp, SideEffectTrait> {
 public:
  using Op::Op;
  static const char* name() { return "pd_op.fetch"; }
  static void Build(Builder& builder, OperationArgument& argument, Value x, std::string_view name);
  void VerifySig() const;

  const std::string& output_name() const;
  Value x() const { return operand_source(0); }
};

// Runs one of two blocks, each of which ends in a cf.yield of the results. `Build` leaves them
// empty.
class IfOp : public Op<IfOp> {
 public:
  using Op::Op;
  static const char* name() { return "pd_op.if"; }
  static void Build(Builder& builder, OperationArgument& argument, Value cond,
                    const std::vector<Type>& result_types);
  void VerifySig() const;
  void VerifyRegion() const;

  Value cond() const { return operand_source(0); }
  Block& true_block() const { return operation()->region(0).front(); }
  Block& false_block() const { return operation()->region(1).front(); }
};

// While the condition holds, runs the body on the carried values. The body yields the next
// condition and then the next values. `Build` gives the body its arguments, typed as the inputs.
class WhileOp : public Op<WhileOp> {
 public:
  using Op::Op;
  static const char* name() { return "pd_op.while"; }
  static void Build(Builder& builder, OperationArgument& argument, Value cond,
                    const std::vector<Value>& inputs);
  void VerifySig() const;
  void VerifyRegion() const;

  Value cond() const { return operand_source(0); }
  Value input(size_t index) const { return operand_source(index + 1); }
  Block& body() const { return operation()->region(0).front(); }
};

// The model's own name for a value: an input's, a parameter's, or one that the loader recorded.
// Empty if it has none.
std::string TensorName(Value value);
void SetTensorName(Value value, std::string_view name);

}  // namespace pir::pd
