// What becomes one launch, and what stays on the host. Each answer is checked as well.
#include "test/cinn/layers.h"
#include "test/gpu/gpu_plan.h"

namespace pir {
namespace {

using testing::Each;
using testing::Not;
using testing::SizeIs;
using testing::StartsWith;

class FusionTest : public CompilerTest {
 protected:
  Strings Launches(const std::vector<Ints>& shapes, Products products = Products::kInLibraries) {
    GpuPlan plan(program, products);
    Tensors inputs;
    for (const Ints& shape : shapes) inputs.push_back(RandomFloats(random, shape, -1, 1));
    ExpectAgreement(plan, inputs);
    return plan.Launches();
  }

  void ExpectAgreement(GpuPlan& plan, const Tensors& inputs) {
    const Tensors expected = PirInterpreter(Reference()).Run(inputs);
    const Tensors actual = plan.Run(inputs);
    for (size_t i = 0; i < expected.size(); ++i) EXPECT_TRUE(IsClose(actual[i], expected[i], 1e-5));
  }

  Value Linear(Value x, int64_t outputs) {
    const int64_t depth = DimsOf(x).back();
    return Add(Op("matmul", {x, layers.Filter({depth, outputs}, depth)}),
               layers.Uniform({outputs}, -1, 1));
  }

  Value Transpose(Value x, const Ints& perm) { return Op("transpose", {x}, {{"perm", perm}}); }
  Value Reshape(Value x, const Ints& shape) { return Call("reshape", {x}, {{"shape", shape}}); }

  std::mt19937 random{1};
  Layers layers{*this, random};
};

TEST_F(FusionTest, ASoftmaxIsOneKernel) {
  Output(Op("softmax", {Input("x", kFloat32, {-1, 3, -1})}));
  EXPECT_THAT(Launches({{2, 3, 301}}), SizeIs(1));
}

TEST_F(FusionTest, ALayerNormIsOneKernelWithNoTemporaryInGlobalMemory) {
  const Value x = Input("x", kFloat32, {-1, 7, 768});
  Output(Op("layer_norm", {x, layers.Uniform({768}, 1, 2), layers.Uniform({768}, -1, 1)},
            {{"begin_norm_axis", 2}}));
  EXPECT_THAT(Launches({{2, 7, 768}}), SizeIs(1));
  const GpuPlan plan(program);
  const auto& kernel =
      static_cast<const gpu::LaunchKernel&>(JitKernels(plan.program())[0].kernel());
  EXPECT_THAT(kernel.program().launches[0].buffers,
              SizeIs(4));  // The three operands and the result.
}

TEST_F(FusionTest, RowsThatNeedEachOtherAreNotFused) {
  const Value x = Op("softmax", {Input("x", kFloat32, {200, 200})});
  Output(Add(x, Transpose(x, {1, 0})));
  EXPECT_EQ(Launches({{200, 200}}).at(0), "reduce max 200 + map + reduce add 200 + map");
}

TEST_F(FusionTest, AResidualBlockIsOnlyItsConvolutions) {
  const Value x = Op("relu", {Transpose(Input("x", kFloat32, {-1, 6, 6, 16}), {0, 3, 1, 2})});
  const auto conv = [&](Value from, int64_t outputs, int64_t taps) {
    return layers.BatchNorm(layers.Conv(from, outputs, {taps, taps}));
  };
  const Value wide = Op("relu", {conv(Op("relu", {conv(x, 8, 1)}), 8, 3)});
  Output(Transpose(Op("relu", {Add(conv(wide, 32, 1), conv(x, 32, 1))}), {0, 2, 3, 1}));
  EXPECT_THAT(Launches({{2, 6, 6, 16}}),
              testing::UnorderedElementsAre("map", "cuBLAS conv 1x1 16->8", "cuDNN conv 3x3 8->8",
                                            "cuBLAS conv 1x1 8->32", "cuBLAS conv 1x1 16->32"));
}

TEST_F(FusionTest, AttentionIsFourProductsAndASoftmax) {
  const Value x = Input("x", kFloat32, {-1, -1, 48});
  const auto heads = [&] { return Transpose(Reshape(Linear(x, 48), {0, 0, 3, 16}), {0, 2, 1, 3}); };
  const Value query = heads();
  const Value scores = Op("matmul", {query, heads()}, {{"transpose_y", true}});
  const Value weights = Op("softmax", {scores});
  const Value mixed = Op("matmul", {weights, heads()});
  Output(Add(x, Linear(Reshape(Transpose(mixed, {0, 2, 1, 3}), {0, 0, 48}), 48)));
  for (const Ints& shape : {Ints{1, 9, 48}, {2, 1, 48}, {5, 12, 48}}) {
    EXPECT_THAT(Launches({shape}),
                ElementsAre("cuBLAS matmul 48->144", StartsWith("cuBLAS"), StartsWith("reduce max"),
                            StartsWith("cuBLAS"), "cuBLAS matmul 48->48"));
  }
}

TEST_F(FusionTest, SmallLayersFuseAtASmallBatchAndGoToLibrariesAtALargeOne) {
  const Value x = Transpose(Input("x", kFloat32, {-1, 16, 16, 32}), {0, 3, 1, 2});
  const Value spread = Op("hardswish", {layers.Conv(x, 32, {3, 3}, 32)});
  Output(Transpose(Op("hardswish", {layers.Conv(spread, 128, {1, 1})}), {0, 2, 3, 1}));
  for (const int64_t batch : {1, 17}) {
    EXPECT_THAT(Launches({{batch, 16, 16, 32}}, Products::kBySize),
                ElementsAre("depthwise 3x3 32->32", "cuBLAS conv 1x1 32->128", "epilogue",
                            "depthwise 3x3 32->32 + conv 1x1 32->128"));
  }
}

TEST_F(FusionTest, AHugeBatchOfMatricesTakesSeveralCalls) {
  Output(Op("matmul", {Input("x", kFloat32, {-1, 1, 8}), Input("y", kFloat32, {-1, 8, 8})}));
  EXPECT_THAT(Launches({{66000, 1, 8}, {66000, 8, 8}}), testing::Contains(StartsWith("cuBLAS")));
}

TEST_F(FusionTest, PositionsNeedNoScan) {
  const Value ids = Input("ids", kInt64, {-1, -1});
  const Value ones = Call("full_like", {ids}, {{"value", Scalar(3)}, {"dtype", kInt64}});
  Output(Add(ids, Call("cumsum", {ones}, {{"axis", Scalar(1)}})));
  GpuPlan plan(program);
  ExpectAgreement(plan, {RandomQuarters(random, kInt64, {2, 5})});
  EXPECT_THAT(OpsNamed(plan.program(), "prim.scan"), SizeIs(0));
}

TEST_F(FusionTest, ALoopCountsOnTheHostAndComputesOnTheGpuWithNoCopy) {
  const Value x = Input("x", kFloat32, {100});
  Output(For(Input("n", kInt64, {1}), {x},
             [&](Value, Values v) { return Values{Op("tanh", {Add(v[0], x)})}; })[0]);
  GpuPlan plan(program);
  for (const int count : {0, 1, 6})
    ExpectAgreement(plan, {RandomFloats(random, {100}, -1, 1), Int(count)});
  const pd::WhileOp loop(OpsNamed(plan.program(), "pd_op.while")[0]);
  Strings body;
  for (const Operation& op : loop.body()) body.push_back(SourceName(op));
  EXPECT_THAT(body, testing::Contains("cinn_runtime.jit_kernel"));
  EXPECT_THAT(body, Each(Not(HasSubstr("memcpy"))));
}

}  // namespace
}  // namespace pir
