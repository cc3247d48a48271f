#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "paddle/ir/op_base.h"
#include "paddle/ir/op_trait.h"

namespace pir {

// The top of a program: one region of one block.
class ModuleOp : public Op<ModuleOp> {
 public:
  using Op::Op;
  static const char* name() { return "builtin.module"; }
  static constexpr uint32_t attributes_num = 1;
  static constexpr const char* attributes_name[] = {"program"};
  static void Build(Builder& builder, OperationArgument& argument, Program* program);
  void VerifySig() const;
  void VerifyRegion() const;

  Program* program() const;
  Block& block() const { return operation()->region(0).front(); }
};

// Reads one of the program's parameters.
class ParameterOp : public Op<ParameterOp> {
 public:
  using Op::Op;
  static const char* name() { return "builtin.parameter"; }
  static constexpr uint32_t attributes_num = 1;
  static constexpr const char* attributes_name[] = {"parameter_name"};
  static void Build(Builder& builder, OperationArgument& argument, std::string_view param_name,
                    Type type);
  void VerifySig() const;

  const std::string& param_name() const;
  Value out() const { return result(0); }
};

class SetParameterOp : public Op<SetParameterOp, SideEffectTrait> {
 public:
  using Op::Op;
  static const char* name() { return "builtin.set_parameter"; }
  static constexpr uint32_t attributes_num = 1;
  static constexpr const char* attributes_name[] = {"parameter_name"};
  static void Build(Builder& builder, OperationArgument& argument, Value input,
                    std::string_view param_name);
  void VerifySig() const;

  const std::string& param_name() const;
  Value input() const { return operand_source(0); }
};

// Publishes a value under a name.
class ShadowOutputOp : public Op<ShadowOutputOp, SideEffectTrait> {
 public:
  using Op::Op;
  static const char* name() { return "builtin.shadow_output"; }
  static constexpr uint32_t attributes_num = 1;
  static constexpr const char* attributes_name[] = {"output_name"};
  static void Build(Builder& builder, OperationArgument& argument, Value input,
                    std::string_view output_name);
  void VerifySig() const;

  const std::string& output_name() const;
  Value input() const { return operand_source(0); }
};

class ConstantOp : public Op<ConstantOp> {
 public:
  using Op::Op;
  static const char* name() { return "builtin.constant"; }
  static constexpr uint32_t attributes_num = 1;
  static constexpr const char* attributes_name[] = {"value"};
  static void Build(Builder& builder, OperationArgument& argument, Attribute value, Type type);
  void VerifySig() const;

  Attribute value() const { return attribute("value"); }
  Value out() const { return result(0); }
};

// Packs values into one of VectorType.
class CombineOp : public Op<CombineOp> {
 public:
  using Op::Op;
  static const char* name() { return "builtin.combine"; }
  static void Build(Builder& builder, OperationArgument& argument,
                    const std::vector<Value>& inputs);
  void VerifySig() const;

  std::vector<Value> inputs() const { return operation()->operands_source(); }
  Value out() const { return result(0); }
};

// One element of a vector.
class SliceOp : public Op<SliceOp> {
 public:
  using Op::Op;
  static const char* name() { return "builtin.slice"; }
  static constexpr uint32_t attributes_num = 1;
  static constexpr const char* attributes_name[] = {"index"};
  static void Build(Builder& builder, OperationArgument& argument, Value input, int32_t index);
  void VerifySig() const;

  Value input() const { return operand_source(0); }
  int32_t index() const;
  Value out() const { return result(0); }
};

// All the elements of a vector.
class SplitOp : public Op<SplitOp> {
 public:
  using Op::Op;
  static const char* name() { return "builtin.split"; }
  static void Build(Builder& builder, OperationArgument& argument, Value input);
  void VerifySig() const;

  Value input() const { return operand_source(0); }
  std::vector<Value> outputs() const { return operation()->results(); }
};

}  // namespace pir
