// The support check, and the groups that follow from it.
#include "paddle/cinn/support.h"
#include "test/cinn/compiler_test.h"

namespace pir::cinn {
namespace {

using testing::IsEmpty;
using testing::SizeIs;

class SupportTest : public CompilerTest {
 protected:
  static std::string Reason(Value x, const OpFilter& filter = {}) {
    return CompatibleInfo::IsSupportForCinn(*x.defining_op(), filter).reason;
  }

  const Value x = Input("x", kFloat32, {-1, 2});
};

TEST_F(SupportTest, SaysYesToWhatDecomposesIntoEmittedPrimitives) {
  const Value image = Input("image", kFloat32, {-1, 3, -1, -1});
  const Value filter = Constant(Tensor::Zeros(kFloat32, {4, 3, 3, 3}));
  for (const Value y : {Op("gelu", {x}), Op("softmax", {x}), Op("conv2d", {image, filter}),
                        Op("matmul", {x, x}, {{"transpose_y", true}}), Concat({x, x}, 1)}) {
    EXPECT_EQ(Reason(y), "") << y.defining_op()->name();
  }
}

TEST_F(SupportTest, GivesTheReasonForANo) {
  const Value wide = Input("wide", kFloat64, {2, 2});
  EXPECT_EQ(Reason(Op("sin", {x})), "sin has no generated code for float32");
  EXPECT_EQ(Reason(Op("exp", {wide})), "exp has no generated code for float64");
  EXPECT_THAT(Reason(Op("matmul", {wide, wide})), HasSubstr("only for float32"));
  EXPECT_THAT(Reason(Op("abs", {Input("z", kComplex64)})), HasSubstr("complex64"));
  EXPECT_THAT(Reason(Call("cumsum", {x})), HasSubstr("irregular"));
  EXPECT_THAT(Reason(Combine({x, x})), HasSubstr("builtin.combine computes nothing"));
}

TEST_F(SupportTest, DoesNotDependOnUsers) {
  const Value full = Op("full", {}, {{"shape", Ints{2}}, {"value", 1.0}});
  Op("sin", {full});
  EXPECT_EQ(Reason(full), "");
}

TEST_F(SupportTest, TheNameMapOnlyRenames) {
  const auto name = [](Value y) { return CompatibleInfo::OpName(*y.defining_op()); };
  const Value z = Input("z", kComplex64);
  EXPECT_EQ(name(Call("sum", {x})), "reduce_sum");
  EXPECT_EQ(name(Add(z, z)), "elementwise_add");
  EXPECT_NE(Reason(Add(z, z)), "");
  EXPECT_EQ(name(Op("relu", {x})), "relu");
  EXPECT_EQ(Reason(Op("relu", {x})), "");
}

TEST_F(SupportTest, TheFilterTakesEitherNameAndDenialWins) {
  const Value sum = Add(x, x);
  EXPECT_EQ(Reason(sum, {.allow = {"relu", "add"}}), "");
  EXPECT_EQ(Reason(sum, {.allow = {"elementwise_add"}, .deny = {"relu"}}), "");
  EXPECT_THAT(Reason(sum, {.allow = {"relu"}}), HasSubstr("FLAGS_allow_cinn_ops"));
  EXPECT_THAT(Reason(sum, {.deny = {"elementwise_add"}}), HasSubstr("FLAGS_deny_cinn_ops"));
  EXPECT_THAT(Reason(sum, {.allow = {"add"}, .deny = {"add"}}), HasSubstr("FLAGS_deny_cinn_ops"));
  EXPECT_NE(Reason(Op("sin", {x}), {.allow = {"sin"}}), "");
}

class GroupingTest : public CompilerTest {
 protected:
  // The ops that run on plain kernels.
  static Strings PlainOps(const Program& plan) {
    Strings names;
    for (const Operation& op : *plan.block()) {
      if (op.name() == "pd_kernel.phi_kernel") names.emplace_back(SourceName(op));
    }
    return names;
  }

  static Floats Answer(const std::shared_ptr<Program>& plan, const Tensors& inputs) {
    return Numbers(PirInterpreter(plan).Run(inputs)[0]);
  }
};

TEST_F(GroupingTest, ScaleAndConcatAreOneGroupAndOneKernel) {
  const Value x = Input("x"), y = Input("y");
  Output(Concat({Call("scale", {x}, {{"scale", 2.0}}), Call("scale", {y}, {{"bias", 1.0}})}, 0));
  EXPECT_THAT(OpsNamed(*Grouped(), "cinn_op.group"), SizeIs(1));
  const std::shared_ptr<Program> plan = Optimised();
  EXPECT_THAT(JitKernels(*plan), SizeIs(1));
  EXPECT_THAT(PlainOps(*plan), IsEmpty());
  EXPECT_THAT(Answer(plan, {Vec({1, 2}), Vec({5})}), ElementsAre(2, 4, 6));
}

TEST_F(GroupingTest, RankZeroTensorsAreFused) {
  const Value x = Input("x", kFloat32, {});
  const Value sum = Add(Op("relu", {x}), x);
  EXPECT_TRUE(CompatibleInfo::IsSupportForCinn(*sum.defining_op()));
  Output(Call("sum", {Op("stack", {Combine({sum, x})})}));
  const std::shared_ptr<Program> plan = Optimised();
  EXPECT_THAT(JitKernels(*plan), SizeIs(1));
  EXPECT_THAT(PlainOps(*plan), IsEmpty());
  EXPECT_THAT(Answer(plan, {Vec({3}).Reshaped({})}), ElementsAre(9));
}

TEST_F(GroupingTest, TheEnvironmentKeepsOpsOnTheirPlainKernels) {
  const Value x = Input("x");
  Output(Op("abs", {Add(Op("square", {x}), x)}));
  const auto plain_ops = [&](const char* flag, const char* names) {
    const ScopedVariable variable(flag, names);
    const std::shared_ptr<Program> plan = Optimised();
    EXPECT_THAT(Answer(plan, {Vec({-0.5, 2})}), ElementsAre(0.25, 6));
    return PlainOps(*plan);
  };
  EXPECT_THAT(plain_ops("FLAGS_deny_cinn_ops", ""), IsEmpty());
  EXPECT_THAT(plain_ops("FLAGS_deny_cinn_ops", "add"), ElementsAre("pd_op.add"));
  EXPECT_THAT(plain_ops("FLAGS_deny_cinn_ops", ";abs;;square"),
              ElementsAre("pd_op.square", "pd_op.abs"));
  EXPECT_THAT(plain_ops("FLAGS_allow_cinn_ops", "elementwise_add;abs"),
              ElementsAre("pd_op.square"));
}

TEST_F(GroupingTest, ALongChainNeedsNoDeepStack) {
  const Value x = Input("x");
  Value y = x;
  for (int i = 0; i < 2500; ++i) y = Op("abs", {Add(y, x)});
  Output(y);
  EXPECT_THAT(Answer(Optimised(), {Vec({1, -1})}), ElementsAre(2501, 1));
}

using RandomGroupingTest = SeededTest;

// A cycle would put a use before its definition, which the verifier refuses.
TEST_P(RandomGroupingTest, MakesNoCycleAndTheFewestGroups) {
  // For each value, the most stretches of supported ops on any path to it.
  struct Node {
    Value value;
    int groups;
    bool supported;
  };
  std::vector<Node> nodes = {{Input("x"), 0, false}};
  for (int count = Between(2, 60); count > 0; --count) {
    const Node a = Any(nodes), b = nodes.back();
    const bool supported = !OneIn(3);
    const auto after = [&](const Node& n) { return n.groups + (supported && !n.supported); };
    const auto compute = [&] {
      return Values{Op(supported ? "subtract" : "atan2", {a.value, b.value})};
    };
    const bool nested = !supported && OneIn(3);
    const Value value = nested ? If(Input(StrCat("if", count), kBool, {1}), compute,
                                    [&] { return Values{a.value}; })[0]
                               : compute()[0];
    nodes.push_back({value, std::max(after(a), after(b)), supported});
  }
  Outputs({Any(nodes).value, nodes.back().value});
  const std::unique_ptr<Program> grouped = Grouped();
  Verify(*grouped);
  EXPECT_THAT(OpsNamed(*grouped, "cinn_op.group"), SizeIs(nodes.back().groups));
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomGroupingTest, Seeds(50));

TEST_F(CompilerTest, LayersThatShareWeightsShareThePackedOnes) {
  std::mt19937 random;
  const Value weights = Constant(RandomFloats(random, {128, 128}, -0.15F, 0.15F));
  Value x = Input("x", kFloat32, {64, 128});
  for (int layer = 0; layer < 12; ++layer) x = Op("tanh", {Op("matmul", {x, weights})});
  Output(x);
  const std::shared_ptr<Program> plan = Optimised();
  size_t bytes = 0;
  for (const StageBuffer& buffer : StagesOf(JitKernels(*plan).at(0)).buffers)
    bytes += buffer.constant ? buffer.constant.bytes() : 0;
  EXPECT_LT(bytes, 2 * 128 * 128 * sizeof(float));
  const Tensors inputs = {RandomFloats(random, {64, 128}, -1, 1)};
  EXPECT_TRUE(IsClose(PirInterpreter(plan).Run(inputs)[0],
                      PirInterpreter(Reference()).Run(inputs)[0], 1e-5));
}

}  // namespace
}  // namespace pir::cinn
