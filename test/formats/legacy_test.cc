#include <algorithm>
#include <array>
#include <deque>
#include <functional>
#include <random>

#include "paddle/dialect/dialects.h"
#include "paddle/dialect/pd_op/structure_ops.h"
#include "paddle/formats/importer.h"
#include "paddle/formats/legacy/rule.h"
#include "test/formats/model_files.h"

namespace pir::testing::legacy {
namespace {

using ::testing::ElementsAre;

TEST(LegacyRules, EveryRowFitsItsRecord) {
  using namespace pir::legacy;
  const auto context = NewContext();
  for (const std::span<const Rule> rules : {MathRules(), TensorRules(), NetworkRules()}) {
    for (const Rule& rule : rules) {
      for (const std::string_view name : Split(rule.ops, ' ')) {
        SCOPED_TRACE(name);
        EXPECT_EQ(FindRule(name), &rule);
        const Pattern pattern(rule.pattern, name);
        const OpRecord* record = FindRecord(context.get(), pattern.op);
        EXPECT_NE(record, nullptr);
        if (record == nullptr) continue;
        EXPECT_LE(pattern.operands.size(),
                  std::ranges::count_if(record->args, &ArgRecord::is_operand));
        EXPECT_LE(pattern.results.size(), record->results.size());
        for (const Pattern::Rename& rename : pattern.renames) {
          EXPECT_EQ(std::ranges::count(record->args, rename.attribute, &ArgRecord::name), 1)
              << rename.attribute;
        }
      }
    }
  }
}

TEST(Legacy, OrdersInputsAndOutputsByColumnAndKeepsNames) {
  const auto program = Load(File({Block()
                                      .Feed("b", 1)
                                      .Feed("a", 0)
                                      .Var("difference")
                                      .Binary("elementwise_sub", "a", "b", "difference")
                                      .Fetch("difference", 1)
                                      .Fetch("b", 0)}));
  EXPECT_THAT(InputNames(*program), ElementsAre("a", "b"));
  EXPECT_THAT(OutputNames(*program), ElementsAre("b", "difference"));
  EXPECT_EQ(pd::TensorName(program->block()->back().operand_source(0)), "difference");
  EXPECT_EQ(Evaluate(*program, {Float32({5}), Float32({2})}), (Outputs{{2}, {3}}));
}

TEST(Legacy, AnElementwiseAxisAlignsEitherOperand) {
  for (const auto& [x, y] : {std::pair("m", "v"), std::pair("v", "m")}) {
    const auto program = Load(
        File({Block()
                  .Feed("m", 0, {2, 3})
                  .Feed("v", 1)
                  .Op("elementwise_add", {{"X", {x}}, {"Y", {y}}}, {{"Out", {"m"}}}, {{"axis", 0}})
                  .Fetch("m")}));
    EXPECT_EQ(Evaluate(*program, {Float32({2, 3}, {0, 1, 2, 3, 4, 5}), Float32({10, 20})}),
              (Outputs{{10, 11, 12, 23, 24, 25}}));
  }
}

TEST(Legacy, ATensorBeatsTheAttribute) {
  Block block;
  block.Feed("x").Fill("two", 2, kInt32).Fill("three", 3, kInt32).Var("a").Var("b").Var("c");
  block.Op("reshape2", {{"X", {"x"}}, {"ShapeTensor", {"two", "three"}}}, {{"Out", {"a"}}},
           {{"shape", Ints{-1, -1}}});
  block.Op("reshape2", {{"X", {"x"}}, {"ShapeTensor", {}}}, {{"Out", {"b"}}},
           {{"shape", Ints{3, -1}}});
  block.Fill("one", 1, kInt64);
  block.Op("reduce_sum", {{"X", {"a"}}}, {{"Out", {"c"}}}, {{"dim", TensorAttr{"one"}}});
  const Tensors outputs = Execute(*Load(File({block.Fetch("a", 0).Fetch("b", 1).Fetch("c", 2)})),
                                  {Float32(Numbers(6))});
  EXPECT_EQ(outputs[0].shape(), (Ints{2, 3}));
  EXPECT_EQ(outputs[1].shape(), (Ints{3, 2}));
  EXPECT_EQ(outputs[2].shape(), Ints{2});
}

TEST(Legacy, AScalarThatIsDeclaredWithOneAxisHasIt) {
  for (const Ints& declared : {Ints{}, Ints{1}}) {
    Block block;
    block.Feed("x").Var("y", declared);
    block.Op("reduce_sum", {{"X", {"x"}}}, {{"Out", {"y"}}}, {{"dim", Ints{5}}, {"reduce_all", 1}});
    EXPECT_EQ(Execute(*Load(File({block.Fetch("y")})), {Float32({1, 2})})[0].shape(), declared);
  }
}

TEST(Legacy, TheTextOfAConstantIsReadAsADouble) {
  Block block;
  block.Var("y", {1}, kInt64);
  block.Op(
      "fill_constant", {}, {{"Out", {"y"}}},
      {{"shape", Ints{1}}, {"dtype", kInt64}, {"value", 9e15F}, {"str_value", "9007199254740993"}});
  EXPECT_EQ(Execute(*Load(File({block.Fetch("y")})), {})[0].At(0),
            Scalar(int64_t{9007199254740992}));
}

TEST(Legacy, MultipliesMatricesInTheOldWays) {
  Block block;
  block.Feed("x", 0, {1, 1, 2}).Weight("w", {2, 1}).Var("a").Var("b");
  block.Op("mul", {{"X", {"x"}}, {"Y", {"w"}}}, {{"Out", {"a"}}}, {{"x_num_col_dims", 2}});
  block.Op("matmul", {{"X", {"x"}}, {"Y", {"w"}}}, {{"Out", {"b"}}}, {{"alpha", 0.5F}});
  const auto program = Load(File({block.Fetch("a", 0).Fetch("b", 1)}), Record({2, 1}, {3, 4}));
  EXPECT_EQ(Evaluate(*program, {Float32({1, 1, 2}, {1, 2})}), (Outputs{{11}, {5.5}}));
}

TEST(Legacy, RefusesWhatItWouldAnswerWrongly) {
  const auto expect_refusal = [](const Slots& inputs, const AttrValue& fusion,
                                 const char* message) {
    Block block;
    block.Feed("x").Op("relu", inputs, {{"Out", {"x"}}}, {{"fuse_activation", fusion}}).Fetch("x");
    EXPECT_THAT([&] { Load(File({block})); },
                ThrowsMessage<Unimplemented>(AllOf(HasSubstr("op 1 (relu)"), HasSubstr(message))));
  };
  expect_refusal({{"X", {"x"}}, {"Bias", {"x"}}}, "", "the input Bias");
  expect_refusal({{"X", {"x"}}}, "relu6", "fuse_activation");
}

TEST(Legacy, ListsEveryUnsupportedOp) {
  const std::string file =
      File({Block().Feed("x").Unary("warp", "x", "x"), Block().Unary("gap", "x", "x")});
  EXPECT_THAT([&] { Load(file); }, ThrowsMessage<Unimplemented>(HasSubstr(": gap, warp")));
}

TEST(Legacy, TwoConditionalBlocksAndASelectAreOneIf) {
  Block top;
  top.Feed("c", 0, {1}, kBool).Feed("x", 1).Var("a").Var("b").Var("y");
  top.Var("not_c", {1}, kBool).Var("mask", {1}, kInt32);
  top.If("c", 1).Unary("logical_not", "c", "not_c").If("not_c", 2);
  top.Op("cast", {{"X", {"c"}}}, {{"Out", {"mask"}}}, {{"out_dtype", kInt32}});
  top.Op("select_input", {{"X", {"b", "a"}}, {"Mask", {"mask"}}}, {{"Out", {"y"}}}).Fetch("y");
  const auto program =
      Load(File({top, Block().Unary("square", "x", "a"), Block().Unary("abs", "x", "b")}));
  EXPECT_EQ(Count(*program, "pd_op.if"), 1);
  EXPECT_EQ(Count(*program, "pd_op.full"), 0);
  EXPECT_EQ(Evaluate(*program, {Bool(true), Float32({-3})}), Outputs{{9}});
  EXPECT_EQ(Evaluate(*program, {Bool(false), Float32({-3})}), Outputs{{3}});
}

TEST(Legacy, SelectsAmongManyInputs) {
  Block top;
  top.Feed("mask").Fill("a", 10).Fill("b", 11).Fill("c", 12).Var("y");
  top.Op("select_input", {{"X", {"a", "b", "c"}}, {"Mask", {"mask"}}}, {{"Out", {"y"}}}).Fetch("y");
  const auto program = Load(File({top}));
  for (const double i : {0, 1, 2}) EXPECT_EQ(Evaluate(*program, {Float32({i})}), Outputs{{10 + i}});
}

TEST(Legacy, AnArrayNeedsNoOpToCreateIt) {
  Block top;
  top.Feed("x")
      .Array("list")
      .Fill("i", 0, kInt64)
      .Fill("n", 3, kInt64)
      .Var("c", {1}, kBool)
      .Var("y");
  top.Binary("less_than", "i", "n", "c").While("c", 1);
  top.Op("slice", {{"Input", {"list"}}}, {{"Out", {"y"}}},
         {{"axes", Ints{0}}, {"starts", Ints{2}}, {"ends", Ints{3}}, {"decrease_axis", Ints{0}}});
  Block body;
  body.Binary("elementwise_add", "x", "x", "x");
  body.Op("write_to_array", {{"X", {"x"}}, {"I", {"i"}}}, {{"Out", {"list"}}});
  body.Unary("increment", "i", "i").Binary("less_than", "i", "n", "c");
  EXPECT_EQ(Evaluate(*Load(File({top.Fetch("y"), body})), {Float32({1})}), Outputs{{8}});
}

TEST(Legacy, FindsAWeightThatOnlyAnInnerBlockDeclares) {
  const Block top = Block().Feed("c", 0, {1}, kBool).Fill("y", 0).If("c", 1).Fetch("y");
  const Block body = Block().Weight("w", {1}).Unary("assign", "w", "y");
  EXPECT_EQ(Evaluate(*Load(File({top, body}), Record({1}, {7})), {Bool(true)}), Outputs{{7}});
}

TEST(Legacy, AConditionThatIsNoScalarAsksForInputsWithElements) {
  Block top;
  top.Feed("x").Fill("y", 1);
  top.Op("conditional_block", {{"Cond", {"x"}}}, {}, {{"sub_block", 1}}).Fetch("y");
  const auto program = Load(File({top, Block().Unary("increment", "y", "y")}));
  EXPECT_EQ(Evaluate(*program, {Float32({0, 0})}), Outputs{{2}});
  EXPECT_EQ(Evaluate(*program, {Float32({})}), Outputs{{1}});
}

TEST(Legacy, SelectsAnOutput) {
  Block top;
  top.Feed("mask").Fill("a", 1).Fill("b", 2).Fill("x", 9);
  top.Op("select_output", {{"X", {"x"}}, {"Mask", {"mask"}}}, {{"Out", {"a", "b"}}});
  const auto program = Load(File({top.Fetch("a", 0).Fetch("b", 1)}));
  EXPECT_EQ(Evaluate(*program, {Float32({0})}), (Outputs{{9}, {2}}));
  EXPECT_EQ(Evaluate(*program, {Float32({1})}), (Outputs{{1}, {9}}));
}

TEST(Legacy, ABlockCannotHoldItself) {
  const Block top = Block().Feed("c", 0, {1}, kBool).If("c", 1).Fetch("c");
  EXPECT_THAT([&] { Load(File({top, Block().If("c", 1)})); },
              ThrowsMessage<FileError>(HasSubstr("block 1 is the body of two ops")));
  EXPECT_THAT([&] { Load(File({top})); }, ThrowsMessage<FileError>(HasSubstr("no block 1")));
}

// Writes a random imperative program, along with a function that does the same.
class RandomProgram {
 public:
  static constexpr int kVariables = 4;
  using State = std::array<float, kVariables>;
  using Action = std::function<void(State&)>;

  explicit RandomProgram(int seed) : random_(seed) {
    Block& top = blocks_.emplace_back();
    for (int i = 0; i < kVariables; ++i) top.Feed(Name(i), i);
    action_ = Statements(top, 0);
    top.Fetch(Name(0), 0).Fetch(Name(1), 1);
  }

  std::string file() const { return File({blocks_.begin(), blocks_.end()}); }
  Outputs Expected(State state) const {
    action_(state);
    return {{state[0]}, {state[1]}};
  }

 private:
  static std::string Name(int variable) { return StrCat("v", variable); }
  int Below(int limit) { return static_cast<int>(random_() % limit); }
  std::string Fresh() { return StrCat("t", temporaries_++); }

  Action Statements(Block& block, int depth) {
    std::vector<Action> actions(1 + Below(4));
    for (Action& action : actions) {
      const int kind = Below(depth < 3 ? 4 : 2);
      action = kind < 2 ? Assignment(block) : kind == 2 ? IfElse(block, depth) : Loop(block, depth);
    }
    return [=](State& state) {
      for (const Action& action : actions) action(state);
    };
  }

  Action Assignment(Block& block) {
    const int x = Below(kVariables), y = Below(kVariables), out = Below(kVariables);
    if (Below(3) == 0) {
      block.Unary("assign", Name(x), Name(out));
      return [=](State& state) { state[out] = state[x]; };
    }
    block.Binary("elementwise_sub", Name(x), Name(y), Name(out));
    return [=](State& state) { state[out] = state[x] - state[y]; };
  }

  Action IfElse(Block& block, int depth) {
    const int x = Below(kVariables), y = Below(kVariables);
    const std::string yes = Fresh(), no = Fresh();
    block.Var(yes, {1}, kBool).Var(no, {1}, kBool).Binary("less_than", Name(x), Name(y), yes);
    block.If(yes, blocks_.size());
    const Action first = Statements(blocks_.emplace_back(), depth + 1);
    const Action between = Below(2) == 0 ? Assignment(block) : [](State&) {};
    block.Unary("logical_not", yes, no).If(no, blocks_.size());
    const Action second = Statements(blocks_.emplace_back(), depth + 1);
    return [=](State& state) {
      const bool condition = state[x] < state[y];
      if (condition) first(state);
      between(state);
      if (!condition) second(state);
    };
  }

  Action Loop(Block& block, int depth) {
    const int passes = Below(3);
    const std::string i = Fresh(), n = Fresh(), more = Fresh();
    block.Fill(i, 0).Fill(n, passes).Var(more, {1}, kBool).Binary("less_than", i, n, more);
    block.While(more, blocks_.size());
    Block& body = blocks_.emplace_back();
    const Action action = Statements(body, depth + 1);
    body.Unary("increment", i, i).Binary("less_than", i, n, more);
    return [=](State& state) {
      for (int pass = 0; pass < passes; ++pass) action(state);
    };
  }

  std::mt19937 random_;
  std::deque<Block> blocks_;
  int temporaries_ = 0;
  Action action_;
};

TEST(Legacy, RandomControlFlowKeepsItsMeaning) {
  for (int seed = 0; seed < 150; ++seed) {
    const RandomProgram random(seed);
    const auto program = Load(random.file());
    for (const RandomProgram::State state : {RandomProgram::State{1, 5, -7, 20}, {9, -2, 4, 3}}) {
      Tensors inputs;
      for (const double value : state) inputs.push_back(Float32({value}));
      ASSERT_EQ(Evaluate(*program, inputs), random.Expected(state)) << "seed " << seed;
    }
  }
}

}  // namespace
}  // namespace pir::testing::legacy
