// Ordinary inputs stay on the optimised plan, which throws where a predictor would fall back, and
// ops are not left whole for want of types.
#include <set>

#include "test/opt/short_text.h"

namespace pir {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class DynamicShapes : public ShortTextTest {
 protected:
  Tensor Floats(const Ints& shape) { return RandomQuarters(random, DataType::kFloat32, shape); }
  static Tensor Integers(const Ints& shape, const Scalars& values) {
    return Tensor::Of(DataType::kInt64, shape, values);
  }

  void ExpectRuns(const std::vector<Tensors>& runs) {
    PirInterpreter reference(Reference());
    for (const std::string& isa : HostIsas()) {
      PirInterpreter optimised(Optimised(isa));
      for (const Tensors& inputs : runs) {
        const Tensors want = reference.Run(inputs);
        const Tensors got = optimised.Run(inputs);
        for (size_t i = 0; i < want.size(); ++i) EXPECT_TRUE(IsClose(got[i], want[i], 1e-5));
      }
    }
  }

  void ExpectShapesRun(const std::vector<std::vector<Ints>>& runs) {
    std::vector<Tensors> all;
    for (const auto& shapes : runs) {
      Tensors& inputs = all.emplace_back();
      for (const Ints& shape : shapes) inputs.push_back(Floats(shape));
    }
    ExpectRuns(all);
  }

  // The ops that compute outside groups, other than those on tensor arrays.
  std::set<std::string> Unfused() const {
    std::set<std::string> names;
    Grouped()->module_op()->Walk([&](Operation* op) {
      const bool computes =
          RecordOf(op) != nullptr && op->name() != "prim.constant" && op->name() != "prim.reshape";
      if (computes && op->name().find("array") == std::string::npos &&
          !op->GetParentOp()->isa<cinn::GroupOp>()) {
        names.emplace(op->name());
      }
    });
    return names;
  }

  Value NewArray() {
    const Type type =
        DenseTensorArrayType::get(context.get(), ToIrType(context.get(), DataType::kFloat32));
    return Op("create_array", {}, {}, type);
  }
  Value Data(const Ints& dims, DataType dtype = DataType::kFloat32) {
    return builder
        .Build<pd::DataOp>(StrCat("x", program.num_ops()), builder.tensor_type(dtype, dims))
        .out();
  }
};

TEST_F(DynamicShapes, AnyInputExtentMayBroadcast) {
  Parse(R"(%x = pd_op.data : float32[-1,-1]
           %y = pd_op.data : float32[-1,-1]
           %z = pd_op.data : float32[-1,-1]
           %sum = pd_op.add %x %y
           %again = pd_op.multiply %sum %y
           %out = pd_op.subtract %z %again
           pd_op.fetch %out)");
  std::vector<std::vector<Ints>> runs;
  for (int ones = 0; ones < 64; ++ones) {
    auto& shapes = runs.emplace_back();
    for (int i = 0; i < 6; i += 2)
      shapes.push_back({ones >> i & 1 ? 1 : 3, ones >> i & 2 ? 1 : 37});
  }
  ExpectShapesRun(runs);
  EXPECT_THROW(
      PirInterpreter(Optimised()).Run(Tensors{Floats({2, 3}), Floats({3, 3}), Floats({1, 1})}),
      InvalidArgument);
}

TEST_F(DynamicShapes, BatchesOfMatricesBroadcast) {
  Parse(R"(%x = pd_op.data : float32[-1,-1,5,4]
           %y = pd_op.data : float32[-1,-1,4,19]
           %out = pd_op.matmul %x %y
           pd_op.fetch %out)");
  ExpectShapesRun({{{3, 1, 5, 4}, {1, 2, 4, 19}}, {{3, 2, 5, 4}, {3, 2, 4, 19}}});
}

TEST_F(DynamicShapes, AMaskIsStretchedAndTheScoresAreNot) {
  Parse(R"(%q = pd_op.data : float32[-1,2,-1,4]
           %mask = pd_op.data : float32[-1,1,1,-1]
           %scores = pd_op.matmul %q %q transpose_y=true
           %out = pd_op.add %scores %mask
           pd_op.fetch %out)");
  ExpectShapesRun({{{3, 2, 20, 4}, {1, 1, 1, 20}}, {{3, 2, 20, 4}, {3, 1, 1, 1}}});
  const auto grouped = Grouped();
  EXPECT_EQ(OpsNamed(*grouped, "prim.broadcast").size(), 1);
}

TEST_F(DynamicShapes, ExpandTakesAnExtentOfOne) {
  Parse(R"(%x = pd_op.data : float32[-1,3]
           %like = pd_op.data : float32[-1,3]
           %shape = pd_op.shape64 %like
           %out = pd_op.expand %x %shape
           pd_op.fetch %out)");
  ExpectShapesRun({{{1, 3}, {4, 3}}, {{4, 3}, {4, 3}}});
}

TEST_F(DynamicShapes, AWindowMayOverhangTheImage) {
  Parse(R"(%x = pd_op.data : float32[1,3,-1,-1]
           %max = pd_op.pool2d %x kernel_size=[2,2] strides=[2,2] pooling_type=max
           %mean = pd_op.pool2d %x kernel_size=[3,2] strides=[3,2] pooling_type=avg
           pd_op.fetch %max %mean)");
  ExpectShapesRun({{{1, 3, 1, 9}}, {{1, 3, 2, 1}}, {{1, 3, 7, 8}}});
}

TEST_F(DynamicShapes, ADiagonalMayBeEmpty) {
  Parse(R"(%x = pd_op.data : float32[-1,-1]
           %out = pd_op.trace %x offset=-1
           pd_op.fetch %out)");
  ExpectShapesRun({{{1, 4}}, {{3, 4}}, {{1, 4}}});
}

TEST_F(DynamicShapes, ASliceMayOvershoot) {
  Parse(R"(%x = pd_op.data : float32[-1,3]
           %y = pd_op.data : float32[-1]
           %end = pd_op.shape64 %y
           %out = pd_op.slice %x %end axes=[0] starts=[0]
           pd_op.fetch %out)");
  ExpectShapesRun({{{5, 3}, {2}}, {{2, 3}, {5}}});
}

TEST_F(DynamicShapes, AShapeFromDataMayHoldZeroOrMinusOne) {
  Parse(R"(%x = pd_op.data : float32[-1,6]
           %shape = pd_op.data : int64[2]
           %out = pd_op.reshape %x %shape
           pd_op.fetch %out)");
  const Tensor x = Floats({4, 6});
  ExpectRuns(
      {{x, Integers({2}, {-1, 3})}, {x, Integers({2}, {0, -1})}, {x, Integers({2}, {2, 12})}});
  EXPECT_THROW(PirInterpreter(Optimised()).Run(Tensors{x, Integers({2}, {-1, -1})}),
               InvalidArgument);
}

TEST_F(DynamicShapes, ASliceOfCountsServesAsOneSize) {
  Parse(R"(%x = pd_op.data : float32[1,3]
           %counts = pd_op.data : int64[-1]
           %start = pd_op.data : int64[1]
           %end = pd_op.data : int64[1]
           %count = pd_op.slice %counts %start %end axes=[0]
           %three = pd_op.full shape=[1] value=3 dtype=int64
           %shape = builtin.combine %count %three
           %out = pd_op.expand %x %shape
           pd_op.fetch %out)");
  ExpectRuns({{Floats({1, 3}), Integers({2}, {4, 6}), Integers({1}, {1}), Integers({1}, {2})}});
  EXPECT_THAT(Unfused(), IsEmpty());
}

TEST_F(DynamicShapes, AScaleFixesTheChannels) {
  Parse(R"(%x = pd_op.data : float32[-1,-1,-1,-1]
           %scale = builtin.parameter : float32[3]
           %out = pd_op.instance_norm %x %scale %scale : float32[-1,-1,-1,-1]
           pd_op.fetch %out)");
  ExpectShapesRun({{{2, 3, 6, 7}}});
  EXPECT_THAT(Unfused(), IsEmpty());
}

TEST_F(DynamicShapes, SizesAsDataAreFused) {
  Parse(R"(%x = pd_op.data : float32[1,3,-1,-1]
           %pooled = pd_op.pool2d %x kernel_size=[2,3] adaptive=true pooling_type=avg
           %y = pd_op.data : float32[-1]
           %shape = pd_op.shape64 %y
           %end = pd_op.cast %shape dtype=float32
           %zero = pd_op.full shape=[1] value=0
           %two = pd_op.full shape=[1] value=2
           %range = pd_op.arange %zero %end %two dtype=float32
           pd_op.fetch %pooled %range)");
  ExpectShapesRun({{{1, 3, 7, 11}, {5}}, {{1, 3, 2, 3}, {8}}});
  EXPECT_THAT(Unfused(), IsEmpty());
  const auto grouped = Grouped();
  EXPECT_THAT(OpsNamed(*grouped, "prim.read"), IsEmpty());
}

TEST_F(DynamicShapes, AFilterFixesTheChannels) {
  Parse(R"(%x = pd_op.data : float32[-1,-1,-1,-1]
           %w = builtin.parameter : float32[8,8,3,3]
           %out = pd_op.conv2d %x %w
           pd_op.fetch %out)");
  ExpectShapesRun({{{2, 8, 6, 7}}});
  const auto grouped = Grouped();
  EXPECT_EQ(MetaOf(OpsNamed(*grouped, "prim.conv").at(0)->operand_source(0).type()).shape[3], 8);
}

TEST_F(DynamicShapes, AnOpThatStaysWholeGivesItsRank) {
  Parse(R"(%x = pd_op.data : float32[4,-1,2,2]
           %shifted = pd_op.temporal_shift %x seg_num=2 : float32[4,-1,2,2]
           %out = pd_op.exp %shifted
           pd_op.fetch %out)");
  ExpectShapesRun({{{4, 8, 2, 2}}, {{4, 5, 2, 2}}});
  EXPECT_THAT(Unfused(), ElementsAre("pd_op.temporal_shift"));
}

TEST_F(DynamicShapes, ItemsOfAnArrayKeepTheirType) {
  const Value x = Data({-1, 4});
  const Value empty = NewArray();
  const Value array = For(Data({}, DataType::kInt64), {empty}, [&](Value i, const Values& carried) {
                        const Value part =
                            Call("slice", {x, i}, {{"axes", Ints{0}}, {"starts", Shape{0}}});
                        return Values{Op("array_write", {carried[0], part, i}, {}, empty.type())};
                      }).back();
  const Type item = builder.tensor_type(DataType::kFloat32, {-1, 4});
  const Value all = builder
                        .Create("pd_op.array_to_tensor", {array}, {},
                                {item, builder.tensor_type(DataType::kInt32, {-1})})
                        ->result(0);
  const Value last = Op("array_read", {array, BuildLiteral(builder, int64_t{-1})}, {}, item);
  Outputs({Call("matmul", {all, Constant(Floats({4, 3}))}), Call("exp", {last})});
  ExpectRuns({{Floats({5, 4}), Integers({}, {4})}, {Floats({5, 4}), Integers({}, {1})}});
  EXPECT_THAT(Unfused(), IsEmpty());
}

TEST_F(DynamicShapes, APlaceholderCostsALoopNoType) {
  const Value x = Data({-1, 4});
  const Value count = Data({}, DataType::kInt64);
  const Value unset = Constant(Floats({}));
  const Value last =
      For(count, {unset}, [&](Value, const Values&) { return Values{Call("exp", {x})}; }).back();
  const Value ran = Op("less_than", {Constant(Integers({}, {0})), count});
  Outputs(
      {last, If(ran, [&] { return Values{Call("tanh", {last})}; }, [&] { return Values{x}; })[0]});
  ExpectRuns({{Floats({5, 4}), Integers({}, {2})}, {Floats({5, 4}), Integers({}, {0})}});
  EXPECT_THAT(Unfused(), IsEmpty());
}

TEST_F(DynamicShapes, AnUnsetVariableCostsABranchNoType) {
  Parse(R"(%x = pd_op.data : float32[-1,4]
           %is_set = pd_op.data : bool[1]
           %maybe = pd_op.if %is_set : float32[-1,4] {
             cf.yield %x
           } {
             %unset = pd_op.full shape=[1] value=1.77113e27
             cf.yield %unset
           }
           %out = pd_op.if %is_set : float32[-1,4] {
             %y = pd_op.exp %maybe
             cf.yield %y
           } {
             cf.yield %x
           }
           pd_op.fetch %out)");
  const auto flag = [](bool value) { return Tensor::Of(DataType::kBool, {1}, Scalars{value}); };
  ExpectRuns({{Floats({5, 4}), flag(true)}, {Floats({5, 4}), flag(false)}});
  EXPECT_THAT(Unfused(), IsEmpty());
}

}  // namespace
}  // namespace pir
