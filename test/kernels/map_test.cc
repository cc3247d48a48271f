#include <cmath>
#include <numbers>

#include "test/kernels/kernel_test.h"

namespace pir::cpu {
namespace {

using Maps = KernelTest;
using enum ScalarOp;

DataType ResultType(ScalarOp fn, DataType dtype) {
  using Result = ScalarOpInfo::Result;
  const Result result = InfoOf(fn).result;
  if (result == Result::kToComplex) return dtype == kFloat32 ? kComplex64 : kComplex128;
  return result == Result::kBool ? kBool : result == Result::kReal ? RealType(dtype) : dtype;
}

Scalar Apply(ScalarOp fn, DataType dtype, const std::vector<Scalar>& values) {
  Tensors xs;
  for (const Scalar& value : values) xs.push_back(Vector(dtype, {value}));
  Tensor out = Tensor::Empty(ResultType(fn, dtype), {1});
  Map(xs, fn, &out);
  return out.At(0);
}

TEST_F(Maps, OperandsBroadcast) {
  for (int trial = 0; trial < 150; ++trial) {
    const Ints shape = trial < 4 ? Ints{7, 131, 43} : AnyShape();
    const DataType dtype = AnyType();
    const auto operand = [&] { return Between(0, 4) == 0 ? Ints{} : WithSomeOnes(shape); };
    const Tensors xs = {Random(kBool, operand(), 0, 1), Random(dtype, operand()),
                        Random(dtype, operand())};
    const Tensor expected =
        Generate(dtype, shape, [&](const Ints& i) { return At(xs[At(xs[0], i) == 1 ? 1 : 2], i); });
    ASSERT_TRUE(Computes(expected, [&](Tensor* out) { Map(xs, kSelect, out); }));
  }
}

// The sanitizers are what checks the arbitrary bits.
TEST_F(Maps, EveryFunctionTakesAnyBitsOfItsTypesAndAgreesWithFloat64) {
  for (const ScalarOpInfo& info : kScalarOps) {
    const ScalarOp fn = *ParseScalarOp(info.name);
    for (DataType dtype : kAllTypes) {
      if (!Contains(info.dtypes, dtype) || fn == kSelect) continue;
      SCOPED_TRACE(StrCat(info.name, " ", dtype));
      Tensors xs(info.operands, Tensor::Empty(dtype, {0}));
      Tensor out = Tensor::Empty(ResultType(fn, dtype), {0});
      Map(xs, fn, &out);
      for (Tensor& x : xs) {
        x = Tensor::Empty(dtype, {500});
        for (size_t i = 0; i < x.bytes(); ++i) x.data<uint8_t>()[i] = Between(1, 255);
      }
      out = Tensor::Empty(out.dtype(), {500});
      Map(xs, fn, &out);

      if (dtype == kBool || !Contains(info.dtypes, kFloat64) || fn == kNeg) continue;
      std::vector<Scalar> values = {6, 2};
      values.resize(info.operands);
      if (fn == kAsin || fn == kAcos || fn == kAtanh || fn == kErfinv) values = {0.5};
      const double expected = Apply(fn, kFloat64, values).ToDouble();
      const double error = IsHalf(dtype) ? 0x1p-8 : 1e-6;
      EXPECT_NEAR(Apply(fn, dtype, values).ToDouble(), expected, std::abs(expected) * error);
    }
  }
}

TEST_F(Maps, IntegersWrapAndNeverTrap) {
  for (const auto& [dtype, min] : {std::pair<DataType, int64_t>{kInt8, INT8_MIN},
                                   {kInt16, INT16_MIN},
                                   {kInt32, INT32_MIN},
                                   {kInt64, INT64_MIN}}) {
    for (ScalarOp fn : {kDiv, kFloorDiv, kMul}) EXPECT_EQ(Apply(fn, dtype, {min, -1}), min);
    for (ScalarOp fn : {kNeg, kAbs}) EXPECT_EQ(Apply(fn, dtype, {min}), min);
    for (ScalarOp fn : {kDiv, kFloorDiv, kRem}) {
      EXPECT_THROW(Apply(fn, dtype, {1, 0}), InvalidArgument);
    }
    EXPECT_EQ(Apply(kRem, dtype, {min, -1}), 0);
    EXPECT_EQ(Apply(kSub, dtype, {min, 1}), ~min);
    EXPECT_EQ(Apply(kDiv, dtype, {-7, 2}), -3);
    EXPECT_EQ(Apply(kFloorDiv, dtype, {-7, 2}), -4);
    EXPECT_EQ(Apply(kRem, dtype, {7, -2}), -1);
    EXPECT_EQ(Apply(kPow, dtype, {-3, 3}), -27);
    EXPECT_EQ(Apply(kPow, dtype, {2, 64}), 0);
    EXPECT_EQ(Apply(kPow, dtype, {2, -1}), 0);
    EXPECT_EQ(Apply(kPow, dtype, {-1, -3}), -1);
  }
  EXPECT_EQ(Apply(kDiv, kUInt8, {200, 255}), 0);
}

TEST_F(Maps, AnyByteButZeroIsTrue) {
  const auto bools = [](const std::vector<Scalar>& bytes) {
    return Tensor(kBool, {3}, Vector(kUInt8, bytes).buffer());
  };
  const Tensor a = bools({2, 0, 255}), b = bools({1, 4, 0});
  const auto gives = [&](const Tensors& xs, ScalarOp fn, const std::vector<Scalar>& bytes) {
    return Computes(bools(bytes), [&](Tensor* out) { Map(xs, fn, out); });
  };
  for (ScalarOp fn : {kAnd, kMul, kMin, kEqual}) EXPECT_TRUE(gives({a, b}, fn, {1, 0, 0}));
  for (ScalarOp fn : {kOr, kAdd, kMax}) EXPECT_TRUE(gives({a, b}, fn, {1, 1, 1}));
  EXPECT_TRUE(gives({a, b}, kXor, {0, 1, 1}));
  EXPECT_TRUE(gives({a}, kNot, {0, 1, 0}));
  EXPECT_TRUE(Computes(Vector(kInt32, {1, 0, 1}), [&](Tensor* out) { Cast(a, kInt32, out); }));
}

TEST_F(Maps, FloatCorners) {
  for (ScalarOp fn : {kMax, kMin}) {
    EXPECT_TRUE(std::isnan(Apply(fn, kFloat32, {NAN, 1}).ToDouble()));
    EXPECT_TRUE(std::isnan(Apply(fn, kFloat32, {1, NAN}).ToDouble()));
  }
  EXPECT_EQ(Apply(kRound, kFloat32, {2.5}), 2.0);
  EXPECT_EQ(Apply(kFloorDiv, kFloat32, {1, 0.1}), 9.0);
  EXPECT_EQ(Apply(kFloorDiv, kFloat32, {-1, INFINITY}), -1.0);
  EXPECT_EQ(Apply(kFloorDiv, kFloat32, {5, 0}), INFINITY);
  EXPECT_EQ(Apply(kRem, kFloat32, {-7.5, 2}), 0.5);
  EXPECT_EQ(Apply(kAdd, kFloat16, {2048, 3}), 2052.0);
  EXPECT_EQ(Apply(kAbs, kComplex64, {Scalar::Complex{3, 4}}), 5.0);
  EXPECT_EQ(Apply(kPow, kComplex64, {0, 0}), Scalar(Scalar::Complex{1, 0}));
  EXPECT_EQ(Apply(kComplex, kFloat64, {1, 2}), Scalar(Scalar::Complex{1, 2}));
}

TEST_F(Maps, SpecialFunctions) {
  const auto f = [](ScalarOp fn, double x) { return Apply(fn, kFloat64, {x}).ToDouble(); };
  for (double y : {1e-300, 1e-9, 1e-3, 0.1, -0.5, 1.5})
    EXPECT_NEAR(f(kErfinv, std::erf(y)) / y, 1, 1e-14);
  EXPECT_NEAR(std::erfc(f(kErfinv, 1 - 0x1p-50)) * 0x1p50, 1, 1e-13);
  EXPECT_EQ(f(kErfinv, -1), -INFINITY);
  EXPECT_NEAR(f(kDigamma, 1), -std::numbers::egamma, 1e-14);
  EXPECT_NEAR(f(kDigamma, -0.5), 2 - std::numbers::egamma - std::log(4), 1e-14);
  EXPECT_EQ(f(kDigamma, 0), -INFINITY);
  EXPECT_TRUE(std::isnan(f(kDigamma, -1)));
}

TEST_F(Maps, CastIotaAndDimsMakeEveryType) {
  for (DataType to : kAllTypes) {
    const Tensor expected = Vector(to, {0, 1});
    EXPECT_TRUE(Computes(expected, [&](Tensor* out) { Iota(2, to, out); }));
    EXPECT_TRUE(Computes(expected, [&](Tensor* out) { Dims({0, 1}, {2}, to, out); }));
    for (DataType from : kAllTypes) {
      EXPECT_TRUE(Computes(expected, [&](Tensor* out) { Cast(Vector(from, {0, 1}), to, out); }));
    }
  }
}

}  // namespace
}  // namespace pir::cpu
