#include "paddle/formats/legacy/op_translator.h"

#include <algorithm>
#include <charconv>

#include "paddle/dialect/op/attributes.h"
#include "paddle/dialect/op/generated_op.h"
#include "paddle/dialect/op/types.h"
#include "paddle/dialect/pd_op/structure_ops.h"

namespace pir::legacy {
namespace {

// Null if it is absent.
const Names* FindSlot(const std::vector<SlotDesc>& slots, std::string_view name) {
  const auto found = std::ranges::find(slots, name, &SlotDesc::name);
  return found != slots.end() ? &found->variables : nullptr;
}

// Paddle reads even an int64 through a double, and so rounds it.
std::optional<Scalar> ParseNumber(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

bool IsEmpty(const Argument& value) {
  const auto* list = std::get_if<Scalars>(&value);
  const auto* text = std::get_if<std::string>(&value);
  return (list != nullptr && list->empty()) || (text != nullptr && text->empty());
}

// Undoes the legacy spellings. Gives nothing for a value that means "unset".
std::optional<Argument> Respell(Argument value, const ArgRecord& arg) {
  if (const auto* text = std::get_if<std::string>(&value)) {
    if (arg.kind == ArgKind::kStr) return *text == "AnyLayout" ? std::string("NCHW") : *text;
    const std::optional<Scalar> number = ParseNumber(*text);
    return number ? std::optional<Argument>(*number) : std::nullopt;
  }
  const auto* code = std::get_if<int64_t>(&value);
  if (code == nullptr || arg.kind != ArgKind::kDataType) return value;
  if (*code == -1) return std::nullopt;
  const DataType dtype = DataTypeOfCode(*code);
  if (dtype == DataType::kUndefined) Throw<Unimplemented>("the dtype ", *code, " is not supported");
  return dtype;
}

// The value at which a setting of Paddle's oneDNN passes does nothing, if this is one.
std::optional<double> NeutralValue(std::string_view attribute) {
  if (attribute.starts_with("Scale_")) return 1;
  constexpr std::string_view kFusions[] = {
      "fuse_relu",       "fuse_with_relu",           "fuse_brelu",
      "fuse_activation", "fuse_residual_connection", "fuse_relu_before_depthwise_conv"};
  const bool is_fusion = attribute.starts_with("fused_reshape_") ||
                         attribute.starts_with("fused_transpose_") ||
                         std::ranges::count(kFusions, attribute) > 0;
  return is_fusion ? std::optional<double>(0) : std::nullopt;
}

}  // namespace

OpTranslator::OpTranslator(Importer& importer, const OpDesc& op, Resolve resolve)
    : importer_(importer), op_(op), resolve_(resolve) {}

void OpTranslator::Translate(const Rule& rule) {
  RefuseFusion();
  pattern_ = rule.pattern;
  rule.translate != nullptr ? rule.translate(*this) : Emit();
  for (const SlotDesc& slot : op_.inputs) {
    if (std::ranges::count(mentioned_, slot.name) == 0) {
      Throw<Unimplemented>("the input ", slot.name, " is not supported");
    }
  }
}

void OpTranslator::RefuseFusion() const {
  for (const AttrDesc& attr : op_.attrs) {
    const std::optional<double> neutral = NeutralValue(attr.name);
    if (!neutral) continue;
    const Argument value = attr.Value();
    if (IsEmpty(value)) continue;
    const bool is_neutral = !std::holds_alternative<std::string>(value) &&
                            FromAttribute(ToAttribute(importer_.context(), value),
                                          ArgKind::kFloats) == Argument(Floats{*neutral});
    if (!is_neutral) {
      Throw<Unimplemented>("the attribute ", attr.name,
                           " is set: the model was saved after Paddle's own optimisation");
    }
  }
}

void OpTranslator::Emit(std::string_view text) {
  const Pattern pattern(text, op_.type);
  const Operation* created = Create(pattern, true);
  for (size_t i = 0; i < std::min<size_t>(pattern.results.size(), created->num_results()); ++i) {
    if (created->result_type(i)) WriteOutput(pattern.results[i], created->result(i), i == 0);
  }
}

Operation* OpTranslator::Compute(std::string_view text) {
  return Create(Pattern(text, op_.type), false);
}

Operation* OpTranslator::Create(const Pattern& pattern, bool types_from_outputs) {
  const OpRecord& record = importer_.Record(pattern.op);
  mentioned_.insert(mentioned_.end(), pattern.ignored.begin(), pattern.ignored.end());

  std::vector<Value> operands;
  auto arg = record.args.begin();
  for (const std::string_view sources : pattern.operands) {
    arg = std::ranges::find_if(arg, record.args.end(), &ArgRecord::is_operand);
    operands.push_back(Operand(sources, arg != record.args.end() ? &*arg++ : nullptr));
  }
  std::vector<Type> types;
  for (size_t i = 0; types_from_outputs && i < record.results.size(); ++i) {
    const std::string_view slot = i < pattern.results.size() ? pattern.results[i].slot : "_";
    types.push_back(ResultType(slot, record.results[i].kind, operands));
  }
  const auto attribute = [&](const ArgRecord& arg) {
    const auto rename = std::ranges::find(pattern.renames, arg.name, &Pattern::Rename::attribute);
    return AttributeFor(rename != pattern.renames.end() ? rename->sources : arg.name, arg);
  };
  return importer_.Create(record, operands, attribute, std::move(types));
}

// `arg` is null for an operand that the record lacks.
Value OpTranslator::Operand(std::string_view sources, const ArgRecord* arg) {
  const Names names = Split(sources, '/');
  mentioned_.insert(mentioned_.end(), names.begin(), names.end());
  for (const std::string_view name : names) {
    if (const auto found = new_inputs_.find(name); found != new_inputs_.end()) return found->second;
    if (const Names* slot = FindSlot(op_.inputs, name)) return ReadAll(*slot, arg);
    const AttrDesc* attr = new_attrs_.contains(name) ? nullptr : op_.FindAttr(name);
    if (attr == nullptr) continue;
    if (const Names variables = attr->Variables(); !variables.empty())
      return ReadAll(variables, arg);
  }
  const Attribute literal = arg != nullptr ? AttributeFor(sources, *arg) : Attribute();
  if (!literal) return {};
  Builder builder = importer_.builder();
  return BuildLiteral(builder,
                      FromAttribute(literal, arg->is_mutable ? arg->kind : ArgKind::kScalar));
}

Value OpTranslator::ReadAll(const Names& names, const ArgRecord* arg) {
  std::vector<Value> values;
  for (const std::string_view name : names) values.push_back(importer_.ssa().Read(resolve_(name)));
  if (values.size() == 1 && (arg == nullptr || arg->kind != ArgKind::kTensorList)) return values[0];
  return importer_.Combine(values);
}

std::optional<Argument> OpTranslator::FindAttr(std::string_view name) const {
  if (const auto found = new_attrs_.find(name); found != new_attrs_.end()) return found->second;
  const AttrDesc* attr = op_.FindAttr(name);
  return attr != nullptr ? std::optional(attr->Value()) : std::nullopt;
}

// An empty list is taken only if there is nothing else.
Attribute OpTranslator::AttributeFor(std::string_view sources, const ArgRecord& arg) const {
  std::optional<Argument> best;
  for (const std::string_view source : Split(sources, '/')) {
    std::optional<Argument> value = FindAttr(source);
    if (value) {
      value = Respell(*std::move(value), arg);
    } else if (source[0] == '-' || (source[0] >= '0' && source[0] <= '9')) {
      value = ParseNumber(source);
    }
    if (value) best = std::move(value);
    if (best && !IsEmpty(*best)) break;
  }
  return best ? ToAttribute(importer_.context(), *best) : Attribute();
}

// Null if the op has no such output. Exporters declare some arrays as tensors, and the reverse.
Type OpTranslator::ResultType(std::string_view slot, ArgKind kind,
                              const std::vector<Value>& operands) const {
  if (FindSlot(op_.outputs, slot) == nullptr) return {};
  IrContext* context = importer_.context();
  std::vector<Type> types;
  for (const SsaVariable variable : Outputs(slot)) {
    const Type type = importer_.ssa().declared_type(variable);
    if (!type)
      Throw<Unimplemented>("the type of ", importer_.ssa().name(variable), " is not supported");
    const auto array = type.dyn_cast<DenseTensorArrayType>();
    types.push_back(array ? UnrankedTensorType::get(context, array.data()) : type);
  }
  if (kind == ArgKind::kTensorList) return VectorType::get(context, types);
  PIR_REQUIRE(types.size() == 1, "the output ", slot, " must be one variable");
  if (kind == ArgKind::kTensor) return types[0];
  // What is written to an array says more of its dtype than the declaration does.
  const Value element = op_.type == "write_to_array" ? operands[1] : operands[0];
  return DenseTensorArrayType::get(context, ToIrType(context, DataTypeOf(element.type())));
}

void OpTranslator::WriteOutput(const Pattern::Result& output, Value result, bool is_first) {
  SsaBuilder& ssa = importer_.ssa();
  const std::vector<SsaVariable> variables = Outputs(output.slot);
  std::vector<Value> values = {result};
  if (result.type().isa<VectorType>())
    values = importer_.builder().Build<SplitOp>(result).outputs();

  const auto dense = result.type().dyn_cast<DenseTensorType>();
  if (output.may_be_scalar && dense && dense.dims() == Ints{1}) {
    values[0] = importer_.Create("atleast_1d", {result}, dense);
  }
  for (size_t i = 0; i < variables.size(); ++i) {
    const std::string& name = ssa.name(variables[i]);
    // A further result that is also a weight, such as a running scale, changes only in training.
    if (!is_first && importer_.FindParameter(name) && variables.size() == 1) {
      const auto has_name = [&](const SlotDesc& slot) { return slot.variables[0] == name; };
      if (std::ranges::any_of(op_.inputs, has_name)) continue;
    }
    ssa.Write(variables[i], values[i]);
    pd::SetTensorName(values[i], name);
  }
}

bool OpTranslator::HasInput(std::string_view slot) const {
  return FindSlot(op_.inputs, slot) != nullptr;
}

bool OpTranslator::InputIsArray(std::string_view slot) {
  const Value value = Input(slot);
  SetInput(slot, value);
  return value.type().isa<DenseTensorArrayType>();
}

std::vector<SsaVariable> OpTranslator::Inputs(std::string_view slot) {
  mentioned_.push_back(slot);
  return ResolveSlot(op_.inputs, slot);
}

std::vector<SsaVariable> OpTranslator::Outputs(std::string_view slot) const {
  return ResolveSlot(op_.outputs, slot);
}

std::vector<SsaVariable> OpTranslator::ResolveSlot(const std::vector<SlotDesc>& slots,
                                                   std::string_view slot) const {
  const Names* names = FindSlot(slots, slot);
  PIR_REQUIRE(names != nullptr, "the slot ", slot, " is empty");
  std::vector<SsaVariable> variables;
  for (const std::string_view name : *names) variables.push_back(resolve_(name));
  return variables;
}

SsaVariable OpTranslator::Only(const std::vector<SsaVariable>& variables, std::string_view slot) {
  PIR_REQUIRE(variables.size() == 1, "the slot ", slot, " must hold one variable");
  return variables[0];
}

Argument OpTranslator::AttrAs(std::string_view name, ArgKind kind, Argument otherwise) const {
  const std::optional<Argument> value = FindAttr(name);
  return value ? FromAttribute(ToAttribute(importer_.context(), *value), kind) : otherwise;
}

int64_t OpTranslator::Int(std::string_view name, int64_t otherwise) const {
  return std::get<int64_t>(AttrAs(name, ArgKind::kInt, otherwise));
}

double OpTranslator::Float(std::string_view name, double otherwise) const {
  return std::get<double>(AttrAs(name, ArgKind::kFloat, otherwise));
}

Ints OpTranslator::IntList(std::string_view name) const {
  return std::get<Ints>(AttrAs(name, ArgKind::kInts, Ints()));
}

}  // namespace pir::legacy
