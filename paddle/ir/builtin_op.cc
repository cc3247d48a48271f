#include "paddle/ir/builtin_op.h"

#include "paddle/common/errors.h"
#include "paddle/ir/builder.h"

namespace pir {
namespace {

template <typename AttrT>
decltype(auto) Required(const Operation* op, std::string_view key) {
  auto attribute = op->attribute<AttrT>(key);
  PIR_REQUIRE(attribute, "expected an attribute '", key, "' of kind ", AttrT::name(), ", but got ",
              op->attribute(key));
  return attribute.data();
}

VectorType RequireVector(Value value) {
  auto type = value.type().dyn_cast<VectorType>();
  PIR_REQUIRE(type, "expected a value of vec type, but got ", value.type());
  return type;
}

void RequireElements(Value vector, const std::vector<Value>& elements) {
  PIR_REQUIRE(RequireVector(vector).data() == TypesOf(elements), vector.type(),
              " does not match the element types ", TypesOf(elements));
}

}  // namespace

void ModuleOp::Build(Builder& builder, OperationArgument& argument, Program* program) {
  argument.AddAttribute("program", builder.pointer_attr(program));
  argument.AddRegion().emplace_back();
}

void ModuleOp::VerifySig() const {
  VerifyCounts(*this, 0, 0, 1);
  Required<PointerAttribute>(*this, "program");
}

void ModuleOp::VerifyRegion() const {
  size_t blocks = operation()->region(0).size();
  PIR_REQUIRE(blocks == 1, "expected 1 block, but got ", blocks);
}

Program* ModuleOp::program() const {
  return static_cast<Program*>(Required<PointerAttribute>(*this, "program"));
}

void ParameterOp::Build(Builder& builder, OperationArgument& argument, std::string_view param_name,
                        Type type) {
  argument.AddAttribute("parameter_name", builder.str_attr(param_name));
  argument.AddOutput(type);
}

void ParameterOp::VerifySig() const {
  VerifyCounts(*this, 0, 1);
  Required<StrAttribute>(*this, "parameter_name");
}

const std::string& ParameterOp::param_name() const {
  return Required<StrAttribute>(*this, "parameter_name");
}

void SetParameterOp::Build(Builder& builder, OperationArgument& argument, Value input,
                           std::string_view param_name) {
  argument.AddInput(input);
  argument.AddAttribute("parameter_name", builder.str_attr(param_name));
}

void SetParameterOp::VerifySig() const {
  VerifyCounts(*this, 1, 0);
  Required<StrAttribute>(*this, "parameter_name");
}

const std::string& SetParameterOp::param_name() const {
  return Required<StrAttribute>(*this, "parameter_name");
}

void ShadowOutputOp::Build(Builder& builder, OperationArgument& argument, Value input,
                           std::string_view output_name) {
  argument.AddInput(input);
  argument.AddAttribute("output_name", builder.str_attr(output_name));
}

void ShadowOutputOp::VerifySig() const {
  VerifyCounts(*this, 1, 0);
  Required<StrAttribute>(*this, "output_name");
}

const std::string& ShadowOutputOp::output_name() const {
  return Required<StrAttribute>(*this, "output_name");
}

void ConstantOp::Build(Builder&, OperationArgument& argument, Attribute value, Type type) {
  argument.AddAttribute("value", value);
  argument.AddOutput(type);
}

void ConstantOp::VerifySig() const {
  VerifyCounts(*this, 0, 1);
  PIR_REQUIRE(value(), "expected an attribute 'value'");
}

void CombineOp::Build(Builder& builder, OperationArgument& argument,
                      const std::vector<Value>& inputs) {
  argument.AddInputs(inputs);
  argument.AddOutput(builder.vec_type(TypesOf(inputs)));
}

void CombineOp::VerifySig() const {
  VerifyCounts(*this, kAnyCount, 1);
  RequireElements(out(), inputs());
}

void SliceOp::Build(Builder& builder, OperationArgument& argument, Value input, int32_t index) {
  // A bad input or index is left for VerifySig to report.
  auto type = input.type().dyn_cast<VectorType>();
  argument.AddInput(input);
  argument.AddAttribute("index", builder.int32_attr(index));
  argument.AddOutput(type && index >= 0 && index < type.size() ? type[index] : Type());
}

void SliceOp::VerifySig() const {
  VerifyCounts(*this, 1, 1);
  PIR_REQUIRE(index() >= 0, "index ", index(), " is negative");
  Type element = RequireVector(input())[index()];
  PIR_REQUIRE(out().type() == element, "element ", index(), " is ", element, ", but the result is ",
              out().type());
}

int32_t SliceOp::index() const { return Required<Int32Attribute>(*this, "index"); }

void SplitOp::Build(Builder&, OperationArgument& argument, Value input) {
  argument.AddInput(input);
  if (auto type = input.type().dyn_cast<VectorType>()) argument.AddOutputs(type.data());
}

void SplitOp::VerifySig() const {
  VerifyCounts(*this, 1, kAnyCount);
  RequireElements(input(), outputs());
}

}  // namespace pir
