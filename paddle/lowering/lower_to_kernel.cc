#include "paddle/lowering/lower_to_kernel.h"

#include <algorithm>

#include "paddle/dialect/cinn_op/cinn_ops.h"
#include "paddle/dialect/op/attributes.h"
#include "paddle/dialect/op/generated_op.h"
#include "paddle/dialect/op/types.h"
#include "paddle/dialect/pd_kernel/kernel_dialect.h"
#include "paddle/dialect/pd_op/structure_ops.h"
#include "paddle/dialect/prim/symbol_ops.h"
#include "paddle/ir/control_flow_op.h"
#include "paddle/ir/ir_mapping.h"
#include "paddle/lowering/conversions.h"
#include "paddle/lowering/liveness.h"
#include "paddle/lowering/names.h"
#include "paddle/lowering/transfer_dtypes.h"

namespace pir {
namespace {

// The place of a tensor, or the latest among a vec's elements.
std::optional<Place> PlaceOf(Type type) {
  if (auto allocated = type.dyn_cast<AllocatedDenseTensorType>()) return allocated.place();
  std::optional<Place> place;
  if (auto vector = type.dyn_cast<VectorType>()) {
    for (const Type element : vector.data()) place = std::max(place, PlaceOf(element));
  }
  return place;
}

DataType KernelDataType(const Operation& op, const OpRecord& record) {
  if (record.data_type_arg < 0) return DataType::kUndefined;
  const ArgRecord& arg = record.args[record.data_type_arg];
  if (!arg.is_operand()) return std::get<DataType>(ReadAttribute(arg, op.attributes()));
  const size_t index = OperandIndex(record, record.data_type_arg);
  return index < op.num_operands() ? DataTypeOf(op.operand_type(index)) : DataType::kUndefined;
}

// Builds the new program op by op. Every choice reads the types of operands already lowered.
class Lowering {
 public:
  Lowering(const Program& source, Program& target, Place place, const KernelTable& kernels)
      : place_(place),
        kernels_(kernels),
        ids_(source),
        next_id_(ids_.end()),
        builder_(target.ir_context(), target.block()),
        copies_({
            .needs = [](Type type, Place to) { return PlaceOf(type).value_or(to) != to; },
            .convert = [this](Builder& at, Value x, Place to) { return BuildCopy(at, x, to); },
            .on_insert = [this](Operation* op) { SetId(op, next_id_++); },
        }) {}

  void LowerOps(const Block& block) {
    for (const Operation& op : block) {
      if (!op.isa<YieldOp>()) Lower(op);
    }
  }

 private:
  void Lower(const Operation& op) {
    if (const OpRecord* record = RecordOf(&op)) return LowerToKernel(op, *record);
    if (auto branch = op.dyn_cast<pd::IfOp>()) return LowerIf(branch);
    if (auto loop = op.dyn_cast<pd::WhileOp>()) return LowerWhile(loop);
    if (auto group = op.dyn_cast<cinn::GroupOp>()) return Inline(group);
    PIR_REQUIRE(op.num_regions() == 0 && !op.isa<PhiKernelOp>(), OpInMessage(op, ids_[&op]),
                " cannot be lowered");
    if (op.isa<CombineOp>() || op.isa<SplitOp>() || op.isa<SliceOp>() || op.isa<prim::BindOp>() ||
        op.isa<pd::FetchOp>()) {
      return LowerWhereItIs(op);
    }
    // Inputs, and all else that the executor reads itself, are on the host. So are parameters,
    // since compiled kernels have taken those that they need.
    const Place place = op.isa<cinn::JitKernelOp>() ? place_ : Place::kCPU;
    std::vector<Value> operands = op.operands_source();
    for (Value& operand : operands) operand = At(operand, place);
    Retype(op, operands, ResultTypes(op, place));
  }

  void LowerToKernel(const Operation& op, const OpRecord& record) {
    const KernelKey key = ChooseKernel(op, record);
    std::vector<Value> operands = op.operands_source();
    for (size_t i = 0; i < operands.size(); ++i) {
      operands[i] = At(operands[i], ArgOfOperand(record, i).is_mutable ? Place::kCPU : key.backend);
    }
    const auto kernel = builder_.Build<PhiKernelOp>(record, key, operands, op.attributes(),
                                                    ResultTypes(op, key.backend));
    if (key.backend != place_) kernel.set_fallback();
    Replace(op, kernel);
  }

  KernelKey ChooseKernel(const Operation& op, const OpRecord& record) const {
    KernelKey key{.dtype = KernelDataType(op, record)};
    std::optional<Place> backend;
    for (size_t i = 0; i < op.num_operands(); ++i) {
      if (ArgOfOperand(record, i).is_mutable) continue;
      const Value operand = op.operand_source(i);
      const Value lowered = values_.Lookup(operand);
      // A view is no reason to move anything.
      backend = std::max(backend,
                         record.view_arg >= 0 ? PlaceOf(lowered.type()) : PreferredPlace(lowered));
      if (auto dense = operand.type().dyn_cast<DenseTensorType>()) key.layout = dense.data_layout();
    }
    key.backend = backend.value_or(place_);
    if (kernels_.Has(record, key)) return key;
    const KernelKey fallback{Place::kCPU, key.layout, key.dtype};
    PIR_REQUIRE(kernels_.Has(record, fallback), OpInMessage(op, ids_[&op]), " has no kernel for ",
                key, "; it has ", kernels_.Describe(record));
    return fallback;
  }

  // An input arrives on the host, but is meant for the place of the program.
  std::optional<Place> PreferredPlace(Value value) const {
    const auto is_input = [](Value x) {
      return static_cast<bool>(Liveness::Root(x).defining_op<pd::DataOp>());
    };
    const auto combine = value.defining_op<CombineOp>();
    const bool has_input =
        combine ? std::ranges::any_of(combine.inputs(), is_input) : is_input(value);
    return has_input ? place_ : PlaceOf(value.type());
  }

  // Where the value that a block yields at `index` will be computed, if its op tells.
  std::optional<Place> YieldedPlace(const Block& source, size_t index) const {
    for (Value value = source.back().operand_source(index); value;) {
      const Operation* op = Liveness::Root(value).defining_op();
      if (op != nullptr && op->isa<cinn::JitKernelOp>()) return place_;
      const OpRecord* record = op != nullptr ? RecordOf(op) : nullptr;
      if (record == nullptr) break;
      const KernelKey key{.backend = place_, .dtype = KernelDataType(*op, *record)};
      if (!kernels_.Has(*record, key)) return Place::kCPU;
      if (record->view_arg < 0) return place_;
      value = op->operand_source(OperandIndex(*record, record->view_arg));
    }
    return std::nullopt;
  }

  // For the ops that only regroup tensors, retype them or hand them out.
  void LowerWhereItIs(const Operation& op) {
    std::vector<Value> operands = op.operands_source();
    for (Value& operand : operands) operand = values_.Lookup(operand);
    std::vector<Type> types;
    if (op.isa<CombineOp>()) {
      types = {builder_.vec_type(TypesOf(operands))};
    } else if (op.isa<prim::BindOp>()) {
      types = ResultTypes(op, PlaceOf(operands[0].type()).value_or(Place::kCPU));
    } else if (!op.isa<pd::FetchOp>()) {
      const auto vector = operands[0].type().dyn_cast<VectorType>();
      const auto slice = op.dyn_cast<SliceOp>();
      types = slice ? std::vector{vector[slice.index()]} : vector.data();
    }
    Retype(op, operands, types);
  }

  void LowerIf(pd::IfOp op) {
    std::vector<Place> places;
    std::vector<Type> types;
    for (size_t i = 0; i < op.num_results(); ++i) {
      places.push_back(std::max(YieldedPlace(op.true_block(), i), YieldedPlace(op.false_block(), i))
                           .value_or(place_));
      types.push_back(WithPlace(op.result(i).type(), places.back()));
    }
    Operation* lowered = Retype(*op.operation(), {At(op.cond(), Place::kCPU)}, types);
    LowerBody(op.true_block(), lowered->region(0).emplace_back(), places);
    LowerBody(op.false_block(), lowered->region(1).emplace_back(), places);
  }

  // A carried value stays where the body computes it, or else where its first value is.
  void LowerWhile(pd::WhileOp op) {
    std::vector<Place> places = {Place::kCPU};
    std::vector<Value> operands = {At(op.cond(), Place::kCPU)};
    std::vector<Type> types;
    for (size_t i = 0; i < op.num_results(); ++i) {
      const Place first = PreferredPlace(values_.Lookup(op.input(i))).value_or(Place::kCPU);
      places.push_back(YieldedPlace(op.body(), i + 1).value_or(first));
      operands.push_back(At(op.input(i), places.back()));
      types.push_back(WithPlace(op.result(i).type(), places.back()));
    }
    Block& body = Retype(*op.operation(), operands, types)->region(0).emplace_back();
    for (size_t i = 0; i < op.num_results(); ++i) {
      const Value arg = op.body().arg(i);
      const Value lowered = body.AddArg(WithPlace(arg.type(), places[i + 1]));
      lowered.dyn_cast<BlockArgument>().attributes() = arg.dyn_cast<BlockArgument>().attributes();
      values_.Add(arg, lowered);
    }
    LowerBody(op.body(), body, places);
  }

  void LowerBody(const Block& source, Block& target, const std::vector<Place>& yielded_places) {
    const InsertionGuard guard(builder_);
    builder_.SetInsertionPointToBlockEnd(&target);
    LowerOps(source);
    std::vector<Value> yielded = source.back().operands_source();
    for (size_t i = 0; i < yielded.size(); ++i) yielded[i] = At(yielded[i], yielded_places.at(i));
    Retype(source.back(), yielded, {});
  }

  // A group that was not compiled runs op by op.
  void Inline(cinn::GroupOp group) {
    LowerOps(group.block());
    for (size_t i = 0; i < group.num_results(); ++i) {
      values_.Add(group.result(i), values_.Lookup(group.block().back().operand_source(i)));
    }
  }

  // The lowered form of a source value, at `place`.
  Value At(Value source, Place place) {
    return copies_.Get(values_.Lookup(source), place, builder_.insertion_point());
  }

  Value BuildCopy(Builder& builder, Value x, Place to) {
    const bool to_host = to == Place::kCPU;
    const OpInfo info = builder.ir_context()->GetOpInfo(CopyOpName(to));
    const KernelKey key{Place::kGPU, DataLayout::kAny, DataTypeOf(WithoutPlace(x.type()))};
    Operation* copy = builder.Build<PhiKernelOp>(
        *RecordOf(info), key, std::vector{x},
        AttributeMap{{"dst_place_type", builder.int32_attr(to_host ? 0 : 1)}},
        std::vector{WithPlace(x.type(), to)});
    SetId(copy, next_id_++);
    return copy->result(0);
  }

  static std::vector<Type> ResultTypes(const Operation& op, Place place) {
    std::vector<Type> types = op.result_types();
    for (Type& type : types) type = WithPlace(type, place);
    return types;
  }

  // The same op on other operands and types, with empty regions.
  Operation* Retype(const Operation& op, const std::vector<Value>& operands,
                    const std::vector<Type>& types) {
    return Replace(op,
                   builder_.Create(op.info(), operands, op.attributes(), types, op.num_regions()));
  }

  Operation* Replace(const Operation& op, Operation* lowered) {
    SetId(lowered, ids_[&op]);
    for (size_t i = 0; i < op.num_results(); ++i) values_.Add(op.result(i), lowered->result(i));
    return lowered;
  }

  void SetId(Operation* op, int64_t id) { op->set_attribute(kOriginId, builder_.int64_attr(id)); }

  const Place place_;
  const KernelTable& kernels_;
  const OpIds ids_;
  int64_t next_id_;
  Builder builder_;
  IrMapping values_;
  Conversions<Place> copies_;
};

}  // namespace

std::unique_ptr<Program> PdOpLowerToKernelPass(const Program& program, Place place,
                                               const KernelTable& kernels) {
  // Exported models hold their casts already, so most need no working copy.
  const std::unique_ptr<Program> copy = NeedsDtypeTransfer(program) ? program.Clone() : nullptr;
  if (copy) TransferDtypes(*copy);
  const Program& source = copy ? *copy : program;

  program.ir_context()->GetOrRegisterDialect<KernelDialect>();
  auto lowered = std::make_unique<Program>(program.ir_context());
  for (const auto& [name, parameter] : program.parameters()) lowered->SetParameter(name, parameter);
  Lowering(source, *lowered, place, kernels).LowerOps(*source.block());
  return lowered;
}

}  // namespace pir
