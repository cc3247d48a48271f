#include "paddle/lowering/transfer_dtypes.h"

#include "test/lowering/test_program.h"

namespace pir {
namespace {

using Complex = Scalar::Complex;

class TransferDtypesTest : public ProgramTest {
 protected:
  // Returns the number of casts.
  size_t Transfer() {
    TransferDtypes(program);
    Verify(program);
    EXPECT_FALSE(NeedsDtypeTransfer(program));
    return OpsNamed(program, "pd_op.cast").size();
  }

  static DataType Dtype(Value value) { return DataTypeOf(value.type()); }

  const Value x = Input("x", kFloat64, {2});
  const Value z = Input("z", kComplex128, {2});
  const Tensor xs = Vec({1, 2}, kFloat64);
  const Tensor zs = Vec({Complex{0, 1}, Complex{2, 1}}, kComplex128);
};

TEST_F(TransferDtypesTest, CastsTheRealOperandOnceInEitherOrder) {
  const Value sums[] = {Stale("add", x, z), Op("add", {z, x}, {}, x.type())};
  const Value product = Stale("multiply", sums[0], sums[1]);
  Output(sums[0]);
  Output(product, "product");
  const Tensors outputs = Run({xs, zs});
  EXPECT_EQ(outputs[0].At(0), Scalar(Complex{1, 1}));
  EXPECT_EQ(outputs[0].At(1), Scalar(Complex{4, 1}));
  EXPECT_EQ(outputs[1].At(1), Scalar(Complex{15, 8}));
  EXPECT_EQ(Dtype(product), kFloat64) << "the lowering changed its source";

  EXPECT_EQ(Transfer(), 1);
  for (const Value value : {sums[0], sums[1], product}) EXPECT_EQ(Dtype(value), kComplex128);
}

TEST_F(TransferDtypesTest, LeavesAConsistentProgramAlone) {
  Output(Add(x, x));
  const std::string before = program.ToString();
  Transfer();
  EXPECT_EQ(program.ToString(), before);
}

TEST_F(TransferDtypesTest, KeepsTheDtypesThatDoNotFollowTheOperand) {
  const Value sum = Stale("add", x, z);
  const Value cast = Op("cast", {sum}, {{"dtype", kFloat64}});
  const Value magnitude = Op("abs", {sum});
  const Value same = Op("equal", {sum, sum});
  Transfer();
  EXPECT_EQ(Dtype(cast), kFloat64);
  EXPECT_EQ(Dtype(magnitude), kFloat64);
  EXPECT_EQ(Dtype(same), kBool);
}

TEST_F(TransferDtypesTest, SpreadsPastExtentsThatAreWrongOrUnknown) {
  const Value sum = Stale("add", x, Input("three", kComplex128, {3}));
  const Type unranked = UnrankedTensorType::get(context.get(), builder.float64_type());
  const Value flat = Op("reshape", {sum, Input("shape", kInt64)}, {}, unranked);
  const Value magnitude = Op("abs", {flat}, {}, unranked);
  const Value negated = Stale("subtract", flat, x);
  Transfer();
  EXPECT_EQ(sum.type(), builder.tensor_type(kComplex128, {2}));
  EXPECT_EQ(Dtype(flat), kComplex128);
  EXPECT_EQ(Dtype(magnitude), kFloat64);
  EXPECT_EQ(Dtype(negated), kComplex128);
}

TEST_F(TransferDtypesTest, SpreadsThroughVectors) {
  const Values parts = Split(Combine({Stale("add", x, z), x}));
  const Value half =
      builder.Build<SliceOp>(Op("split_with_num", {parts[0], Literal(0)}, {{"num", int64_t{2}}}), 1)
          .out();
  Transfer();
  EXPECT_EQ(Dtype(parts[1]), kFloat64);
  EXPECT_EQ(Dtype(half), kComplex128);
}

TEST_F(TransferDtypesTest, WidensBothBranchesOfAnIf) {
  const Values results = If(
      Input("flag", kBool), [&] { return Values{Stale("add", x, z), x}; },
      [&] { return Values{x, x}; });
  const Value after = Add(results[0], results[0]);
  Output(after);
  EXPECT_EQ(Transfer(), 1);
  EXPECT_EQ(Dtype(after), kComplex128);
  EXPECT_EQ(Dtype(results[1]), kFloat64);
  EXPECT_EQ(Run({xs, zs, Flag(false)})[0].At(1), Scalar(Complex{4, 0}));
}

TEST_F(TransferDtypesTest, ReachesAFixedPointInALoop) {
  // The complex value moves one place down the line in each iteration.
  const Values results = For(Input("count", kInt64), {x, x, x, x}, [&](Value, Values v) {
    return Values{Stale("add", v[0], z), v[0], v[1], v[3]};
  });
  Output(results[2]);
  EXPECT_EQ(Transfer(), 1) << "only the first values need a cast";
  for (const int i : {0, 1, 2}) EXPECT_EQ(Dtype(results[i]), kComplex128);
  EXPECT_EQ(Dtype(results[3]), kFloat64);
  EXPECT_EQ(Run({xs, zs, Int(0)})[0].At(0), Scalar(Complex{1, 0}));
  EXPECT_EQ(Run({xs, zs, Int(4)})[0].At(0), Scalar(Complex{1, 2}));
}

TEST_F(TransferDtypesTest, CastsACapturedValueOutsideTheLoop) {
  For(Input("count", kInt64), {z}, [&](Value, Values v) { return Values{Add(v[0], x)}; });
  Add(x, z);
  ASSERT_EQ(Transfer(), 1);
  EXPECT_EQ(OpsNamed(program, "pd_op.cast")[0]->GetParent(), program.block());
}

TEST_F(TransferDtypesTest, WidensATensorArrayAndWhatIsReadFromIt) {
  const Value empty = Op("create_array", {}, {{"dtype", kFloat64}});
  const Value array = Op("array_write", {empty, Stale("add", x, z), Literal(0)});
  const Value item = Op("array_read", {array, Literal(0)}, {}, x.type());
  Output(Add(item, x));
  Transfer();
  EXPECT_EQ(Dtype(item), kComplex128);
  EXPECT_EQ(Run({xs, zs})[0].At(0), Scalar(Complex{2, 1}));
}

}  // namespace
}  // namespace pir
