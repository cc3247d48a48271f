#include "paddle/formats/importer.h"

#include <algorithm>
#include <utility>

#include "paddle/dialect/op/attributes.h"
#include "paddle/dialect/op/generated_op.h"
#include "paddle/dialect/op/parameters.h"
#include "paddle/dialect/op/types.h"
#include "paddle/dialect/pd_op/dead_code.h"
#include "paddle/dialect/pd_op/structure_ops.h"
#include "paddle/ir/verify.h"

namespace pir {
namespace {

bool IsTensor(Value value) {
  return value.type().isa<DenseTensorType>() || value.type().isa<UnrankedTensorType>();
}

// Declared extents do not bind, so an op that they do not suit is no error yet.
std::vector<Type> InferOrGuessTypes(IrContext* context, const OpRecord& record,
                                    const std::vector<Value>& operands,
                                    const AttributeMap& attributes) {
  try {
    return InferResultTypes(context, record, operands, attributes);
  } catch (const InvalidArgument&) {
    if (operands.empty()) throw;
    const Type element = ToIrType(context, DataTypeOf(operands[0].type()));
    return std::vector<Type>(record.results.size(), UnrankedTensorType::get(context, element));
  }
}

}  // namespace

const OpRecord* FindRecord(IrContext* context, std::string_view name) {
  return RecordOf(context->GetRegisteredOpInfo(std::string("pd_op.").append(name)));
}

Type DeclaredTensorType(IrContext* context, DataType dtype, Ints dims) {
  if (dtype == DataType::kUndefined) Throw<Unimplemented>("a tensor's dtype is not supported");
  PIR_REQUIRE(dims.size() <= Tensor::kMaxRank, "a tensor has rank ", dims.size(),
              ", but the limit is ", Tensor::kMaxRank);
  for (int64_t& dim : dims) dim = std::max(dim, kDynamicDim);
  return DenseTensorType::get(context, dtype, std::move(dims));
}

Importer::Importer(IrContext* context, const Weights& weights)
    : program_(std::make_unique<Program>(context)), ssa_(context, program_->block()) {
  for (const auto& [name, tensor] : weights) {
    SetParameter(*program_, name, tensor);
    const Type type = program_->GetParameter(name)->type;
    parameters_.emplace(name, builder().Build<ParameterOp>(name, type).out());
  }
}

Operation* Importer::Create(const OpRecord& record, const std::vector<Value>& operands,
                            AttributeSource attributes, std::vector<Type> result_types) {
  Builder builder = ssa_.builder();
  std::vector<Value> inputs;
  AttributeMap kept;
  for (const ArgRecord& arg : record.args) {
    if (!arg.is_operand()) {
      if (const Attribute value = attributes(arg)) kept.emplace(arg.name, value);
      continue;
    }
    Value operand = inputs.size() < operands.size() ? operands[inputs.size()] : Value();
    if (!operand && arg.is_mutable) {
      const AttributeMap literal = {{std::string(arg.name), attributes(arg)}};
      operand = BuildLiteral(builder, ReadAttribute(arg, literal));
    }
    inputs.push_back(operand);
  }
  for (size_t i = inputs.size(); i < operands.size(); ++i) {
    if (operands[i]) Throw<Unimplemented>("operand ", i, " of ", record.name, " is not supported");
  }
  if (result_types.empty()) result_types = InferOrGuessTypes(context(), record, inputs, kept);
  result_types.resize(record.results.size());
  return builder.Create(record.name, inputs, std::move(kept), result_types);
}

Value Importer::Create(std::string_view name, const std::vector<Value>& operands,
                       Type result_type) {
  const auto none = [](const ArgRecord& /*arg*/) { return Attribute(); };
  return Create(Record(name), operands, none, {result_type})->result(0);
}

Value Importer::Combine(const std::vector<Value>& tensors) {
  for (const Value item : tensors) PIR_REQUIRE(IsTensor(item), "an item of a list is not a tensor");
  return builder().Build<CombineOp>(tensors).out();
}

const OpRecord& Importer::Record(std::string_view name) const {
  const OpRecord* record = FindRecord(context(), name);
  if (record == nullptr) Throw<Unimplemented>("the op ", name, " is not supported");
  return *record;
}

Value Importer::FindParameter(std::string_view name) const {
  const auto found = parameters_.find(name);
  return found != parameters_.end() ? found->second : Value();
}

Value Importer::AddInput(std::string_view name, Type type) {
  PIR_REQUIRE(ssa_.at_top_level(), "the input ", name, " lies within control flow");
  PIR_REQUIRE(type.isa<DenseTensorType>(), "the input ", name, " is not a tensor");
  PIR_REQUIRE(input_names_.emplace(name).second, "two inputs are named ", name);
  return builder().Build<pd::DataOp>(name, type).out();
}

void Importer::AddOutput(int64_t position, std::string_view name, Value value) {
  PIR_REQUIRE(ssa_.at_top_level(), "the output ", name, " lies within control flow");
  PIR_REQUIRE(IsTensor(value), "the output ", name, " is not a tensor");
  outputs_.insert({position, {std::string(name), value}});
}

std::unique_ptr<Program> Importer::Finish() {
  PIR_REQUIRE(!outputs_.empty(), "the program has no outputs");
  ssa_.Finish();
  for (const auto& [position, output] : outputs_) {
    builder().Build<pd::FetchOp>(output.value, output.name);
  }
  EraseDeadCode(*program_);
  ssa_.RequireAllDefined();
  EraseUnusedParameters(*program_);
  Verify(*program_);
  return std::move(program_);
}

}  // namespace pir
