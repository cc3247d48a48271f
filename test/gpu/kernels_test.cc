// Each kind of kernel and library call against the plain kernels, on random sizes and layouts.
#include <numeric>

#include "paddle/cinn/support.h"
#include "test/cinn/layers.h"
#include "test/gpu/gpu_plan.h"

namespace pir {
namespace {

constexpr DataType kCompiled[] = {kBool,  kUInt8,   kInt8,     kInt16,   kInt32,
                                  kInt64, kFloat16, kBFloat16, kFloat32, kFloat64};

// A few roundings of the operands and the result, each of up to 2^-11 or 2^-8 of the largest.
double ToleranceOf(DataType precision) {
  return precision == kFloat32 ? 1e-5 : precision == kFloat16 ? 3e-3 : 2.4e-2;
}

class KernelsTest : public SeededTest {
 protected:
  void ExpectAgreement(GpuPlan& plan, const Tensors& inputs, double tolerance) {
    const Tensors expected = PirInterpreter(Reference()).Run(inputs);
    const Tensors actual = plan.Run(inputs);
    for (size_t i = 0; i < expected.size(); ++i)
      EXPECT_TRUE(IsClose(actual[i], expected[i], tolerance))
          << "output " << i << " of " << StrCat(plan.Launches());
  }

  // An input of this shape, in which some extents are dynamic.
  Value Feed(const Ints& shape, DataType dtype = kFloat32, int static_axis = -1) {
    Ints dims = shape;
    for (int axis = 0; axis < std::ssize(dims); ++axis) {
      if (axis != static_axis && may_be_dynamic && OneIn(3)) dims[axis] = -1;
    }
    inputs.push_back(RandomQuarters(random, dtype, shape));
    return Input(StrCat("x", inputs.size()), dtype, dims);
  }

  // A tensor of this shape, which lies in memory in some other order, or with gaps.
  Value Scattered(const Ints& shape) {
    Ints perm(shape.size());
    std::iota(perm.begin(), perm.end(), 0);
    if (OneIn(2)) std::shuffle(perm.begin(), perm.end(), random);
    Ints stored(shape.size());
    for (size_t axis = 0; axis < shape.size(); ++axis) stored[perm[axis]] = shape[axis];
    const int64_t start = Any({0, 0, 1, 8});
    stored.back() += start;
    Value x = Feed(stored);
    if (OneIn(2)) x = Op("abs", {x});
    x = Call("slice", {x},
             {{"axes", Ints{std::ssize(shape) - 1}},
              {"starts", Ints{start}},
              {"ends", Ints{stored.back()}},
              {"infer_flags", Ints{1}},
              {"decrease_axis", Ints{}}});
    return Op("transpose", {x}, {{"perm", perm}});
  }

  Value Epilogue(Value y, const Ints& bias) {
    if (OneIn(3)) y = Call("scale", {y}, {{"scale", Scalar(0.25)}});
    while (OneIn(2)) y = Add(y, layers.Uniform(bias, -1, 1));
    if (OneIn(2)) y = Op(Any({"relu", "relu", "hardswish"}), {y});
    return y;
  }

  void ExpectAgreementInEveryMode() {
    for (const auto& [products, precision] :
         {std::pair(Products::kGenerated, Any({kFloat32, kFloat16})),
          std::pair(Products::kInLibraries, kFloat32),
          std::pair(Products::kInLibraries, Any({kFloat16, kBFloat16}))}) {
      GpuPlan plan(program, products, precision);
      ExpectAgreement(plan, inputs, ToleranceOf(precision));
    }
  }

  Layers layers{*this, random};
  Tensors inputs;
  bool may_be_dynamic = true;
};

// LLVM ends the process on what it cannot select, so every function and cast is compiled here.
class ScalarsTest : public KernelsTest {};

TEST_P(ScalarsTest, EveryFunctionCastAndFoldAgrees) {
  const DataType dtype = kCompiled[GetParam()];
  Scalars xs = {0, 1, -1, 2, -7, 100, 127, -128, 3000000000LL, INT64_MIN, 5, 9};
  if (IsFloat(dtype))
    xs = {0.0, -0.0, 0.5, -1.5, 2.5, 3.25, -7.0, 100.0, 3e9, -1e30, HUGE_VAL, NAN};
  const Scalars ys = {3, -1, 2, -3, 5, 7, -1, -1, 9, -1, 5, 1};
  inputs = {Tensor::Of(dtype, {3, 4}, xs), Tensor::Of(dtype, {3, 4}, ys),
            RandomQuarters(random, kBool, {3, 4}), RandomQuarters(random, dtype, {70, 130})};
  const Value x = Input("x", dtype, {3, 4});
  const Value y = Input("y", dtype, {3, 4});
  const Value flag = Input("flag", kBool, {3, 4});
  const Value table = Input("table", dtype, {70, 130});
  Values outputs;
  for (const ScalarOpInfo& info : kScalarOps) {
    const ScalarOp fn = ParseScalarOp(info.name).value();
    if (!Contains(info.dtypes, dtype) || !cinn::CanEmit(fn, IsHalf(dtype) ? kFloat32 : dtype))
      continue;
    const Values operands = info.operands == 3   ? Values{flag, x, y}
                            : info.operands == 2 ? Values{x, y}
                                                 : Values{x};
    outputs.push_back(Op("prim.map", operands, {{"fn", fn}}));
  }
  for (const DataType to : kCompiled) outputs.push_back(Op("prim.cast", {x}, {{"dtype", to}}));
  for (const ScalarOp fn : {ScalarOp::kAdd, ScalarOp::kMul, ScalarOp::kMax, ScalarOp::kMin}) {
    for (const int64_t axis : {0, 1}) {
      for (const Value folded : {x, table})
        outputs.push_back(Op("prim.reduce", {folded}, {{"fn", fn}, {"axes", Ints{axis}}}));
    }
  }
  Outputs(outputs);
  GpuPlan plan(program);
  ExpectAgreement(plan, inputs, IsHalf(dtype) ? ToleranceOf(dtype) : IsFloat(dtype) ? 1e-6 : 0);
  EXPECT_THAT(OpsNamed(plan.program(), "prim.map"), testing::IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(Types, ScalarsTest, testing::Range<int>(0, std::size(kCompiled)));

TEST_P(KernelsTest, Reductions) {
  Ints shape = {Between(1, 3), Any({1, 5, 64}), Any({1, 4, 30})};
  shape[Below(3)] = Any({33, 128, 700, 2048});
  const Value x = Scattered(shape);
  Ints axes;
  for (int64_t axis = 0; axis < 3; ++axis) {
    if (OneIn(2) || (axis == 2 && axes.empty())) axes.push_back(axis);
  }
  const Value folded = Call(Any({"sum", "max", "min"}), {x}, {{"axis", axes}, {"keepdim", true}});
  Output(OneIn(2) ? folded : Op("subtract", {x, folded}));
  GpuPlan plan(program);
  ExpectAgreement(plan, inputs, 0);
}

TEST_P(KernelsTest, MatrixProducts) {
  const int64_t rows = Any({1, 3, 16});
  const int64_t depth = Any({8, 13, 72});
  const int64_t columns = Any({8, 11, 24});
  Ints left;
  Ints right;
  for (int axis = Below(3); axis > 0; --axis) {
    const int64_t extent = Between(2, 4);
    left.push_back(OneIn(4) ? 1 : extent);
    right.push_back(OneIn(4) ? 1 : extent);
  }
  may_be_dynamic = left == right;  // A dynamic batch that turns out to be 1 may fail a guard.
  left.insert(left.end(), {rows, depth});
  right.insert(right.end(), {depth, columns});
  const Value x = Scattered(left);
  const Value product =
      Op("matmul", {x, OneIn(2) ? layers.Filter({depth, columns}, depth) : Scattered(right)});
  const Value y = Epilogue(product, {columns});
  Ints perm(left.size());
  std::iota(perm.begin(), perm.end(), 0);
  std::shuffle(perm.begin(), perm.end(), random);
  Output(Any({y, Op("transpose", {y}, {{"perm", perm}}), Concat({y, Op("abs", {y})}, -1),
              Op("matmul", {y, layers.Filter({columns, 8}, columns)})}));
  ExpectAgreementInEveryMode();
}

TEST_P(KernelsTest, Convolutions) {
  const int64_t groups = Any({1, 1, 1, 2, 4});
  const int64_t channels = groups * Any({1, 3, 8, 12});
  Value x = Feed({Between(1, 3), channels, Between(7, 13), Between(7, 13)}, kFloat32, 1);
  for (int count = Between(1, 3); count > 0; --count) {
    Attributes how = {{"strides", Ints{Any({1, 1, 2}), Any({1, 1, 2})}}};
    const bool is_first = x.defining_op<pd::DataOp>() && OneIn(2);
    if (is_first) {
      how.emplace_back("paddings", Ints{Below(3), Below(3), Below(2), Below(2)});
      how.emplace_back("dilations", Ints{Any({1, 2}), Any({1, 3})});
    } else {
      how.emplace_back("padding_algorithm", "SAME");
    }
    const int64_t outputs = Any({8, 12, 24});
    x = Epilogue(layers.Conv(x, outputs, {Any({1, 2, 3}), Any({1, 3})}, groups, how),
                 {1, outputs, 1, 1});
    if (OneIn(3)) x = Op("relu", {Add(x, layers.Conv(x, outputs, {3, 3}))});
  }
  Output(x);
  ExpectAgreementInEveryMode();
}

TEST_P(KernelsTest, ModelsOfSixteenBits) {
  const DataType dtype = Any({kFloat16, kBFloat16});
  const auto weights = [&](Value floats) { return Op("cast", {floats}, {{"dtype", dtype}}); };
  Value x = Feed({Between(1, 2), 8, Between(3, 9), 8}, dtype, 1);
  const int64_t groups = Any({1, 8});
  const int64_t taps = Any({1, 3});
  x = Op("conv2d",
         {x, weights(layers.Filter({8, 8 / groups, taps, taps}, 8 * taps * taps / groups))},
         {{"groups", groups}, {"padding_algorithm", "SAME"}});
  x = Op("relu", {Add(x, weights(layers.Uniform({1, 8, 1, 1}, -1, 1)))});
  x = Call("pool2d", {x},
           {{"kernel_size", Ints{3, 3}},
            {"pooling_type", Any({"max", "avg"})},
            {"paddings", Ints{1, 1}}});
  x = Op("matmul", {x, weights(layers.Filter({8, 16}, 8))});
  Outputs({OneIn(2) ? x : Op("softmax", {x}), Op("cast", {x}, {{"dtype", kFloat32}})});
  GpuPlan plan(program, Any({Products::kGenerated, Products::kInLibraries}),
               Any({kFloat32, kFloat16}));
  ExpectAgreement(plan, inputs, ToleranceOf(dtype));
  EXPECT_THAT(OpsNamed(plan.program(), "pd_op.memcpy_d2h"), testing::IsEmpty());
}

TEST_P(KernelsTest, UpdatesOfSlices) {
  const Ints shape = {Between(1, 4), Between(1, 5), Between(1, 9)};
  Ints starts;
  Ints sizes;
  for (const int64_t extent : shape) {
    sizes.push_back(OneIn(2) ? extent : Between(0, extent));
    starts.push_back(Below(extent - sizes.back() + 1));
  }
  const Value x = Feed(shape);
  inputs.push_back(RandomQuarters(random, kFloat32, {sizes[0], OneIn(3) ? 1 : sizes[1], sizes[2]}));
  const Value update = Input("update", kFloat32, inputs.back().shape());
  Output(Op("prim.update_slice", {x, update},
            {{"starts", starts}, {"sizes", sizes}, {"steps", Ints(3, 1)}}, x.type()));
  GpuPlan plan(program);
  ExpectAgreement(plan, inputs, 0);
  EXPECT_THAT(OpsNamed(plan.program(), "prim.update_slice"), testing::IsEmpty());
}

TEST_P(KernelsTest, SortingAndScans) {
  const DataType dtype = Any({kInt32, kInt64, kFloat32, kFloat64});
  const int64_t length = Any({1, 7, 128, 129, 400, 2048, 5000});
  const Value x = Feed({Between(1, 3), length}, dtype);
  for (const double special : {NAN, -0.0F, INFINITY}) {
    const Tensor one = Vec({special}, dtype);
    if (IsFloat(dtype) && OneIn(2))
      std::copy_n(one.data(), one.bytes(),
                  inputs[0].data() + Below(inputs[0].numel()) * one.bytes());
  }
  const int64_t k = Any({int64_t{1}, length, 1 + length / 3});
  Values outputs =
      Op("prim.top_k", {x}, {{"k", Dim(k)}, {"largest", OneIn(2)}}).defining_op()->results();
  for (const ScalarOp fn : {ScalarOp::kAdd, ScalarOp::kMax, ScalarOp::kMin})
    outputs.push_back(
        Op("prim.scan", {x}, {{"fn", fn}, {"axis", int64_t{OneIn(4) && length < 200 ? 0 : 1}}}));
  Outputs(outputs);
  GpuPlan plan(program);
  ExpectAgreement(plan, inputs, 0);
  EXPECT_THAT(OpsNamed(plan.program(), "pd_op.memcpy_d2h"), testing::IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(Seeds, KernelsTest, Seeds(40));

}  // namespace
}  // namespace pir
