#include "paddle/transforms/decompose.h"

#include <algorithm>
#include <ranges>
#include <unordered_map>

#include "paddle/dialect/op/attributes.h"
#include "paddle/dialect/op/generated_op.h"
#include "paddle/dialect/op/parameters.h"
#include "paddle/dialect/op/types.h"
#include "paddle/dialect/pd_op/structure_ops.h"
#include "paddle/ir/control_flow_op.h"
#include "paddle/transforms/symbol_tracer.h"

namespace pir {
namespace {

// A loop's body is traced again whenever a carried shape turns out to change, which multiplies
// over nested loops. From this depth on, all carried values are taken to change.
constexpr int kMaxRefinedLoopDepth = 3;

// What the trace has for a value of the source program.
struct Traced {
  Vars vars;  // A tensor as a list of one, or the elements of a vec.
  bool is_list = false;
  Value opaque;  // Instead of `vars`: a value of which only the run knows the shape.

  static Traced Of(Var x) { return {{std::move(x)}}; }
  static Traced Opaque(Value value) { return {{}, false, value}; }
  const Var* tensor() const { return !opaque && !is_list && vars[0] ? vars.data() : nullptr; }
};

// What is known of a value that arrives by more than one path. A missing extent varies.
struct Pattern {
  DataType dtype;
  std::vector<std::optional<Dim>> extents;

  bool operator==(const Pattern&) const = default;
};
using MaybePattern = std::optional<Pattern>;

MaybePattern PatternOf(const Traced& traced) {
  const Var* x = traced.tensor();
  if (x == nullptr) return std::nullopt;
  return Pattern{x->dtype(), {x->shape().begin(), x->shape().end()}};
}

MaybePattern Meet(MaybePattern a, const MaybePattern& b) {
  if (!a || !b || a->dtype != b->dtype || a->extents.size() != b->extents.size()) return {};
  for (size_t i = 0; i < a->extents.size(); ++i) {
    if (a->extents[i] != b->extents[i]) a->extents[i].reset();
  }
  return a;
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
        tracer_(builder_) {}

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
    program_.module_op()->Walk([&](Operation* op) {
      if (op->isa<ParameterOp>()) traced_[op->result(0)] = Traced::Of(VarOf(op->result(0)));
      if (options_.record_sources) ids_.emplace(op, ids_.size());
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

  void Trace(Operation* op) {
    if (op->isa<ParameterOp>()) return;
    if (options_.record_sources) {
      tracer_.set_source(builder_.str_attr(StrCat(op->name(), ":", ids_[op])));
    }
    if (auto data = op->dyn_cast<pd::DataOp>()) return TraceInput(data);
    if (auto branch = op->dyn_cast<pd::IfOp>()) return TraceIf(branch);
    if (auto loop = op->dyn_cast<pd::WhileOp>()) return TraceWhile(loop);
    const std::vector<Traced> operands = Operands(*op);
    const bool known = std::ranges::none_of(operands, [](const Traced& x) { return !!x.opaque; });
    if (known && (TraceList(op, operands) || TraceGenerated(op, operands))) return;
    Keep(op, operands);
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
    if (!slice && !op->isa<SplitOp>()) return false;
    const size_t first = slice ? slice.index() : 0;
    const Vars& list = operands[0].vars;
    if (slice ? first >= list.size() : op->num_results() != list.size()) return false;
    for (size_t i = 0; i < op->num_results(); ++i)
      traced_[op->result(i)] = Traced::Of(list[first + i]);
    return true;
  }

  bool TraceGenerated(Operation* op, const std::vector<Traced>& operands) {
    const OpRecord* record = RecordOf(op);
    if (record == nullptr ||
        std::ranges::count(record->results, ArgKind::kTensorArray, &ResultRecord::kind) > 0) {
      return false;
    }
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
    } catch (const Error&) {
      return false;  // If it is an error, it is one only if a run gets here.
    }
    for (size_t i = 0; i < results.size(); ++i) {
      traced_[op->result(i)] = {std::move(results[i]), record->results[i].kind != ArgKind::kTensor};
    }
    return true;
  }

  // Copies the op, for the executor to work out on each run.
  void Keep(Operation* op, const std::vector<Traced>& operands) {
    PIR_CHECK(op->num_regions() == 0);
    const std::vector<Value> values = Materialize(operands);
    std::vector<Type> types = op->result_types();
    std::ranges::transform(types, types.begin(), Unranked);
    // These ops' types must agree with their operands'.
    if (op->isa<CombineOp>()) types = {builder_.vec_type(TypesOf(values))};
    if (op->isa<SplitOp>() || op->isa<SliceOp>()) {
      const auto list = values[0].type().dyn_cast<VectorType>();
      types = op->isa<SplitOp>() ? list.data() : std::vector{list[op->dyn_cast<SliceOp>().index()]};
    }
    const Operation* copy = builder_.Create(op->info(), values, op->attributes(), types);
    for (size_t i = 0; i < op->num_results(); ++i) {
      traced_[op->result(i)] = Traced::Opaque(copy->result(i));
    }
  }

  // Gives `value` what all paths to it agree on.
  Traced Receive(Value value, const MaybePattern& pattern) {
    if (!pattern) return Traced::Opaque(value);
    Meta meta{pattern->dtype, {}};
    bool varies = false;
    for (const std::optional<Dim>& extent : pattern->extents) {
      const bool known = extent && tracer_.IsInScope(*extent);
      meta.shape.push_back(known ? *extent : tracer_.NewSymbol(Symbol::Kind::kCount));
      varies = varies || !known;
    }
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
          Receive(branch.result(i), Meet(PatternOf(yielded[0][i]), PatternOf(yielded[1][i])));
    }
  }

  // A counter becomes a symbol, so that what is computed from it is related to it.
  Traced ReceiveCarried(Value argument, const MaybePattern& pattern) {
    Traced traced = Receive(argument, pattern);
    const Var* x = traced.tensor();
    const bool is_counter = x != nullptr && x->numel() == 1 &&
                            (x->dtype() == DataType::kInt32 || x->dtype() == DataType::kInt64);
    return is_counter ? Traced::Of(Var(x->meta(), tracer_.Read(*x))) : traced;
  }

  // Traces the body as if the carried values kept to `patterns`. Returns whether they did; if not,
  // the patterns have been widened.
  bool TraceBody(pd::WhileOp source, pd::WhileOp loop, std::vector<MaybePattern>& patterns) {
    const SymbolTracer::Scope scope(tracer_, loop.body());
    for (size_t i = 0; i < patterns.size(); ++i) {
      loop.body().arg(i).set_type(Unranked(loop.input(i).type()));
      loop.result(i).set_type(Unranked(loop.input(i).type()));
      traced_[source.body().arg(i)] = ReceiveCarried(loop.body().arg(i), patterns[i]);
    }
    const std::vector<Traced> yielded = TraceBlock(source.body());
    builder_.Build<YieldOp>(Materialize(yielded));
    const std::vector<MaybePattern> assumed = patterns;
    for (size_t i = 0; i < patterns.size(); ++i) {
      patterns[i] = Meet(patterns[i], PatternOf(yielded[i + 1]));
    }
    return patterns == assumed;
  }

  void TraceWhile(pd::WhileOp source) {
    const std::vector<Traced> operands = Operands(*source.operation());
    const std::vector<Value> values = Materialize(operands);
    std::vector<MaybePattern> patterns(source.num_results());
    if (++loop_depth_ <= kMaxRefinedLoopDepth) {
      std::ranges::transform(operands | std::views::drop(1), patterns.begin(), PatternOf);
    }
    pd::WhileOp loop;
    do {
      if (loop) loop->Erase();
      loop = builder_.Build<pd::WhileOp>(values[0], std::vector(values.begin() + 1, values.end()));
    } while (!TraceBody(source, loop, patterns));
    --loop_depth_;
    for (size_t i = 0; i < patterns.size(); ++i) {
      traced_[source.result(i)] = Receive(loop.result(i), patterns[i]);
    }
  }

  Program& program_;
  const DecomposeOptions& options_;
  Builder builder_;
  SymbolTracer tracer_;
  std::unordered_map<Value, Traced> traced_;
  std::unordered_map<const Operation*, size_t> ids_;
  int loop_depth_ = 0;
};

}  // namespace

void Decompose(Program& program, const DecomposeOptions& options) {
  Decomposer(program, options).Run();
}

}  // namespace pir
