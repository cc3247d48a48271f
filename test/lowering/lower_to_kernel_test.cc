#include "paddle/dialect/pd_kernel/kernel_dialect.h"
#include "test/lowering/test_program.h"

namespace pir {
namespace {

class LowerToKernelTest : public ProgramTest {
 protected:
  LowerToKernelTest() {
    for (const char* op : {"pd_op.add", "pd_op.concat", "pd_op.split_with_num", "pd_op.reshape"}) {
      gpu.RegisterGpuKernel(op, DataTypeSet::kWideFloat);
    }
  }

  // The kernels for the pretend GPU, in order, each with its backend.
  Strings KernelsOnGpu() const {
    Strings kernels;
    const std::shared_ptr<Program> lowered = Lower(Place::kGPU, gpu);
    lowered->module_op()->Walk([&](Operation* op) {
      if (const auto kernel = op->dyn_cast<PhiKernelOp>()) {
        const bool is_copy = kernel.kernel_name().starts_with("memcpy");
        kernels.push_back(is_copy ? kernel.kernel_name()
                                  : StrCat(kernel.kernel_name(), " ", kernel.kernel_key().backend));
      }
    });
    return kernels;
  }

  KernelTable gpu;
};

TEST_F(LowerToKernelTest, GivesKeysPlacesAndSourceIds) {
  const auto source = Program::Parse(R"({
    (%0) = "pd_op.data" () {name:"x"} : () -> builtin.tensor<2xf32>
    (%1) = "pd_op.data" () {name:"y"} : () -> builtin.tensor<2xf64>
    (%2) = "pd_op.divide" (%1, %0) {} : (builtin.tensor<2xf64>, builtin.tensor<2xf32>) -> pd_op.unranked<f32>
    () = "pd_op.fetch" (%2) {name:"out"} : (pd_op.unranked<f32>) ->
  })",
                                     context.get());
  const std::string text = PdOpLowerToKernelPass(*source)->ToString();
  EXPECT_THAT(
      text,
      HasSubstr(
          R"(kernel_key:(pd_kernel.KernelKey)<backend:CPU|layout:NCHW|dtype:float32>,kernel_name:"cast")"));
  EXPECT_THAT(
      text,
      HasSubstr(
          R"(dtype:float64>,kernel_name:"divide",op_name:"pd_op.divide",origin_id:(Int64)2})"));
  EXPECT_THAT(text,
              HasSubstr("pd_kernel.cpu_tensor<2xf64>) -> pd_kernel.cpu<pd_op.unranked<f64>>"));
}

TEST_F(LowerToKernelTest, TextRoundTrips) {
  const Value x = Input("x");
  Output(
      For(Literal(2), {x}, [&](Value, Values v) { return Values{Op("relu", {Add(v[0], x)})}; })[0]);
  for (const Place place : {Place::kCPU, Place::kGPU}) {
    const std::string text = Lower(place, gpu)->ToString();
    EXPECT_EQ(Program::Parse(text, context.get())->ToString(), text);
  }
}

TEST_F(LowerToKernelTest, FallsBackToTheCpuAndCopiesEachValueOnce) {
  const Value x = Input("x");
  const Value sum = Add(Add(x, x), Weight("w", Vec({1})));
  const Value rectified = Op("relu", {sum});
  Output(Add(Add(rectified, x), rectified));
  Output(sum, "sum");
  EXPECT_THAT(KernelsOnGpu(),
              ElementsAre("memcpy_h2d", "add GPU", "memcpy_h2d", "add GPU", "memcpy_d2h",
                          "relu CPU", "memcpy_h2d", "add GPU", "add GPU"));
  const std::shared_ptr<Program> lowered = Lower(Place::kGPU, gpu);
  EXPECT_TRUE(PhiKernelOp(OpsNamed(*lowered, "pd_op.relu")[0]).is_fallback());
  EXPECT_FALSE(PhiKernelOp(OpsNamed(*lowered, "pd_op.add")[0]).is_fallback());
}

TEST_F(LowerToKernelTest, FallsBackForADtypeThatTheGpuLacks) {
  const Value x = Input("x", kInt64);
  Output(Add(x, x));
  EXPECT_THAT(KernelsOnGpu(), ElementsAre("add CPU"));
}

TEST_F(LowerToKernelTest, CopiesVectorsByElementAndKeepsMutableAttributesOnTheHost) {
  const Value x = Input("x", kFloat32, {4});
  const Value axis = Literal(0);
  const Value joined = Op("concat", {Combine({Add(x, x), x, Op("relu", {x})}), axis});
  Output(Op("add_n", {Op("split_with_num", {joined, axis}, {{"num", int64_t{2}}})}));
  EXPECT_THAT(KernelsOnGpu(), ElementsAre("full CPU", "memcpy_h2d", "add GPU", "relu CPU",
                                          "memcpy_h2d", "concat GPU", "split_with_num GPU",
                                          "memcpy_d2h", "memcpy_d2h", "add_n CPU"));
}

TEST_F(LowerToKernelTest, BranchesYieldOnTheGpuIfEitherComputesThere) {
  const Value x = Input("x");
  Output(If(
      Input("flag", kBool), [&] { return Values{Add(x, x)}; },
      [&] { return Values{Op("relu", {x})}; })[0]);
  EXPECT_THAT(KernelsOnGpu(), ElementsAre("memcpy_h2d", "add GPU", "relu CPU", "memcpy_h2d"));
}

TEST_F(LowerToKernelTest,
       CarriedValuesStayWhereTheyAreComputedAndCapturedOnesAreCopiedBeforeTheLoop) {
  const Value x = Input("x");
  const Value y = Input("y");
  For(Literal(3), {x}, [&](Value, Values v) { return Values{Add(Op("relu", {v[0]}), y)}; });
  const std::shared_ptr<Program> lowered = Lower(Place::kGPU, gpu);
  const pd::WhileOp loop(OpsNamed(*lowered, "pd_op.while")[0]);
  for (size_t i = 0; i < loop.num_results(); ++i) {
    EXPECT_EQ(loop.input(i).type(), loop.body().arg(i).type());
    EXPECT_EQ(loop.input(i).type(), loop.body().back().operand_type(i + 1));
  }
  std::vector<Block*> blocks;
  for (Operation* copy : OpsNamed(*lowered, "pd_op.memcpy_h2d"))
    blocks.push_back(copy->GetParent());
  EXPECT_THAT(blocks, ElementsAre(lowered->block(), lowered->block(), &loop.body()));
  EXPECT_EQ(loop.input(0).type(), WithPlace(loop.input(0).type(), Place::kCPU));  // The counter.
  EXPECT_EQ(loop.input(1).type(), WithPlace(loop.input(1).type(), Place::kGPU));
}

TEST_F(LowerToKernelTest, AMissingKernelNamesTheOpTheKeyAndThoseOnOffer) {
  gpu.RegisterGpuKernel("pd_op.relu", DataTypeSet::kWideFloat);
  const Value z = Input("z", kComplex64);
  Op("relu", {z}, {}, z.type());
  EXPECT_THAT(
      [&] { Lower(Place::kGPU, gpu); },
      FailsWith("op 1 (relu) has no kernel for <backend:GPU|layout:NCHW|dtype:complex64>; it has "
                "CPU: uint8, int8, int16, int32, int64, float16, bfloat16, float32, float64; "
                "GPU: float32, float64"));
}

class InplaceTest : public ProgramTest {
 protected:
  std::vector<bool> Marks() const {
    std::vector<bool> marks;
    const std::shared_ptr<Program> lowered = Lower();
    for (Operation* op : OpsNamed(*lowered, "prim.update_slice"))
      marks.push_back(PhiKernelOp(op).is_inplace());
    return marks;
  }

  const Value x = Input("x");
  const Value one = Weight("one", Vec({1}));
};

TEST_F(InplaceTest, MarksOnlyALastUse) {
  const Value sum = Add(x, x);
  Output(Add(Overwrite(sum, one), Overwrite(sum, one)));
  EXPECT_THAT(Marks(), ElementsAre(false, true));
}

TEST_F(InplaceTest, SparesInputsParametersOutputsAndAnOperandUsedTwice) {
  const Value fetched = Add(x, x);
  const Value twice = Add(one, one);
  for (const Value value : {x, one, fetched}) Overwrite(value, twice);
  Overwrite(twice, twice);
  Output(fetched);
  EXPECT_THAT(Marks(), ElementsAre(false, false, false, false));
}

TEST_F(InplaceTest, MarksCarriedValuesAndThoseThatDieInABranchButNotThoseThatALoopCaptures) {
  const Value captured = Add(x, x);
  const Value carried = For(Literal(2), {Add(x, x)}, [&](Value, Values v) {
    Overwrite(captured, one);
    return Values{Overwrite(v[0], one)};
  })[0];
  If(
      Input("flag", kBool), [&] { return Values{Overwrite(carried, one)}; },
      [&] { return Values{carried}; });
  EXPECT_THAT(Marks(), ElementsAre(false, true, true));
}

}  // namespace
}  // namespace pir
