#include "paddle/lowering/transfer_dtypes.h"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "paddle/dialect/op/attributes.h"
#include "paddle/dialect/op/generated_op.h"
#include "paddle/dialect/op/types.h"
#include "paddle/dialect/pd_kernel/kernel_dialect.h"
#include "paddle/dialect/pd_op/structure_ops.h"
#include "paddle/ir/control_flow_op.h"
#include "paddle/lowering/conversions.h"
#include "paddle/lowering/names.h"

namespace pir {
namespace {

// The type with `change` applied to it, or to each element of a vec.
Type MapTensors(Type type, FunctionRef<Type(Type)> change) {
  const auto vector = type.dyn_cast<VectorType>();
  if (!vector) return type ? change(type) : type;
  std::vector<Type> elements = vector.data();
  for (Type& element : elements) element = MapTensors(element, change);
  return VectorType::get(type.ir_context(), elements);
}

Type WithDataType(Type type, DataType dtype) {
  if (dtype == DataType::kUndefined) return type;
  return MapTensors(type, [&](Type tensor) -> Type {
    IrContext* context = tensor.ir_context();
    const Type element = ToIrType(context, dtype);
    if (auto dense = tensor.dyn_cast<DenseTensorType>()) return dense.WithDataType(dtype);
    if (auto exact = tensor.dyn_cast<SymbolicTensorType>()) {
      return SymbolicTensorType::get(context, element, exact.shape());
    }
    if (tensor.isa<DenseTensorArrayType>()) return DenseTensorArrayType::get(context, element);
    return UnrankedTensorType::get(context, element);
  });
}

// `type` with the dtypes of `model`, element by element in a vec.
Type WithDataTypesOf(Type type, Type model) {
  const auto vector = type.dyn_cast<VectorType>();
  const auto models = model.dyn_cast<VectorType>();
  if (!vector || !models || vector.size() != models.size()) {
    return WithDataType(type, DataTypeOf(model));
  }
  std::vector<Type> elements;
  for (size_t i = 0; i < vector.size(); ++i)
    elements.push_back(WithDataTypesOf(vector[i], models[i]));
  return VectorType::get(type.ir_context(), elements);
}

// Every extent dynamic. An unknown rank is taken for 1, which is as good as any to find a dtype.
Type WithoutExtents(Type type) {
  return MapTensors(type, [](Type tensor) -> Type {
    const auto shaped = tensor.dyn_cast<ShapedTypeInterface>();
    if (!shaped && !tensor.isa<UnrankedTensorType>()) return tensor;
    return DenseTensorType::get(tensor.ir_context(), DataTypeOf(tensor),
                                Ints(shaped ? shaped.GetRank() : 1, kDynamicDim));
  });
}

bool IsPromoted(const OpRecord& record, size_t operand) {
  return ArgOfOperand(record, operand).promoted;
}

// The dtype that the op's promoted operands are cast to; undefined if they already agree.
DataType CastTarget(const Operation& op) {
  const OpRecord* record = RecordOf(&op);
  DataType common = DataType::kUndefined;
  bool differ = false;
  const auto add = [&](Type tensor) {
    const DataType dtype = DataTypeOf(tensor);
    differ |= common != DataType::kUndefined && dtype != DataType::kUndefined && dtype != common;
    common = PromoteTypes(common, dtype);
    return tensor;
  };
  for (size_t i = 0; record != nullptr && i < op.num_operands(); ++i) {
    if (IsPromoted(*record, i)) MapTensors(op.operand_type(i), add);
  }
  return differ ? common : DataType::kUndefined;
}

// Where an operand of a while or a yield flows to: a result, which in a loop shares its dtype with
// an argument of the body. Null for a condition, or an operand of any other op.
Value JoinOf(OpOperand use) {
  const bool is_yield = use.owner()->isa<YieldOp>();
  const Operation* op = is_yield ? use.owner()->GetParentOp() : use.owner();
  if (op->isa<pd::WhileOp>()) return use.index() > 0 ? op->result(use.index() - 1) : Value();
  return is_yield && use.index() < op->num_results() ? op->result(use.index()) : Value();
}

// First settles every dtype, as if the casts were there, and only then inserts them. So no cast is
// left over from before a loop's dtypes reached their fixed point.
class DtypeTransfer {
 public:
  explicit DtypeTransfer(Program& program) : context_(program.ir_context()) {
    const auto add = [&](Operation* op) {
      positions_[op] = ops_.size();
      ops_.push_back(op);
      if (CastTarget(*op) != DataType::kUndefined) pending_.insert(positions_[op]);
    };
    // An `if` or `while` comes after its regions, but the users of its results come later still.
    program.module_op()->Walk(add);
  }

  void Run() {
    // Every cycle passes through a join, whose dtype only widens, so this ends.
    while (!pending_.empty() || !joins_.empty()) {
      if (joins_.empty()) {
        Reinfer(*ops_[pending_.extract(pending_.begin()).value()]);
      } else {
        const OpOperand use = joins_.back();
        joins_.pop_back();
        Widen(JoinOf(use), DataTypeOf(use.type()));
      }
    }
    InsertCasts();
  }

 private:
  // Records that the value lies downstream of a cast, under this type.
  void Update(Value value, Type type) {
    const bool is_new = recorded_.emplace(value, DataTypeOf(value.type())).second;
    if (!is_new && value.type() == type) return;
    value.set_type(type);
    for (const OpOperand use : value.uses()) {
      if (JoinOf(use)) {
        joins_.push_back(use);
      } else {
        pending_.insert(positions_.at(use.owner()));
      }
    }
  }

  void Widen(Value join, DataType incoming) {
    const DataType dtype = PromoteTypes(DataTypeOf(join.type()), incoming);
    Update(join, WithDataType(join.type(), dtype));
    if (auto loop = join.defining_op<pd::WhileOp>()) {
      const Value arg = loop.body().arg(join.dyn_cast<OpResult>().index());
      Update(arg, WithDataType(arg.type(), dtype));
    }
  }

  void Reinfer(const Operation& op) {
    const std::vector<Type> types = Infer(op);
    for (size_t i = 0; i < types.size(); ++i) {
      Update(op.result(i), WithDataTypesOf(op.result_type(i), types[i]));
    }
  }

  // Types with the dtypes of the op's results; none if those do not depend on its operands.
  std::vector<Type> Infer(const Operation& op) {
    if (op.isa<CombineOp>()) return {VectorType::get(context_, TypesOf(op.operands_source()))};
    if (op.isa<SplitOp>() || op.isa<SliceOp>()) {
      const auto vector = op.operand_type(0).dyn_cast<VectorType>();
      const auto slice = op.dyn_cast<SliceOp>();
      return slice ? std::vector{vector[slice.index()]} : vector.data();
    }
    const OpRecord* record = RecordOf(&op);
    if (record == nullptr) return {};
    for (const bool trust_extents : {true, false}) {
      if (auto types = InferMeta(op, *record, trust_extents)) return *types;
    }
    return FollowKernelDataType(op, *record);
  }

  std::optional<std::vector<Type>> InferMeta(const Operation& op, const OpRecord& record,
                                             bool trust_extents) const {
    const DataType target = CastTarget(op);
    Block stand_ins;
    std::vector<Value> operands = op.operands_source();
    for (size_t i = 0; i < operands.size(); ++i) {
      const ArgRecord& arg = ArgOfOperand(record, i);
      Type type = operands[i].type();
      if (arg.promoted) type = WithDataType(type, target);
      if (!trust_extents && !arg.is_mutable) type = WithoutExtents(type);
      if (type != operands[i].type()) operands[i] = stand_ins.AddArg(type);
    }
    try {
      std::vector<Type> types = InferResultTypes(context_, record, operands, op.attributes());
      // An unranked result means that InferMeta did not run.
      if (std::ranges::none_of(types, &Type::isa<UnrankedTensorType>)) return types;
    } catch (const Error&) {
      // If the operands really are wrong, the run says so, with their true shapes.
    }
    return std::nullopt;
  }

  // For an op that InferMeta can say nothing of before it runs: unless an attribute names a dtype,
  // the results that had the dtype of the kernel still have it.
  std::vector<Type> FollowKernelDataType(const Operation& op, const OpRecord& record) const {
    const auto names_dtype = [](const Argument& attribute) {
      const auto* dtype = std::get_if<DataType>(&attribute);
      return dtype != nullptr && *dtype != DataType::kUndefined;
    };
    if (record.data_type_arg < 0 || !record.args[record.data_type_arg].is_operand() ||
        std::ranges::any_of(ReadAttributes(record, op.attributes()), names_dtype)) {
      return {};
    }
    const size_t index = OperandIndex(record, record.data_type_arg);
    if (index >= op.num_operands()) return {};
    const Value x = op.operand_source(index);
    const DataType target = IsPromoted(record, index) ? CastTarget(op) : DataType::kUndefined;
    std::vector<Type> types = op.result_types();
    for (size_t i = 0; i < types.size(); ++i) {
      if (Recorded(op.result(i)) != Recorded(x)) continue;
      types[i] = WithDataType(types[i], PromoteTypes(DataTypeOf(x.type()), target));
    }
    return types;
  }

  DataType Recorded(Value value) const {
    const auto found = recorded_.find(value);
    return found != recorded_.end() ? found->second : DataTypeOf(value.type());
  }

  void InsertCasts() {
    Conversions<DataType> casts({
        .needs =
            [](Type type, DataType dtype) {
              return !type.isa<DenseTensorArrayType>() && DataTypeOf(type) != dtype;
            },
        .convert =
            [&](Builder& builder, Value x, DataType dtype) {
              Operation* cast = builder.Create("pd_op.cast", {x},
                                               {{"dtype", DataTypeAttribute::get(context_, dtype)}},
                                               {WithDataType(x.type(), dtype)});
              MarkInserted(cast);
              return cast->result(0);
            },
        .on_insert = MarkInserted,
    });
    for (Operation* op : ops_) {
      const DataType common = CastTarget(*op);
      for (const OpOperand use : op->operands()) {
        DataType target = DataType::kUndefined;
        if (common != DataType::kUndefined && IsPromoted(*RecordOf(op), use.index()))
          target = common;
        if (const Value join = JoinOf(use); recorded_.contains(join))
          target = DataTypeOf(join.type());
        if (target == DataType::kUndefined) continue;
        use.set_source(casts.Get(use.source(), target, {op->GetParent(), op}));
      }
    }
  }

  IrContext* context_;
  std::vector<Operation*> ops_;
  std::unordered_map<const Operation*, size_t> positions_;
  std::set<size_t> pending_;  // The positions of ops to infer again.
  std::vector<OpOperand> joins_;
  // The values downstream of a cast, with the dtypes that they had.
  std::unordered_map<Value, DataType> recorded_;
};

}  // namespace

void TransferDtypes(Program& program) { DtypeTransfer(program).Run(); }

bool NeedsDtypeTransfer(const Program& program) {
  bool needed = false;
  program.module_op()->Walk(
      [&](Operation* op) { needed |= CastTarget(*op) != DataType::kUndefined; });
  return needed;
}

}  // namespace pir
