#include "test/cinn/random_program.h"

#include <set>

#include "paddle/dialect/op/tracer.h"

namespace pir {
namespace {

const std::set<std::string_view> kRounding = {"divide", "mean", "softmax", "layer_norm", "exp",
                                              "log",    "tanh", "erf",     "sqrt",       "sigmoid",
                                              "gelu",   "sin",  "prod",    "hardswish",  "abs"};
// These would make much of a rounding error.
const std::set<std::string_view> kSensitive = {
    "floor",        "ceil", "round", "sign", "cast",   "less_than", "greater_equal",
    "floor_divide", "log",  "sqrt",  "prod", "argmax", "remainder", "equal"};
const std::set<std::string_view> kContracting = {"matmul", "cumsum", "layer_norm", "prod",
                                                 "argmax"};

constexpr int64_t kMaxElements = 20000;

// Sixteenths up to 64 have 10 bits, so float32 holds sums of their products exactly.
bool CheckNumbers(const Tensor& x, bool exact, bool must_be_finite) {
  PIR_REQUIRE(x.numel() > 0 && x.numel() <= kMaxElements && x.rank() <= 6, "a bad size");
  for (int64_t i = 0; i < x.numel(); ++i) {
    const std::complex<double> z = NumberAt(x, i);
    for (const double part : {z.real(), z.imag()}) {
      if (!std::isfinite(part)) {
        PIR_REQUIRE(!must_be_finite && !IsComplex(x.dtype()), "not finite");
        continue;
      }
      exact = exact && part * 16 == std::floor(part * 16);
      PIR_REQUIRE(std::fabs(part) <= (exact ? 64 : 8), "too large");
    }
  }
  PIR_REQUIRE(exact || !IsHalf(x.dtype()), "too coarse");
  return exact;
}

// The compiler takes dynamic extents that meet to be equal.
void CheckBroadcast(const Operation& op, const VarLists& operands, const Var& result) {
  const bool is_matmul = op.name() == "pd_op.matmul";
  const bool all = is_matmul || op.name() == "pd_op.where" || op.HasTrait<BinaryElementWiseTrait>();
  const size_t count = all ? operands.size() : op.name() == "pd_op.expand" ? 1 : 0;
  for (size_t i = 0; i < count; ++i) {
    const Ints declared = CompilerTest::DimsOf(op.operand_source(i));
    for (int back = is_matmul ? 3 : 1; back <= std::min<int>(declared.size(), result.rank());
         ++back) {
      PIR_REQUIRE(declared.end()[-back] == 1 || operands[i][0].dim(-back) == result.dim(-back) ||
                      (is_matmul && result.rank() < declared.size()),
                  "a dynamic extent is broadcast");
    }
  }
}

}  // namespace

Value RandomProgramTest::Feed(const Ints& dims, const Tensors& sets) {
  const Value x = Input(StrCat("x", inputs[0].size()), sets[0].dtype(), dims);
  for (int set = 0; set < kSets; ++set) {
    inputs[set].push_back(sets[set]);
    samples_[set][x] = {{Var(sets[set])}};
  }
  return x;
}

bool RandomProgramTest::Attempt(Values& pool, const std::function<Values()>& step) {
  Block& block = *builder.block();
  const Operation* last = block.empty() ? nullptr : &block.back();
  try {
    const Values results = step();
    for (const Operation* op = last != nullptr ? last->next() : block.begin().get(); op != nullptr;
         op = op->next()) {
      for (int set = 0; set < kSets; ++set) Evaluate(*op, set);
    }
    for (const Value x : results) PIR_REQUIRE(x.type().isa<DenseTensorType>(), "it has no rank");
    pool.insert(pool.end(), results.begin(), results.end());
    return true;
  } catch (const InternalError&) {
    throw;
  } catch (const Error&) {
    while (!block.empty() && &block.back() != last) block.pop_back();
    return false;
  }
}

void RandomProgramTest::Assume(Value argument, Value initial) {
  for (auto& samples : samples_) samples[argument] = samples.at(initial);
}

int64_t RandomProgramTest::Shortest(Value x, int axis) const {
  int64_t shortest = INT64_MAX;
  for (int set = 0; set < kSets; ++set) shortest = std::min(shortest, Extents(x, set)[axis]);
  return shortest;
}

bool RandomProgramTest::SameShape(Value a, Value b) const {
  for (int set = 0; set < kSets; ++set) {
    if (Extents(a, set) != Extents(b, set)) return false;
  }
  return a.type() == b.type();
}

auto RandomProgramTest::OperandsOf(const Operation& op, int set) const -> Samples {
  Samples operands;
  for (const Value x : op.operands_source()) {
    if (!x) {
      operands.push_back({{Var()}});
    } else if (auto weight = x.defining_op<ParameterOp>()) {
      operands.push_back({{Var(GetParameter(program, weight.param_name()))}});
    } else {
      operands.push_back(samples_[set].at(x));
    }
  }
  return operands;
}

void RandomProgramTest::Evaluate(const Operation& op, int set) {
  const Samples results = Evaluate(op, OperandsOf(op, set), set);
  for (size_t i = 0; i < op.num_results(); ++i) samples_[set][op.result(i)] = results[i];
}

auto RandomProgramTest::Evaluate(const Block& block, const Samples& arguments, int set) -> Samples {
  for (size_t i = 0; i < arguments.size(); ++i) samples_[set][block.arg(i)] = arguments[i];
  for (const Operation& op : block) {
    if (!op.isa<YieldOp>()) Evaluate(op, set);
  }
  return OperandsOf(block.back(), set);
}

auto RandomProgramTest::Evaluate(const Operation& op, Samples operands, int set) -> Samples {
  const auto holds = [&] { return operands[0].vars[0].tensor().At(0).ToDouble() != 0; };
  if (op.isa<pd::IfOp>()) return Evaluate(op.region(holds() ? 0 : 1).front(), {}, set);
  if (op.isa<pd::WhileOp>()) {
    while (holds()) {
      operands = Evaluate(op.region(0).front(), {operands.begin() + 1, operands.end()}, set);
    }
    return {operands.begin() + 1, operands.end()};
  }
  Sample all{{}, std::ranges::all_of(operands, &Sample::exact)};
  VarLists lists;
  for (const Sample& operand : operands) {
    lists.push_back(operand.vars);
    all.vars.insert(all.vars.end(), operand.vars.begin(), operand.vars.end());
  }
  if (op.isa<CombineOp>()) return {all};
  Samples results;
  if (op.isa<SplitOp>()) {
    for (const Var& x : all.vars) results.push_back({{x}, all.exact});
    return results;
  }

  const OpRecord& record = *RecordOf(&op);
  const std::string_view name = record.short_name();
  PIR_REQUIRE(all.exact || !kSensitive.contains(name), "ill-conditioned");
  for (const Var& x : kContracting.contains(name) ? all.vars : Vars()) {
    if (x) CheckNumbers(x.tensor(), all.exact, /*must_be_finite=*/true);
  }
  const Arguments arguments = BindOperands(record, ReadAttributes(record, op.attributes()), lists);
  for (const Vars& vars : Tracer::Current().Apply(record, arguments)) {
    bool exact = all.exact && !(kRounding.contains(name) && !IsInteger(vars[0].dtype()));
    for (const Var& x : name == "full_int_array" ? Vars() : vars) {
      if (x) exact = CheckNumbers(x.tensor(), exact, /*must_be_finite=*/!all.exact);
    }
    results.push_back({vars, exact});
  }
  CheckBroadcast(op, lists, results[0].vars[0]);
  return results;
}

}  // namespace pir
