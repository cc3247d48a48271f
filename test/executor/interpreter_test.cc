#include <thread>

#include "paddle/executor/instruction.h"
#include "test/lowering/test_program.h"
#include "test/runtime/child_process.h"

namespace pir {
namespace {

class InterpreterTest : public ProgramTest {
 protected:
  // Calls `observe` with the first result of each op of that name.
  static void Watch(PirInterpreter& interpreter, const std::string& name,
                    const std::function<void(const Variable&)>& observe) {
    interpreter.SetOutputHooks(
        {[=](const InstructionBase* op, const ValueExecutionInfo* info, Scope* scope) {
          if (op->Name() == name) observe((*scope)[info->GetVarId(op->Outputs()[0])]);
        }});
  }

  const Value x = Input("x");
};

TEST_F(InterpreterTest, FollowsTheTensorsRatherThanTheRecordedTypes) {
  Output(Add(x, Weight("w", Vec({10}))));
  Output(x, "same");
  PirInterpreter interpreter(Lower());
  EXPECT_THAT(interpreter.input_names(), ElementsAre("x"));
  EXPECT_THAT(interpreter.output_names(), ElementsAre("out", "same"));
  EXPECT_THAT(Numbers(interpreter.Run(Tensors{Vec({1, 2})})[0]), ElementsAre(11, 12));
  EXPECT_THAT(interpreter.Run(Tensors{Tensor::Zeros(kFloat32, {2, 3})})[0].shape(),
              ElementsAre(2, 3));
}

TEST_F(InterpreterTest, RefusesWhatItCannotRun) {
  Output(Add(x, x));
  EXPECT_THAT([&] { PirInterpreter{program.Clone()}; }, FailsWith("is not lowered"));
  EXPECT_THAT([&] { Run({}); }, FailsWith("has the inputs [x], but got 0"));
  EXPECT_THAT([&] { Run({Tensor()}); }, FailsWith("the input x has no value"));
  KernelTable gpu;
  gpu.RegisterGpuKernel("pd_op.add");
  EXPECT_THAT([&] { PirInterpreter{Lower(Place::kGPU, gpu)}; },
              FailsWith<Unimplemented>("backend:GPU"));
}

TEST_F(InterpreterTest, RunsOneBranch) {
  Output(If(Input("flag", kBool), [&] { return Values{Add(x, x)}; }, [&] { return Values{x}; })[0]);
  EXPECT_THAT(Numbers(Run({Vec({3}), Flag(true)})[0]), ElementsAre(6));
  EXPECT_THAT(Numbers(Run({Vec({3}), Flag(false)})[0]), ElementsAre(3));
  EXPECT_THAT([&] { Run({Vec({3}), Vec({}, kBool)}); },
              FailsWith("op 2 (if): the condition must have one element, but is bool[0]"));
}

TEST_F(InterpreterTest, ALoopMayYieldItsArgumentsInAnyOrderAndLeavesItsConditionAlone) {
  const Values results = For(Input("count", kInt64), {x, x},
                             [&](Value, Values v) { return Values{v[1], Add(v[0], v[1])}; });
  Output(results[1]);
  Output(pd::WhileOp(results[0].defining_op()).cond(), "condition");
  const Tensors outputs = Run({Vec({1}), Int(5)});
  EXPECT_THAT(Numbers(outputs[0]), ElementsAre(13));
  EXPECT_THAT(Numbers(outputs[1]), ElementsAre(1));
  EXPECT_THAT(Numbers(Run({Vec({1}), Int(0)})[0]), ElementsAre(1));
}

TEST_F(InterpreterTest, ARankMayChangeBetweenIterations) {
  Output(For(Literal(2), {x},
             [&](Value, Values v) { return Values{Op("stack", {Combine({v[0], v[0]})})}; })[0]);
  EXPECT_THAT(Run({Vec({1, 2, 3})})[0].shape(), ElementsAre(2, 2, 3));
}

TEST_F(InterpreterTest, ALoopUpdatesItsCarriedBufferInPlaceButNeverAnInput) {
  const Value one = Weight("one", Vec({1}));
  Output(For(Literal(4), {x}, [&](Value, Values v) {
    return If(Literal(1), [&] { return Values{Overwrite(v[0], one)}; }, [&] { return v; });
  })[0]);
  PirInterpreter interpreter(Lower());
  std::vector<const void*> buffers;
  Watch(interpreter, "prim.update_slice",
        [&](const Variable& y) { buffers.push_back(y.tensor.data()); });
  const Tensors inputs = {Vec({7, 8})};
  const Tensor out = interpreter.Run(inputs)[0];
  EXPECT_THAT(Numbers(out), ElementsAre(1, 8));
  EXPECT_THAT(Numbers(inputs[0]), ElementsAre(7, 8));
  EXPECT_EQ(buffers, std::vector<const void*>(4, out.data()));
}

TEST_F(InterpreterTest, AnOpInPlaceSparesALiveView) {
  const Value sum = Add(x, x);
  const Value view = Op("prim.reshape", {sum}, {{"shape", Ints{1, 2}}});
  Output(Overwrite(sum, Weight("one", Vec({1}))));
  Output(view, "view");
  const Tensors outputs = Run({Vec({2, 3})});
  EXPECT_THAT(Numbers(outputs[0]), ElementsAre(1, 6));
  EXPECT_THAT(Numbers(outputs[1]), ElementsAre(4, 6));
}

TEST_F(InterpreterTest, ALoopGrowsOneTensorArrayInsteadOfCopyingIt) {
  const Values results = For(Literal(3), {Op("create_array", {}), x}, [&](Value i, Values v) {
    const Value array = Op("array_write", {v[0], v[1], i});
    return Values{array, Add(Op("array_read", {array, i}, {}, x.type()), x)};
  });
  Output(Op("array_to_tensor", {results[0]}));
  PirInterpreter interpreter(Lower());
  std::vector<std::weak_ptr<Vars>> lists;
  Watch(interpreter, "pd_op.array_write", [&](const Variable& array) {
    lists.push_back(array.list);
    EXPECT_EQ(lists.front().lock(), array.list);
  });
  EXPECT_THAT(Numbers(interpreter.Run(Tensors{Vec({2})})[0]), ElementsAre(2, 4, 6));
  EXPECT_EQ(lists.size(), 3);
}

TEST_F(InterpreterTest, AWriteSparesAnArrayThatIsReadLater) {
  const Value first = Op("array_write", {Op("create_array", {}), x, Literal(0)});
  const Value second = Op("array_write", {first, Add(x, x), Literal(0)});
  Output(Op("array_to_tensor", {first}));
  Output(Op("array_to_tensor", {second}), "second");
  const Tensors outputs = Run({Vec({2})});
  EXPECT_THAT(Numbers(outputs[0]), ElementsAre(2));
  EXPECT_THAT(Numbers(outputs[1]), ElementsAre(4));
}

TEST_F(InterpreterTest, ReleasesEachValueAfterItsLastUse) {
  const Value unread_in_branch = Add(x, x);
  Add(x, x);
  const Value start = Add(x, x);
  Output(If(
      Literal(1),
      [&] {
        return For(Literal(3), {start},
                   [&](Value, Values v) { return Values{Add(Add(v[0], x), x)}; });
      },
      [&] { return Values{unread_in_branch}; })[0]);
  PirInterpreter interpreter(Lower());
  std::vector<std::weak_ptr<void>> buffers;
  Ints alive;
  Watch(interpreter, "pd_op.add", [&](const Variable& y) {
    buffers.push_back(y.tensor.buffer());
    alive.push_back(std::ranges::count(buffers, false, &std::weak_ptr<void>::expired));
  });
  interpreter.Run(Tensors{Vec({1})});
  EXPECT_THAT(alive, ElementsAre(1, 2, 2, 1, 1, 1, 1, 1, 1));
}

TEST_F(InterpreterTest, OutputsOutliveLaterRunsAndTheInterpreter) {
  Output(Add(x, x));
  Tensor first;
  {
    PirInterpreter interpreter(Lower());
    first = interpreter.Run(Tensors{Vec({1})})[0];
    interpreter.Run(Tensors{Tensor::Zeros(kFloat32, {1 << 20})});
    EXPECT_GE(interpreter.Shrink(), kSanitized ? 0 : 1 << 21);  // Then there is no arena.
    interpreter.Run(Tensors{Vec({5})});
  }
  EXPECT_THAT(Numbers(first), ElementsAre(2));
}

TEST_F(InterpreterTest, AnErrorNamesTheOpAndItsOperandsAndLeavesNothingBehind) {
  const Value y = Input("y");
  const Value w = Weight("w", Vec({1}));
  Output(For(Literal(1), {x}, [&](Value, Values v) { return Values{Add(Add(v[0], y), w)}; })[0]);
  Output(x, "x");
  PirInterpreter interpreter(Lower());
  const Tensors bad = {Vec({1, 2}), Vec({1, 2, 3})};
  EXPECT_THAT(
      [&] { interpreter.Run(bad); },
      testing::AllOf(FailsWith("op 7 (add): "), FailsWith("\n  x: float32[2]\n  y: float32[3]")));
  EXPECT_TRUE(bad[0].is_unique() && bad[1].is_unique());
  EXPECT_THAT(Numbers(interpreter.Run(Tensors{Vec({1}), Vec({2})})[0]), ElementsAre(4));
}

TEST_F(InterpreterTest, AnInterruptStopsAnEndlessLoop) {
  Output(For(Input("count", kInt64), {x}, [](Value, Values v) { return v; })[0]);
  PirInterpreter interpreter(Lower());
  EXPECT_THROW(interpreter.Run(Tensors{Vec({1}), Int(INT64_MAX)}, [] { throw 42; }), int);
  EXPECT_THAT(Numbers(interpreter.Run(Tensors{Vec({1}), Int(2)})[0]), ElementsAre(1));
}

TEST_F(InterpreterTest, ClonesRunSideBySide) {
  const Value w = Weight("w", Vec({1}));
  Output(For(Literal(200), {x}, [&](Value, Values v) { return Values{Add(v[0], w)}; })[0]);
  const PirInterpreter original(Lower());
  std::vector<std::jthread> threads;
  for (int i = 0; i < 4; ++i) {
    threads.emplace_back([&, i] {
      EXPECT_THAT(Numbers(original.Clone()->Run(Tensors{Vec({i})})[0]), ElementsAre(200 + i));
    });
  }
}

}  // namespace
}  // namespace pir
