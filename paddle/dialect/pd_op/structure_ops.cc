#include "paddle/dialect/pd_op/structure_ops.h"

#include "paddle/common/errors.h"
#include "paddle/ir/builder.h"
#include "paddle/ir/builtin_op.h"
#include "paddle/ir/control_flow_op.h"

namespace pir::pd {
namespace {

constexpr std::string_view kTensorName = "tensor_name";

const std::string& NameOf(const Operation* op) {
  const auto name = op->attribute<StrAttribute>("name");
  PIR_REQUIRE(name, "the attribute name must be a string");
  return name.data();
}

void VerifyBody(const Region& region, size_t arguments, size_t yielded) {
  PIR_REQUIRE(region.size() == 1, "a region must have one block");
  const Block& block = region.front();
  PIR_REQUIRE(block.args_size() == arguments, "a block has ", block.args_size(),
              " arguments instead of ", arguments);
  PIR_REQUIRE(!block.empty() && block.back().isa<YieldOp>(), "a block must end in cf.yield");
  PIR_REQUIRE(block.back().num_operands() == yielded, "a block yields ",
              block.back().num_operands(), " values instead of ", yielded);
}

}  // namespace

void DataOp::Build(Builder& builder, OperationArgument& argument, std::string_view name,
                   Type type) {
  argument.AddAttribute("name", builder.str_attr(name));
  argument.AddOutput(type);
}

void DataOp::VerifySig() const {
  VerifyCounts(operation(), 0, 1);
  NameOf(operation());
}

const std::string& DataOp::input_name() const { return NameOf(operation()); }

void FetchOp::Build(Builder& builder, OperationArgument& argument, Value x, std::string_view name) {
  argument.AddInput(x);
  argument.AddAttribute("name", builder.str_attr(name));
}

void FetchOp::VerifySig() const {
  VerifyCounts(operation(), 1, 0);
  PIR_REQUIRE(x(), "the output ", NameOf(operation()), " has no value");
  NameOf(operation());
}

const std::string& FetchOp::output_name() const { return NameOf(operation()); }

void IfOp::Build(Builder& /*builder*/, OperationArgument& argument, Value cond,
                 const std::vector<Type>& result_types) {
  argument.AddInput(cond);
  argument.AddOutputs(result_types);
  argument.AddRegion().emplace_back();
  argument.AddRegion().emplace_back();
}

void IfOp::VerifySig() const {
  VerifyCounts(operation(), 1, kAnyCount, 2);
  PIR_REQUIRE(cond(), "the condition is absent");
}

void IfOp::VerifyRegion() const {
  for (const Region& region : operation()->regions()) VerifyBody(region, 0, num_results());
}

void WhileOp::Build(Builder& /*builder*/, OperationArgument& argument, Value cond,
                    const std::vector<Value>& inputs) {
  argument.AddInput(cond);
  argument.AddInputs(inputs);
  argument.AddOutputs(TypesOf(inputs));
  argument.AddRegion().emplace_back().AddArgs(TypesOf(inputs));
}

void WhileOp::VerifySig() const {
  VerifyCounts(operation(), static_cast<int>(num_results()) + 1, kAnyCount, 1);
  PIR_REQUIRE(cond(), "the condition is absent");
}

void WhileOp::VerifyRegion() const {
  VerifyBody(operation()->region(0), num_results(), num_results() + 1);
}

std::string TensorName(Value value) {
  if (auto name = value.attribute<StrAttribute>(kTensorName)) return name.data();
  if (auto data = value.defining_op<DataOp>()) return data.input_name();
  if (auto parameter = value.defining_op<ParameterOp>()) return parameter.param_name();
  return {};
}

void SetTensorName(Value value, std::string_view name) {
  IrContext* context = value.type().ir_context();
  value.set_attribute(kTensorName, StrAttribute::get(context, std::string(name)));
}

}  // namespace pir::pd
