// Random programs with nested control flow, views, ops in place and mixed dtypes, against an
// evaluator that neither casts, moves, releases nor overwrites anything.
#include <random>
#include <unordered_map>

#include "paddle/dialect/op/tracer.h"
#include "paddle/dialect/pd_kernel/kernel_dialect.h"
#include "paddle/executor/instruction.h"
#include "test/lowering/test_program.h"

namespace pir {
namespace {

class NaiveEvaluator {
 public:
  explicit NaiveEvaluator(const Tensors& inputs) : next_input_(inputs.begin()) {}

  // What the block yields or fetches.
  Vars Evaluate(const Block& block, const Vars& arguments = {}) {
    Assign(block.args(), arguments);
    Vars outputs;
    for (const Operation& op : block) {
      Vars operands;
      for (const Value operand : op.operands_source()) operands.push_back(values_.at(operand));
      if (op.num_results() > 0) {
        Assign(op.results(), Evaluate(op, operands));
      } else {
        outputs.insert(outputs.end(), operands.begin(), operands.end());
      }
    }
    return outputs;
  }

 private:
  Vars Evaluate(const Operation& op, Vars operands) {
    const auto holds = [&] { return operands[0].tensor().At(0).ToDouble() != 0; };
    if (op.isa<pd::DataOp>()) return {Var(*next_input_++)};
    if (op.isa<pd::IfOp>()) return Evaluate(op.region(holds() ? 0 : 1).front());
    if (op.isa<pd::WhileOp>()) {
      while (holds())
        operands = Evaluate(op.region(0).front(), {operands.begin() + 1, operands.end()});
      return {operands.begin() + 1, operands.end()};
    }
    const OpRecord& record = *RecordOf(&op);
    VarLists lists;
    for (const Var& operand : operands) lists.push_back({operand});
    return Tracer::Current().Apply(
        record, BindOperands(record, ReadAttributes(record, op.attributes()), lists))[0];
  }

  void Assign(const Values& values, const Vars& vars) {
    for (size_t i = 0; i < values.size(); ++i) values_[values[i]] = vars[i];
  }

  Tensors::const_iterator next_input_;
  std::unordered_map<Value, Var> values_;
};

// Every value is recorded as three float64s. They are whole numbers, small enough to be exact.
class RandomProgramsTest : public ProgramTest, public testing::WithParamInterface<int> {
 protected:
  int Below(int limit) { return static_cast<int>(random_() % limit); }

  // Recent values are likelier, so that many die early.
  Value Pick(const Values& pool) { return pool[pool.size() - 1 - Below(1 + Below(pool.size()))]; }
  Values PickThree(const Values& pool) { return {Pick(pool), Pick(pool), Pick(pool)}; }

  Values Grow(Values pool, int depth) {
    for (int count = 2 + Below(5); count > 0; --count) {
      for (const Value value : Step(pool, depth)) pool.push_back(value);
    }
    return pool;
  }

  Values Step(const Values& pool, int depth) {
    const Value x = Pick(pool);
    const auto branch = [&] { return PickThree(Grow(pool, depth - 1)); };
    switch (Below(depth > 0 ? 8 : 5)) {
      case 0:
        return {Stale("subtract", x, Pick(pool))};
      case 1:
        return {Stale("add", x, others[Below(2)])};
      case 2:
        return {Op("prim.reshape", {x}, {{"shape", Ints{3}}})};
      case 3:
      case 4: {
        const Value item = Op("prim.slice", {x},
                              {{"starts", Ints{Below(3)}}, {"sizes", Ints{1}}, {"steps", Ints{1}}});
        return {Overwrite(x, Add(item, item), Below(3))};
      }
      case 5:
        return If(Literal(Below(2)), branch, branch);
      default:
        const Value count = Literal(Below(4));
        return For(count, PickThree(pool), [&](Value, Values carried) {
          carried.insert(carried.begin(), pool.begin(), pool.end());
          return PickThree(Grow(carried, depth - 1));
        });
    }
  }

  const Value first = Input("x", kFloat64, {3});
  const Values others = {Input("i", kInt64, {3}), Input("z", kComplex128, {1})};

 private:
  std::mt19937 random_{static_cast<uint32_t>(GetParam())};
};

Scalars AsComplex(const Tensor& x) {
  Scalars numbers;
  for (int64_t i = 0; i < x.numel(); ++i) {
    numbers.push_back(IsComplex(x.dtype()) ? x.At(i) : Scalar::Complex{x.At(i).ToDouble(), 0});
  }
  return numbers;
}

TEST_P(RandomProgramsTest, MatchTheNaiveEvaluator) {
  for (const Value value : PickThree(Grow(Grow({first}, 2), 2)))
    Output(value, StrCat("out", program.num_ops()));
  const Tensors inputs = {Vec({1, 5, -3}, kFloat64), Vec({2, -7, 4}, kInt64),
                          Vec({Scalar::Complex{1, 2}}, kComplex128)};
  const Vars expected = NaiveEvaluator(inputs).Evaluate(*program.block());

  const std::shared_ptr<Program> lowered = Lower();
  PirInterpreter interpreter(lowered);
  const auto check = [&](const InstructionBase* op, const ValueExecutionInfo* info, Scope* scope) {
    for (const Value result : op->Outputs()) {
      EXPECT_EQ((*scope)[info->GetVarId(result)].tensor.dtype(),
                DataTypeOf(WithoutPlace(result.type())));
    }
    if (op->Operation() != &lowered->block()->back()) return;
    for (int id = 0; id < scope->size(); ++id)
      EXPECT_FALSE((*scope)[id].tensor) << "variable " << id << " is left over";
  };
  for (int run = 0; run < 2; ++run) {
    const Tensors outputs = interpreter.Run(inputs);
    for (size_t i = 0; i < expected.size(); ++i)
      EXPECT_EQ(AsComplex(outputs[i]), AsComplex(expected[i].tensor()));
    interpreter.SetOutputHooks({check});
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomProgramsTest, testing::Range(0, 200));

}  // namespace
}  // namespace pir
