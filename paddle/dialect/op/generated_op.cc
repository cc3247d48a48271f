#include "paddle/dialect/op/generated_op.h"

#include <algorithm>

#include "paddle/dialect/op/attributes.h"
#include "paddle/dialect/op/type_tracer.h"
#include "paddle/dialect/op/types.h"

namespace pir {
namespace {

Type ResultType(IrContext* context, ArgKind kind, const Vars& vars) {
  std::vector<Type> types;
  for (const Var& x : vars) types.push_back(x ? ToDenseType(context, x.meta()) : Type());
  return kind == ArgKind::kTensor ? types[0] : VectorType::get(context, types);
}

// The dtype that an attribute asks for, or else that of the operand which selects the kernel.
DataType PresumedDataType(const OpRecord& op, const std::vector<Value>& operands,
                          const Arguments& attributes) {
  for (const Argument& attribute : attributes) {
    const auto* dtype = std::get_if<DataType>(&attribute);
    if (dtype != nullptr && *dtype != DataType::kUndefined) return *dtype;
  }
  const size_t index = std::max(op.data_type_arg, 0);
  return index < operands.size() ? DataTypeOf(operands[index].type()) : DataType::kUndefined;
}

bool Accepts(ArgKind kind, Type type) {
  if (kind == ArgKind::kTensorList) return type.isa<VectorType>();
  if (kind == ArgKind::kTensorArray) return type.isa<DenseTensorArrayType>();
  if (type.isa<VectorType>()) return !IsTensorKind(kind);  // A mutable attribute, piece by piece.
  return type.isa<ShapedTypeInterface>() || type.isa<UnrankedTensorType>();
}

}  // namespace

const OpRecord* RecordOf(OpInfo info) {
  const auto* impl = info.GetInterfaceImpl<OpYamlInfoInterface>();
  return impl != nullptr ? &impl->record() : nullptr;
}

std::vector<Type> InferResultTypes(IrContext* context, const OpRecord& op,
                                   const std::vector<Value>& operands,
                                   const AttributeMap& attributes) {
  const Arguments arguments = ReadAttributes(op, attributes);
  TypeTracer tracer;
  VarLists results;
  try {
    VarLists vars;
    for (const Value operand : operands) vars.push_back(AbstractOperand(operand));
    results = tracer.Apply(op, BindOperands(op, arguments, vars));
  } catch (const NotStatic&) {
    // The length of a list is part of its type, and cannot be left open.
    if (std::ranges::count(op.results, ArgKind::kTensorList, &ResultRecord::kind) > 0) throw;
  }
  const Type element = ToIrType(context, PresumedDataType(op, operands, arguments));
  std::vector<Type> types;
  for (const ResultRecord& result : op.results) {
    if (result.kind == ArgKind::kTensorArray) {
      types.push_back(DenseTensorArrayType::get(context, element));
    } else if (results.empty()) {
      types.push_back(UnrankedTensorType::get(context, element));
    } else {
      types.push_back(ResultType(context, result.kind, results[types.size()]));
    }
  }
  return types;
}

std::vector<Type> InferTypesFromRecord(OpInfo info, const std::vector<Value>& operands,
                                       const AttributeMap& attributes) {
  return InferResultTypes(info.ir_context(), *RecordOf(info), operands, attributes);
}

Value BuildLiteral(Builder& builder, const Argument& literal) {
  IrContext* context = builder.ir_context();
  const Attribute value = ToAttribute(context, literal);
  const auto list = value.dyn_cast<ArrayAttribute>();
  DataType dtype = value.isa<DoubleAttribute>() ? DataType::kFloat64 : DataType::kInt64;
  if (value.isa<Complex128Attribute>()) dtype = DataType::kComplex128;
  AttributeMap attributes = {{"value", value}, {"dtype", DataTypeAttribute::get(context, dtype)}};
  if (!list) attributes["shape"] = ToAttribute(context, Ints{1});
  const Type type = builder.tensor_type(dtype, {list ? std::ssize(list.data()) : 1});
  return builder.Create(list ? "pd_op.full_int_array" : "pd_op.full", {}, attributes, {type})
      ->result(0);
}

void BuildFromRecord(const OpRecord& op, Builder& builder, OperationArgument& argument,
                     std::initializer_list<BuildArg> args) {
  const ArgRecord* arg = op.args.data();
  for (const BuildArg& given : args) {
    const std::optional<Argument>& literal = given.literal();
    if (!literal) {
      argument.AddInputs(given.operands());
    } else if (arg->is_mutable) {
      argument.AddInput(BuildLiteral(builder, *literal));
    } else {
      argument.AddAttribute(arg->name, ToAttribute(builder.ir_context(), *literal));
    }
    ++arg;
  }
  try {
    argument.AddOutputs(
        InferResultTypes(builder.ir_context(), op, argument.inputs, argument.attributes));
  } catch (Error& error) {
    error.AddContext(op.name);
    throw;
  }
}

void VerifyAgainstRecord(const OpRecord& record, const Operation& op) {
  const bool packed = !record.args.empty() && record.args[0].kind == ArgKind::kTensorPack;
  const auto operands = std::ranges::count_if(record.args, &ArgRecord::is_operand);
  VerifyCounts(&op, packed ? kAnyCount : static_cast<int>(operands),
               static_cast<int>(record.results.size()));
  size_t index = 0;
  for (const ArgRecord& arg : record.args) {
    if (!arg.is_operand()) {
      ReadAttribute(arg, op.attributes());
      continue;
    }
    for (const size_t end = packed ? op.num_operands() : index + 1; index < end; ++index) {
      const Type type = op.operand_type(index);
      PIR_REQUIRE(type || arg.optional, "the operand ", arg.name, " is absent");
      PIR_REQUIRE(!type || Accepts(arg.kind, type), "the operand ", arg.name, " cannot be ", type);
    }
  }
  for (size_t i = 0; i < record.results.size(); ++i) {
    const Type type = op.result_type(i);
    PIR_REQUIRE(!type || Accepts(record.results[i].kind, type), "the result ",
                record.results[i].name, " cannot be ", type);
  }
}

Argument AttributeAt(const Operation& op, int index) {
  return ReadAttribute(RecordOf(&op)->args[index], op.attributes());
}

}  // namespace pir
