#include <stdexcept>

#include "paddle/lowering/taps.h"
#include "paddle/lowering/transfer_dtypes.h"
#include "test/lowering/test_program.h"

namespace pir {
namespace {

class HooksTest : public ProgramTest {
 protected:
  TensorHookFunc Log(const std::string& prefix = "") {
    return [this, prefix](const std::string& op, const std::string& name, const Tensor& tensor) {
      log.push_back(StrCat(prefix, op, " ", name, " ", Numbers(tensor)));
    };
  }

  Strings RunHooked(const Tensors& inputs, bool with_inputs = false) {
    PirInterpreter interpreter(Lower());
    if (with_inputs) interpreter.SetInputHooks({ForEachInputTensor(Log("in "))});
    interpreter.SetOutputHooks({ForEachOutputTensor(Log())});
    interpreter.Run(inputs);
    return std::exchange(log, {});
  }

  Strings RunTapped(const Strings& names, const Tensors& inputs) {
    const std::unique_ptr<Program> tapped = program.Clone();
    InsertTaps(*tapped, names);
    Verify(*tapped);
    PirInterpreter interpreter(PdOpLowerToKernelPass(*tapped));
    interpreter.SetTapHook(Log());
    interpreter.Run(inputs);
    return std::exchange(log, {});
  }

  const Value x = Input("x", kFloat32, {2});
  const Tensor xs = Vec({1, 2});
  Strings log;
};

TEST_F(HooksTest, SeeEveryOperandAndResultInOrderUnderTheModelsNames) {
  const Value sum = Add(x, Weight("w", Vec({10})));
  pd::SetTensorName(sum, "sum.tmp_0");
  Op("relu", {sum});
  Output(Op("add_n", {Combine({sum, x, sum})}), "total");
  EXPECT_THAT(RunHooked({xs}, true),
              ElementsAre("in pd_op.add:2 x [1, 2]", "in pd_op.add:2 w [10]",
                          "pd_op.add:2 sum.tmp_0 [11, 12]", "in pd_op.relu:3 sum.tmp_0 [11, 12]",
                          "pd_op.relu:3 relu_3.out_0 [11, 12]",
                          "in pd_op.add_n:5 sum.tmp_0 [11, 12]", "in pd_op.add_n:5 x [1, 2]",
                          "in pd_op.add_n:5 sum.tmp_0 [11, 12]", "pd_op.add_n:5 total [23, 26]"));
}

TEST_F(HooksTest, TheElementsOfAVectorKeepTheirNamesOnceUnpacked) {
  const Values halves = Split(Op("split_with_num", {x, Literal(0)}, {{"num", int64_t{2}}}));
  Output(halves[1], "last");
  Op("relu", {halves[0]});
  EXPECT_THAT(RunHooked({xs}, true),
              testing::IsSupersetOf({"pd_op.split_with_num:2 split_with_num_2.out_0[0] [1]",
                                     "pd_op.split_with_num:2 last [2]",
                                     "in pd_op.relu:5 split_with_num_2.out_0[0] [1]"}));
}

TEST_F(HooksTest, FireInTheBranchTakenBetweenThoseOfTheIf) {
  Output(If(
      Input("flag", kBool), [&] { return Values{Add(x, x)}; },
      [&] { return Values{Op("relu", {x})}; })[0]);
  EXPECT_THAT(RunHooked({xs, Flag(false)}, true),
              ElementsAre("in pd_op.if:2 flag [0]", "in pd_op.if:2 x [1, 2]",
                          "in pd_op.relu:5 x [1, 2]", "pd_op.relu:5 relu_5.out_0 [1, 2]",
                          "in cf.yield:6 relu_5.out_0 [1, 2]", "pd_op.if:2 out [1, 2]"));
}

TEST_F(HooksTest, RegisteredLateTheyStillFireInLoopsAndWhatTheyKeepStaysValid) {
  Output(For(Literal(3), {Add(x, x)}, [&](Value i, Values v) {
    return Values{Overwrite(v[0], Op("cast", {i}, {{"dtype", kFloat32}}))};
  })[0]);
  PirInterpreter interpreter(Lower());
  interpreter.Run(Tensors{xs});
  Tensors kept;
  interpreter.SetOutputHooks(
      {ForEachOutputTensor([&](const std::string& op, const std::string&, const Tensor& y) {
        if (op.starts_with("prim.update_slice")) kept.push_back(y);
      })});
  interpreter.Run(Tensors{xs});
  interpreter.SetOutputHooks({});
  interpreter.Run(Tensors{Vec({5, 5})});
  ASSERT_EQ(kept.size(), 3);
  for (int i = 0; i < 3; ++i) EXPECT_THAT(Numbers(kept[i]), ElementsAre(i, 4));
}

TEST_F(HooksTest, AHooksExceptionComesOutAsItIs) {
  Output(For(Literal(1), {x}, [&](Value, Values v) { return Values{Add(v[0], x)}; })[0]);
  PirInterpreter interpreter(Lower());
  interpreter.SetInputHooks(
      {ForEachInputTensor([](const std::string& op, const std::string&, const Tensor&) {
        if (op.starts_with("pd_op.add")) throw InvalidArgument("mine");
      })});
  EXPECT_THAT([&] { interpreter.Run(Tensors{xs}); },
              testing::ThrowsMessage<InvalidArgument>(testing::StrEq("mine")));
  EXPECT_THAT(Numbers(interpreter.Clone()->Run(Tensors{xs})[0]), ElementsAre(2, 4));
}

TEST_F(HooksTest, AHookMayRemoveItselfButNotStartARun) {
  Output(Add(Add(x, x), x));
  PirInterpreter interpreter(Lower());
  int calls = 0;
  interpreter.SetOutputHooks(
      {ForEachOutputTensor([&](const std::string&, const std::string&, const Tensor&) {
        interpreter.SetOutputHooks({});
        EXPECT_THAT([&] { interpreter.Run(Tensors{xs}); }, FailsWith("cannot start a run"));
        ++calls;
      })});
  for (int run = 0; run < 2; ++run)
    EXPECT_THAT(Numbers(interpreter.Run(Tensors{xs})[0]), ElementsAre(3, 6));
  EXPECT_EQ(calls, 2);
}

TEST_F(HooksTest, TapsAndCastsShiftNoIdOrName) {
  Output(Op("relu", {Op("relu", {Add(x, Weight("w", Vec({1}, kFloat64)))})}));
  const Strings expected = {"pd_op.add:2 add_2.out_0 [2, 3]", "pd_op.relu:3 relu_3.out_0 [2, 3]",
                            "pd_op.relu:4 out [2, 3]"};
  EXPECT_THAT(RunHooked({xs}), testing::IsSupersetOf(expected));
  TransferDtypes(program);
  InsertTaps(program, {"x", "add_2.out_0"});
  EXPECT_THAT(RunHooked({xs}), testing::IsSupersetOf(expected));
}

TEST_F(HooksTest, TapsReportWhatOutputHooksDo) {
  const Value start = Add(x, x);
  const Value end = For(Literal(2), {start}, [&](Value, Values v) {
    const Values halves = Split(Op("split_with_num", {v[0], Literal(0)}, {{"num", int64_t{2}}}));
    const Value next = Add(v[0], halves[1]);
    for (const Value value : {start, v[0], next}) pd::SetTensorName(value, "state");
    return Values{next};
  })[0];
  Output(end);
  const Strings hooked = RunHooked({xs});
  for (const std::string name : {"state", "out", "split_with_num_7.out_0[1]"}) {
    Strings expected = hooked;
    std::erase_if(expected, [&](const std::string& line) {
      return line.find(" " + name + " ") == std::string::npos;
    });
    EXPECT_FALSE(expected.empty()) << name;
    EXPECT_EQ(RunTapped({name, name}, {xs}), expected);
  }
  EXPECT_THAT(RunTapped({"x", "while_5.arg_0"}, {xs}),
              ElementsAre("pd_op.data:0 x [1, 2]", "pd_op.while:5 while_5.arg_0 [0]",
                          "pd_op.while:5 while_5.arg_0 [1]"));
}

TEST_F(HooksTest, AnUnknownTapIsAnErrorThatChangesNothing) {
  const Value sum = Add(Add(x, x), x);
  Output(sum);
  Output(sum, "again");
  EXPECT_THAT(TensorNames(program), ElementsAre("x", "add_1.out_0", "out", "again"));
  EXPECT_THAT([&] { InsertTaps(program, {"out", "typo"}); }, FailsWith("no tensor named 'typo'"));
  EXPECT_TRUE(OpsNamed(program, "pd_op.tap").empty());
}

}  // namespace
}  // namespace pir
