#include "paddle/transforms/ir_tracer.h"

#include <algorithm>

#include "paddle/common/logging.h"
#include "paddle/dialect/op/attributes.h"
#include "paddle/dialect/op/parameters.h"
#include "paddle/dialect/op/types.h"
#include "paddle/dialect/prim/prim.h"
#include "paddle/dialect/prim/prim_ops.h"
#include "paddle/ir/op_trait.h"
#include "paddle/ir/pattern_rewrite_driver.h"
#include "paddle/runtime/allocator.h"

namespace pir {
namespace {

// Up to this size a constant is an attribute, so that it prints and equal ones are merged.
constexpr int64_t kMaxInlineElements = 16;
// Folding may make a constant this large out of nothing. Beyond it, a broadcast is better left to
// the kernel that reads it.
constexpr int64_t kMaxGrowth = 1 << 18;
// What all of a program's folding may cost, in elements written: a second or so, and enough for
// each weight to be rewritten many times. The rest is left to the run.
constexpr double kBaseFoldingCost = 1 << 26;
constexpr double kFoldingCostPerWeight = 64;
// Likewise for the primitives that its ops expand to. On average, real ops need fewer than ten.
constexpr int64_t kBasePrimitives = 1 << 14;
constexpr int64_t kPrimitivesPerOp = 32;
// Before storing a weight of this size, those that it replaces are freed.
constexpr size_t kLargeWeightBytes = 1 << 20;

int64_t CountElements(const Argument& argument) {
  if (const auto* x = std::get_if<Var>(&argument)) return *x ? x->tensor().numel() : 0;
  int64_t count = 0;
  if (const auto* xs = std::get_if<Vars>(&argument)) {
    for (const Var& x : *xs) count += x.tensor().numel();
  }
  return count;
}

// An upper estimate, in elements written. Arithmetic that touches no new memory is far cheaper.
double FoldingCost(const OpRecord& op, const Arguments& constants, double read, double written) {
  constexpr double kStepsPerElement = 64;
  // Sorting, pooling, factorising and the like may bring each element together with each other.
  double steps = read * (read + written);
  if (&op == &prim::MatmulOp::record()) {
    steps = written * static_cast<double>(std::get<Var>(constants[0]).dim(-1).value());
  } else if (&op == &prim::ConvOp::record()) {
    const Var& filter = std::get<Var>(constants[1]);
    steps = written * static_cast<double>(Product(std::span(filter.shape()).first(3)).value());
  } else if (op.elements != nullptr || op.inplace_arg >= 0) {
    steps = read;
  }
  return op.view_arg >= 0 ? 0 : written + steps / kStepsPerElement;
}

std::string NewParameterName(const Program& program) {
  // Long steps soon pass the numbers that are taken, which lie close together.
  const size_t step = program.parameters_num() + 1;
  for (size_t number = step - 1;; number += step) {
    std::string name = "folded_" + std::to_string(number);
    if (program.GetParameter(name) == nullptr) return name;
  }
}

}  // namespace

bool IsConstant(Value value) {
  return value.defining_op<ParameterOp>() || value.defining_op<prim::ConstantOp>();
}

Var VarOf(Value value) {
  if (auto op = value.defining_op<ParameterOp>()) {
    return Var(GetParameter(*op->GetParentProgram(), op.param_name()));
  }
  if (auto op = value.defining_op<prim::ConstantOp>()) {
    return prim::Constant(op.values(), op.shape(), op.dtype());
  }
  return Var(MetaOf(value.type()), value);
}

Shape ShapeOf(Value value) { return MetaOf(value.type()).shape; }

Value IrTracer::Materialize(const Var& x) {
  if (!x || x.value()) return x ? x.value() : Value();
  if (x.is_constant()) {
    Value& value = constants_[x];
    if (!value) value = MaterializeConstant(x.tensor());
    return value;
  }
  const std::optional<Shape> elements = x.known_elements();
  if (!elements) Throw<InternalError>(x, " has no value");
  return Record(prim::DimsOp::record(), {*elements, ToInts(x.shape()), x.dtype()},
                {{x.meta()}})[0][0]
      .value();
}

Value IrTracer::Materialize(const Vars& xs) {
  std::vector<Value> values;
  for (const Var& x : xs) values.push_back(Materialize(x));
  return builder_.Build<CombineOp>(values).out();
}

Value IrTracer::MaterializeConstant(const Tensor& tensor) {
  const InsertionGuard restore(builder_);
  Program& program = *builder_.block()->GetParentOp()->GetParentProgram();
  while (builder_.block() != program.block()) {
    builder_.set_insertion_point(builder_.block()->GetParentOp());
  }
  const Type type = builder_.tensor_type(tensor.dtype(), tensor.shape());
  if (tensor.numel() <= kMaxInlineElements) {
    Scalars values;
    for (int64_t i = 0; i < tensor.numel(); ++i) values.push_back(tensor.At(i));
    return builder_.Build<prim::ConstantOp>(values, tensor.shape(), tensor.dtype()).out();
  }
  if (tensor.bytes() >= kLargeWeightBytes) EraseUnusedParameters(program);
  const std::string name = NewParameterName(program);
  SetParameter(program, name, tensor);
  return builder_.Build<ParameterOp>(name, type).out();
}

Value IrTracer::MaterializeMutable(const Argument& argument) {
  constexpr DataType kIndex = DataType::kInt64;
  if (const auto* x = std::get_if<Var>(&argument)) return Materialize(*x);
  if (const auto* i = std::get_if<int64_t>(&argument)) return Materialize(nd::FromDim(*i, kIndex));
  if (const auto* dim = std::get_if<Dim>(&argument)) return Materialize(nd::FromDim(*dim, kIndex));
  if (const auto* real = std::get_if<double>(&argument)) {
    return Materialize(nd::Constant(*real, DataType::kFloat64));
  }
  const auto* ints = std::get_if<Ints>(&argument);
  return Materialize(nd::FromDims(ints ? ToShape(*ints) : std::get<Shape>(argument), kIndex));
}

bool IrTracer::ShouldFold(const OpRecord& op, const Arguments& constants,
                          const MetaLists& results) {
  if (builder_.ir_context()->GetOpInfo(op.name).HasTrait<SideEffectTrait>()) return false;
  CountPrimitive();
  int64_t read = 0;
  for (const Argument& constant : constants) read += CountElements(constant);
  int64_t written = 0;
  for (const auto& metas : results) {
    for (const Meta& meta : metas) {
      const int64_t count = IsStatic(meta.shape) ? Product(meta.shape).value() : read;
      if (count > kMaxGrowth + 4 * read) return false;
      written += count;
    }
  }
  // Later ops need lists of sizes as constants.
  if (std::max(read, written) <= Var::kMaxKnownElements) return true;
  const double cost = FoldingCost(op, constants, read, written);
  if (cost > folding_budget_) {
    PIR_VLOG(1, op.name, " would cost too much to fold");
    return false;
  }
  folding_budget_ -= cost;
  return true;
}

void IrTracer::LimitEffort(const Program& program) {
  primitives_left_ = kBasePrimitives;
  program.module_op()->Walk([&](Operation* /*op*/) { primitives_left_ += kPrimitivesPerOp; });
  folding_budget_ = kBaseFoldingCost;
  for (const auto& item : program.parameters()) {
    folding_budget_ += kFoldingCostPerWeight * GetParameter(program, item.first).numel();
  }
}

void IrTracer::CountPrimitive() {
  PIR_REQUIRE(--primitives_left_ >= 0, "the program expands to too many primitives to compile");
}

VarLists IrTracer::Record(const OpRecord& op, const Arguments& arguments,
                          const MetaLists& results) {
  CountPrimitive();
  IrContext* context = builder_.ir_context();
  std::vector<Value> operands;
  AttributeMap attributes;
  for (size_t i = 0; i < op.args.size(); ++i) {
    const ArgRecord& arg = op.args[i];
    if (arg.is_mutable) {
      operands.push_back(MaterializeMutable(arguments[i]));
    } else if (!arg.is_operand()) {
      attributes.emplace(arg.name, ToAttribute(context, arguments[i]));
    } else if (arg.kind == ArgKind::kTensor) {
      operands.push_back(Materialize(std::get<Var>(arguments[i])));
    } else if (const Vars& xs = std::get<Vars>(arguments[i]); arg.kind != ArgKind::kTensorPack) {
      operands.push_back(xs.empty() && arg.optional ? Value() : Materialize(xs));
    } else {
      for (const Var& x : xs) operands.push_back(Materialize(x));
    }
  }
  if (source_) attributes.emplace(kSourceAttribute, source_);
  return DefineResults(builder_.Create(op.name, operands, attributes, ResultTypes(op, results)),
                       results);
}

std::vector<Type> IrTracer::ResultTypes(const OpRecord& op, const MetaLists& results) const {
  std::vector<Type> types;
  for (size_t i = 0; i < results.size(); ++i) {
    std::vector<Type> elements;
    for (const Meta& meta : results[i])
      elements.push_back(ToExactType(builder_.ir_context(), meta));
    const bool is_list = op.results[i].kind != ArgKind::kTensor;
    types.push_back(is_list ? builder_.vec_type(elements) : elements[0]);
  }
  return types;
}

VarLists IrTracer::DefineResults(Operation* op, const MetaLists& results) {
  VarLists vars(results.size());
  for (size_t i = 0; i < results.size(); ++i) {
    std::vector<Value> values = {op->result(i)};
    if (values[0].type().isa<VectorType>()) values = builder_.Build<SplitOp>(values[0]).outputs();
    for (size_t k = 0; k < values.size(); ++k) vars[i].push_back(Define(results[i][k], values[k]));
  }
  return vars;
}

bool ReplaceWith(Operation* op, PatternRewriter& rewriter, FunctionRef<Var()> build) {
  IrTracer tracer(rewriter, op->attribute(kSourceAttribute));
  return rewriter.ReplaceOp(op, tracer.Materialize(build()));
}

void Rewrite(Program& program, const RewritePatternSet& patterns) {
  const RecycleScope recycle;
  ApplyPatternsGreedily(program, patterns, {.erase_dead_ops = true});
  EraseUnusedParameters(program);
}

}  // namespace pir
