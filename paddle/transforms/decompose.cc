#include "paddle/transforms/decompose.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <unordered_map>
#include <utility>

#include "paddle/common/logging.h"
#include "paddle/dialect/op/attributes.h"
#include "paddle/dialect/op/generated_op.h"
#include "paddle/dialect/op/parameters.h"
#include "paddle/dialect/op/types.h"
#include "paddle/dialect/pd_op/creation_ops.h"
#include "paddle/dialect/pd_op/structure_ops.h"
#include "paddle/ir/control_flow_op.h"
#include "paddle/lowering/names.h"
#include "paddle/runtime/allocator.h"
#include "paddle/transforms/probe.h"
#include "paddle/transforms/symbol_tracer.h"

namespace pir {
namespace {

// A loop's body is traced again whenever a carried shape turns out to change, which multiplies
// over nested loops. From this depth on, all carried values are taken to change.
constexpr int kMaxRefinedLoopDepth = 3;

// What Paddle fills a variable with on a path that does not set it.
constexpr double kUnsetValue = 1.77113e27;

// What the trace has for a value of the source program.
struct Traced {
  Vars vars;  // A tensor as a list of one, or the elements of a vec.
  bool is_list = false;
  Value opaque;           // Instead of `vars`: a value of which only the run knows the shape...
  ShapePattern expected;  // ...and what that is likely to be; for an array, that of its items.

  static Traced Of(Var x) { return {{std::move(x)}}; }
  static Traced Opaque(Value value, ShapePattern expected = {}) {
    expected.certain = false;
    return {{}, false, value, std::move(expected)};
  }
  const Var* tensor() const { return !opaque && !is_list && vars[0] ? vars.data() : nullptr; }
  // Whether an op on it can be traced, if need be once what is expected has been checked.
  bool is_traceable() const {
    return !opaque || (expected.is_ranked() && !opaque.type().isa<DenseTensorArrayType>());
  }
};

ShapePattern PatternOf(const Traced& traced) {
  if (traced.opaque) return traced.expected;
  return traced.is_list ? ShapePattern() : ShapePattern::Of(traced.vars[0]);
}

bool IsUnset(const Traced& traced) {
  const Var* x = traced.tensor();
  return x != nullptr && x->is_constant() && x->numel() == 1 && IsFloat(x->dtype()) &&
         std::abs(x->tensor().At(0).ToDouble() / kUnsetValue - 1) < 1e-6;
}

ShapePattern MeetBranches(const Traced& a, const Traced& b) {
  const ShapePattern both = Meet(PatternOf(a), PatternOf(b));
  if (!both.is_unknown() || IsUnset(a) == IsUnset(b)) return both;
  return Meet(PatternOf(IsUnset(a) ? b : a), ShapePattern::Vacant());
}

// What a trace of a loop's body supposes of a carried value.
struct Carried {
  ShapePattern pattern;
  // Nothing computes with the first value, so it may only be there to declare the variable.
  bool may_be_placeholder;

  bool operator==(const Carried&) const = default;

  void Admit(const ShapePattern& next) {
    pattern = Meet(pattern, next);
    if (pattern.is_unknown() && std::exchange(may_be_placeholder, false)) {
      pattern = ShapePattern::Vacant();
    }
  }
};

bool IsOnlyPassedOn(Value value) {
  return std::ranges::all_of(value.uses(),
                             [](OpOperand use) { return use.owner()->isa<YieldOp>(); });
}

// The type without any claim about shapes.
Type Unranked(Type type) {
  if (!type) return type;
  IrContext* context = type.ir_context();
  if (auto vector = type.dyn_cast<VectorType>()) {
    std::vector<Type> elements = vector.data();
    std::ranges::transform(elements, elements.begin(), Unranked);
    return VectorType::get(context, elements);
  }
  if (!type.isa<ShapedTypeInterface>()) return type;
  return UnrankedTensorType::get(context, ToIrType(context, DataTypeOf(type)));
}

class Decomposer {
 public:
  Decomposer(Program& program, const DecomposeOptions& options)
      : program_(program),
        options_(options),
        builder_(program.ir_context(), program.block()),
        tracer_(builder_) {
    if (options.record_sources) ids_.emplace(program);
  }

  void Run() {
    const std::vector<Operation*> source = program_.block()->ops();
    TakeWeights();
    std::unordered_map<Value, const Operation*> last_user;
    for (const Operation* op : source) {
      for (const Value value : GetUsedExternalValues(*op)) last_user[value] = op;
    }
    for (Operation* op : source) {
      Trace(op);
      // Forgetting a weight frees it, once its folded form has been stored.
      for (const Value value : GetUsedExternalValues(*op)) {
        if (last_user[value] == op) traced_.erase(value);
      }
    }
    for (Operation* op : source | std::views::reverse) op->Erase();
  }

 private:
  void TakeWeights() {
    tracer_.LimitEffort(program_);
    program_.module_op()->Walk([&](Operation* op) {
      if (op->isa<ParameterOp>()) traced_[op->result(0)] = Traced::Of(VarOf(op->result(0)));
    });
    while (program_.parameters_num() > 0) {
      program_.EraseParameter(std::string(program_.parameters().begin()->first));
    }
  }

  Traced Lookup(Value value) const { return value ? traced_.at(value) : Traced::Of(Var()); }

  std::vector<Traced> Operands(const Operation& op) const {
    std::vector<Traced> operands;
    for (const Value value : op.operands_source()) operands.push_back(Lookup(value));
    return operands;
  }

  std::vector<Value> Materialize(std::span<const Traced> all) {
    std::vector<Value> values;
    for (const Traced& traced : all) {
      values.push_back(traced.opaque    ? traced.opaque
                       : traced.is_list ? tracer_.Materialize(traced.vars)
                                        : tracer_.Materialize(traced.vars[0]));
    }
    return values;
  }

  Attribute SourceOf(const Operation* op) { return builder_.str_attr(OpLabel(*op, (*ids_)[op])); }

  void Trace(Operation* op) {
    if (op->isa<ParameterOp>()) return;
    if (ids_) tracer_.set_source(SourceOf(op));
    if (auto data = op->dyn_cast<pd::DataOp>()) return TraceInput(data);
    if (auto branch = op->dyn_cast<pd::IfOp>()) return TraceIf(branch);
    if (auto loop = op->dyn_cast<pd::WhileOp>()) return TraceWhile(loop);
    std::vector<Traced> operands = Operands(*op);
    const OpRecord* record = RecordOf(op);
    if (record != nullptr && IsArrayOp(*record)) {
      std::vector<ShapePattern> patterns;
      std::ranges::transform(operands, std::back_inserter(patterns), PatternOf);
      return Keep(op, operands, ProbeArrayOp(*op, patterns));
    }
    // A copy relies on nothing, so a placeholder may pass through it.
    if (op->isa<pd::AssignOp>() && operands[0].opaque) {
      traced_[op->result(0)] = operands[0];
      return;
    }
    const bool is_list_op = op->isa<CombineOp>() || op->isa<SplitOp>() || op->isa<SliceOp>();
    if ((record == nullptr && !is_list_op) || !std::ranges::all_of(operands, &Traced::is_traceable))
      return Keep(op, operands);
    for (Traced& operand : operands) {
      if (operand.opaque) operand = Traced::Of(tracer_.Expect(operand.expected, operand.opaque));
    }
    if (!is_list_op) return TraceGenerated(op, operands);
    if (!TraceList(op, operands)) Keep(op, operands);
  }

  // Returns what the block yields.
  std::vector<Traced> TraceBlock(const Block& block) {
    for (Operation& op : block) {
      if (!op.isa<YieldOp>()) Trace(&op);
    }
    return Operands(block.back());
  }

  void TraceInput(pd::DataOp data) {
    const Value input = builder_.Build<pd::DataOp>(data.input_name(), data.out().type()).out();
    const auto type = input.type().dyn_cast<DenseTensorType>();
    traced_[data.out()] = Traced::Opaque(input);
    if (!type) return;
    Meta meta{type.data_type(), ToShape(type.dims())};
    for (Dim& dim : meta.shape) {
      if (dim.value() < 0) dim = tracer_.NewSymbol(Symbol::Kind::kExtent);
    }
    traced_[data.out()] = Traced::Of(tracer_.Bind(meta, input));
  }

  bool TraceList(Operation* op, const std::vector<Traced>& operands) {
    if (op->isa<CombineOp>()) {
      Traced list{{}, true};
      for (const Traced& operand : operands) list.vars.push_back(operand.vars.at(0));
      traced_[op->result(0)] = list;
      return true;
    }
    const auto slice = op->dyn_cast<SliceOp>();
    const size_t first = slice ? slice.index() : 0;
    const Vars& list = operands[0].vars;
    if (slice ? first >= list.size() : op->num_results() != list.size()) return false;
    for (size_t i = 0; i < op->num_results(); ++i)
      traced_[op->result(i)] = Traced::Of(list[first + i]);
    return true;
  }

  void TraceGenerated(Operation* op, const std::vector<Traced>& operands) {
    const OpRecord* record = RecordOf(op);
    VarLists lists;
    for (const Traced& operand : operands) lists.push_back(operand.vars);
    VarLists results;
    try {
      const Arguments arguments =
          BindOperands(*record, ReadAttributes(*record, op->attributes()), lists);
      const bool whole = record->decompose != nullptr && options_.should_decompose &&
                         !options_.should_decompose(*op);
      results = whole ? tracer_.RecordWhole(*record, arguments) : tracer_.Apply(*record, arguments);
    } catch (const InternalError&) {
      throw;
    } catch (const NotStatic& error) {
      PIR_VLOG(1, op->name(), " stays whole: ", error.what());
      return Keep(op, operands, ProbeWithNumbers(*op, lists));
    } catch (const Error&) {
      return Keep(op, operands);  // If it is an error, it is one only if a run gets here.
    }
    for (size_t i = 0; i < results.size(); ++i) {
      traced_[op->result(i)] = {std::move(results[i]), record->results[i].kind != ArgKind::kTensor};
    }
  }

  // Copies the op, for the executor to work out on each run.
  void Keep(Operation* op, const std::vector<Traced>& operands,
            std::vector<ShapePattern> expected = {}) {
    PIR_CHECK(op->num_regions() == 0);
    expected.resize(op->num_results());
    const std::vector<Value> values = Materialize(operands);
    std::vector<Type> types = op->result_types();
    std::ranges::transform(types, types.begin(), Unranked);
    // These ops' types must agree with their operands'.
    if (op->isa<CombineOp>()) types = {builder_.vec_type(TypesOf(values))};
    if (op->isa<SplitOp>() || op->isa<SliceOp>()) {
      const auto list = values[0].type().dyn_cast<VectorType>();
      types = op->isa<SplitOp>() ? list.data() : std::vector{list[op->dyn_cast<SliceOp>().index()]};
    }
    Operation* copy = builder_.Create(op->info(), values, op->attributes(), types);
    if (ids_) copy->set_attribute(kSourceAttribute, SourceOf(op));
    for (size_t i = 0; i < op->num_results(); ++i) {
      traced_[op->result(i)] = Traced::Opaque(copy->result(i), tracer_.InScope(expected[i]));
    }
  }

  // Gives `value` what all paths to it agree on.
  Traced Receive(Value value, ShapePattern pattern) {
    pattern = tracer_.InScope(pattern);
    if (!pattern.certain) return Traced::Opaque(value, pattern);
    const Meta meta = tracer_.Instantiate(pattern);
    const bool varies = std::ranges::count(pattern.extents, std::optional<Dim>()) > 0;
    IrContext* context = builder_.ir_context();
    value.set_type(varies ? ToDenseType(context, meta) : ToExactType(context, meta));
    return Traced::Of(varies ? tracer_.Bind(meta, value) : Var(meta, value));
  }

  void TraceIf(pd::IfOp source) {
    const Traced cond = Lookup(source.cond());
    const Var* known = cond.tensor();
    if (known != nullptr && known->is_constant() && known->numel() == 1) {
      const bool taken = known->tensor().At(0).ToDouble() != 0;
      const auto yielded = TraceBlock(taken ? source.true_block() : source.false_block());
      for (size_t i = 0; i < yielded.size(); ++i) traced_[source.result(i)] = yielded[i];
      return;
    }
    std::vector<Type> types = source->result_types();
    std::ranges::transform(types, types.begin(), Unranked);
    const auto branch = builder_.Build<pd::IfOp>(Materialize({&cond, 1})[0], types);
    std::vector<Traced> yielded[2];
    for (const int i : {0, 1}) {
      const SymbolTracer::Scope scope(tracer_, branch->region(i).front());
      yielded[i] = TraceBlock(source->region(i).front());
      builder_.Build<YieldOp>(Materialize(yielded[i]));
    }
    for (size_t i = 0; i < types.size(); ++i) {
      traced_[source.result(i)] =
          Receive(branch.result(i), MeetBranches(yielded[0][i], yielded[1][i]));
    }
  }

  // A counter becomes a symbol, so that what is computed from it is related to it.
  Traced ReceiveCarried(Value argument, const ShapePattern& pattern) {
    Traced traced = Receive(argument, pattern);
    const Var* x = traced.tensor();
    const bool is_counter = x != nullptr && x->numel() == 1 &&
                            (x->dtype() == DataType::kInt32 || x->dtype() == DataType::kInt64);
    return is_counter ? Traced::Of(Var(x->meta(), tracer_.Read(*x))) : traced;
  }

  // Returns what the body yields for the carried values.
  std::vector<Traced> TraceBody(pd::WhileOp source, pd::WhileOp loop,
                                const std::vector<Carried>& carried) {
    const SymbolTracer::Scope scope(tracer_, loop.body());
    for (size_t i = 0; i < carried.size(); ++i) {
      loop.body().arg(i).set_type(Unranked(loop.input(i).type()));
      loop.result(i).set_type(Unranked(loop.input(i).type()));
      traced_[source.body().arg(i)] = ReceiveCarried(loop.body().arg(i), carried[i].pattern);
    }
    const std::vector<Traced> yielded = TraceBlock(source.body());
    builder_.Build<YieldOp>(Materialize(yielded));
    return {yielded.begin() + 1, yielded.end()};
  }

  // Widens what is supposed of the carried values until the body keeps to it.
  void TraceWhile(pd::WhileOp source) {
    const std::vector<Traced> operands = Operands(*source.operation());
    const std::vector<Value> values = Materialize(operands);
    std::vector<Carried> carried(source.num_results());
    ++loop_depth_;
    for (size_t i = 0; i < carried.size() && loop_depth_ <= kMaxRefinedLoopDepth; ++i) {
      carried[i] = {PatternOf(operands[i + 1]), IsOnlyPassedOn(source.body().arg(i))};
    }
    std::vector<Carried> supposed;
    pd::WhileOp loop;
    do {
      if (loop) loop->Erase();
      loop = builder_.Build<pd::WhileOp>(values[0], std::vector(values.begin() + 1, values.end()));
      supposed = carried;
      const std::vector<Traced> next = TraceBody(source, loop, supposed);
      for (size_t i = 0; i < next.size(); ++i)
        carried[i].Admit(tracer_.InScope(PatternOf(next[i])));
    } while (carried != supposed);
    --loop_depth_;
    for (size_t i = 0; i < carried.size(); ++i) {
      traced_[source.result(i)] = Receive(loop.result(i), carried[i].pattern);
    }
  }

  Program& program_;
  const DecomposeOptions& options_;
  Builder builder_;
  SymbolTracer tracer_;
  std::unordered_map<Value, Traced> traced_;
  std::optional<OpIds> ids_;  // If sources are recorded.
  int loop_depth_ = 0;
};

}  // namespace

void Decompose(Program& program, const DecomposeOptions& options) {
  const RecycleScope recycle;
  Decomposer(program, options).Run();
}

}  // namespace pir
