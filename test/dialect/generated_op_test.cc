// What every op class that is generated from YAML can do.
#include "paddle/dialect/op/generated_op.h"

#include <gtest/gtest.h>

#include "paddle/dialect/dialects.h"
#include "paddle/dialect/pd_kernel/kernel_key.h"
#include "paddle/dialect/pd_op/conv_ops.h"
#include "paddle/dialect/pd_op/creation_ops.h"
#include "paddle/dialect/pd_op/structure_ops.h"
#include "paddle/ir/drr_pattern.h"
#include "paddle/ir/pattern_rewrite_driver.h"
#include "paddle/ir/program.h"
#include "paddle/ir/verify.h"

namespace pir {
namespace {

class GeneratedOpTest : public testing::Test {
 protected:
  Value Input(const std::string& name, DataType dtype, Ints dims) {
    return builder.Build<pd::DataOp>(name, builder.tensor_type(dtype, std::move(dims))).out();
  }

  std::shared_ptr<IrContext> context = NewContext();
  Program program{context};
  Builder builder{context.get(), program.block()};
};

TEST_F(GeneratedOpTest, FullHasNoOperandsOneResultAndItsAttributes) {
  const auto full = builder.Build<pd::FullOp>(Ints{2, 3}, 1.5, DataType::kFloat64);
  EXPECT_EQ(full->num_operands(), 0);
  EXPECT_EQ(full->result_types(),
            std::vector<Type>{builder.tensor_type(DataType::kFloat64, {2, 3})});
  EXPECT_EQ(full->attributes().size(), 3);
  EXPECT_EQ(full.value(), Scalar(1.5));
  EXPECT_TRUE(full->HasInterface<OpYamlInfoInterface>());
  EXPECT_FALSE(full->HasTrait<SideEffectTrait>());
}

TEST_F(GeneratedOpTest, ASmallConvolutionProgramRoundTrips) {
  const Value x = Input("x", DataType::kFloat32, {-1, 3, 8, 8});
  const Value filter = builder.Build<pd::FullOp>(Ints{4, 3, 3, 3}, -HUGE_VAL).out();
  const Value picked =
      builder.Build<SliceOp>(builder.Build<CombineOp>(std::vector{x, filter}).out(), 0)->result(0);
  const Value y = builder.Build<pd::Conv2dOp>(picked, filter, Ints{2, 2}).out();
  EXPECT_EQ(y.type(), builder.tensor_type(DataType::kFloat32, {-1, 4, 3, 3}));
  builder.Build<pd::FetchOp>(y, "a \"quoted\" name");
  Verify(program);
  const std::string text = program.ToString();
  EXPECT_EQ(Program::Parse(text, NewContext().get())->ToString(), text);
}

TEST_F(GeneratedOpTest, InferMetaAnswersForOtherOperands) {
  const Value x = Input("x", DataType::kFloat64, {2, 1});
  Operation* add = builder.Create("pd_op.add", {x, x}, {}, {x.type()});
  const Value z = Input("z", DataType::kComplex128, {3});
  EXPECT_EQ(add->dyn_cast<InferMetaInterface>().InferMeta({x, z}, {}),
            std::vector<Type>{builder.tensor_type(DataType::kComplex128, {2, 3})});
}

// not_equal(x, y) => logical_not(equal(x, y))
class ExpandNotEqual : public drr::DrrPatternBase {
  std::string name() const override { return "ExpandNotEqual"; }
  void operator()(drr::DrrPatternContext* context) const override {
    const drr::SourcePattern src = context->SourcePattern();
    src.Tensor("out") = src.Op("pd_op.not_equal")(src.Tensor("x"), src.Tensor("y"));
    const drr::ResultPattern res = src.ResultPattern();
    res.Tensor("same") = res.Op("pd_op.equal")(res.Tensor("x"), res.Tensor("y"));
    res.Tensor("out") = res.Op("pd_op.logical_not")(res.Tensor("same"));
  }
};

TEST_F(GeneratedOpTest, ADeclarativeRuleCanCreateThem) {
  const Value x = Input("x", DataType::kFloat32, {2, 1}), y = Input("y", DataType::kFloat32, {3});
  const Type flags = builder.tensor_type(DataType::kBool, {2, 3});
  const auto fetch = builder.Build<pd::FetchOp>(
      builder.Create("pd_op.not_equal", {x, y}, {}, {flags})->result(0), "out");
  RewritePatternSet patterns(context.get());
  patterns.Add(drr::Create<ExpandNotEqual>(context.get()));
  ApplyPatternsGreedily(program, patterns, {});
  const Value same = fetch.x().defining_op()->operand_source(0);
  EXPECT_EQ(same.defining_op()->name(), "pd_op.equal");
  EXPECT_EQ(same.type(), flags);
}

TEST(KernelKey, PrintsAsInPaddle) {
  EXPECT_EQ(StrCat(KernelKey{.dtype = DataType::kFloat32}),
            "<backend:CPU|layout:Undefined(AnyLayout)|dtype:float32>");
}

}  // namespace
}  // namespace pir
