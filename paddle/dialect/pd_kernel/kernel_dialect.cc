#include "paddle/dialect/pd_kernel/kernel_dialect.h"

#include <algorithm>

#include "paddle/dialect/op/attributes.h"
#include "paddle/dialect/op/generated_op.h"
#include "paddle/dialect/op/types.h"
#include "paddle/ir/ir_parser.h"
#include "paddle/ir/ir_printer.h"

namespace pir {
namespace {

constexpr Place kPlaces[] = {Place::kCPU, Place::kGPU};

std::string TypeName(Place place, bool is_dense) {
  return std::string(place == Place::kCPU ? "cpu" : "gpu") + (is_dense ? "_tensor" : "");
}

const std::string& Text(const Operation* op, std::string_view key) {
  const auto text = op->attribute<StrAttribute>(key);
  PIR_REQUIRE(text, "the attribute ", key, " must be a string");
  return text.data();
}

bool Flag(const Operation* op, std::string_view key) {
  const auto flag = op->attribute<BoolAttribute>(key);
  return flag && flag.data();
}

void SetFlag(Operation* op, std::string_view key) {
  op->set_attribute(key, BoolAttribute::get(op->ir_context(), true));
}

}  // namespace

KernelDialect::KernelDialect(IrContext* context)
    : Dialect(name(), context, TypeId::get<KernelDialect>()) {
  RegisterTypes<AllocatedDenseTensorType>();
  RegisterAttributes<KernelAttribute>();
  RegisterOps<PhiKernelOp>();
}

void KernelDialect::PrintType(Type type, IrPrinter& printer) const {
  const auto allocated = type.dyn_cast<AllocatedDenseTensorType>();
  const auto dense = allocated.tensor_type().dyn_cast<DenseTensorType>();
  printer << name() << '.' << TypeName(allocated.place(), static_cast<bool>(dense));
  if (dense) {
    dense.Print(printer);
  } else {
    printer << '<' << allocated.tensor_type() << '>';
  }
}

Type KernelDialect::ParseType(std::string_view name, IrParser& parser) const {
  for (const Place place : kPlaces) {
    if (name == TypeName(place, true)) return WithPlace(DenseTensorType::Parse(parser), place);
    if (name != TypeName(place, false)) continue;
    parser.Expect("<");
    const Type tensor = parser.ParseType();
    parser.Expect(">");
    return WithPlace(tensor, place);
  }
  return Dialect::ParseType(name, parser);
}

Type WithPlace(Type type, Place place) {
  if (!type || type.isa<DenseTensorArrayType>()) return type;
  const auto vector = type.dyn_cast<VectorType>();
  if (!vector) return AllocatedDenseTensorType::get(type.ir_context(), place, WithoutPlace(type));
  std::vector<Type> elements = vector.data();
  for (Type& element : elements) element = WithPlace(element, place);
  return VectorType::get(type.ir_context(), elements);
}

Type WithoutPlace(Type type) {
  const auto allocated = type.dyn_cast<AllocatedDenseTensorType>();
  return allocated ? allocated.tensor_type() : type;
}

void KernelAttribute::Print(IrPrinter& printer) const { printer << StrCat(data()); }

KernelAttribute KernelAttribute::Parse(IrParser& parser) {
  KernelKey key;
  parser.Expect("<backend:");
  const auto* place =
      std::ranges::find_if(kPlaces, [&](Place p) { return parser.Consume(StrCat(p)); });
  if (place == std::end(kPlaces)) parser.Fail("expected CPU or GPU");
  key.backend = *place;
  parser.Expect("|layout:");
  if (!parser.Consume(Name(DataLayout::kAny))) {
    const std::optional<DataLayout> layout = ParseDataLayout(parser.ParseIdentifier());
    if (!layout) parser.Fail("expected a layout");
    key.layout = *layout;
  }
  parser.Expect("|dtype:");
  key.dtype = DataTypeAttribute::Parse(parser).data();
  parser.Expect(">");
  return get(parser.ir_context(), key);
}

void PhiKernelOp::Build(Builder& builder, OperationArgument& argument, const OpRecord& op,
                        const KernelKey& key, const std::vector<Value>& operands,
                        AttributeMap attributes, const std::vector<Type>& result_types) {
  argument.AddInputs(operands);
  argument.AddOutputs(result_types);
  argument.attributes = std::move(attributes);
  argument.AddAttribute("op_name", builder.str_attr(op.name));
  argument.AddAttribute("kernel_name", builder.str_attr(op.short_name()));
  argument.AddAttribute("kernel_key", KernelAttribute::get(builder.ir_context(), key));
}

void PhiKernelOp::VerifySig() const {
  kernel_name();
  kernel_key();
  const OpRecord& op = record();
  const bool packed = !op.args.empty() && op.args[0].kind == ArgKind::kTensorPack;
  VerifyCounts(operation(), packed ? kAnyCount : OperandIndex(op, op.args.size()),
               op.results.size());
}

const std::string& PhiKernelOp::op_name() const { return Text(operation(), "op_name"); }

const std::string& PhiKernelOp::kernel_name() const { return Text(operation(), "kernel_name"); }

KernelKey PhiKernelOp::kernel_key() const {
  const auto key = attribute<KernelAttribute>("kernel_key");
  PIR_REQUIRE(key, "the attribute kernel_key must be a kernel key");
  return key.data();
}

const OpRecord& PhiKernelOp::record() const {
  const OpRecord* record = RecordOf(ir_context()->GetOpInfo(op_name()));
  PIR_REQUIRE(record != nullptr, op_name(), " has no kernel");
  return *record;
}

bool PhiKernelOp::is_inplace() const { return Flag(operation(), "is_inplace"); }
void PhiKernelOp::set_inplace() const { SetFlag(operation(), "is_inplace"); }
bool PhiKernelOp::is_fallback() const { return Flag(operation(), "is_fallback"); }
void PhiKernelOp::set_fallback() const { SetFlag(operation(), "is_fallback"); }

std::string_view CopyOpName(Place to) {
  return to == Place::kCPU ? "pd_op.memcpy_d2h" : "pd_op.memcpy_h2d";
}

std::optional<Place> CopyDestination(const Operation& op) {
  const auto kernel = op.dyn_cast<PhiKernelOp>();
  for (const Place to : kPlaces) {
    if (kernel && kernel.kernel_key().backend == Place::kGPU && kernel.op_name() == CopyOpName(to))
      return to;
  }
  return std::nullopt;
}

size_t OperandIndex(const OpRecord& op, int arg) {
  return std::ranges::count_if(std::span(op.args).first(arg), &ArgRecord::is_operand);
}

const ArgRecord& ArgOfOperand(const OpRecord& op, size_t index) {
  for (const ArgRecord& arg : op.args) {
    if (arg.kind == ArgKind::kTensorPack || (arg.is_operand() && index-- == 0)) return arg;
  }
  Throw<InternalError>(op.name, " has too many operands");
}

}  // namespace pir
