// Each scalar function that has an emitter, against its plain kernel and against the true value.
#include "paddle/cinn/codegen/scalar_math.h"

#include <bit>
#include <cfloat>

#include "paddle/cinn/support.h"
#include "test/cinn/compiler_test.h"

namespace pir {
namespace {

using enum ScalarOp;

constexpr DataType kEmitted[] = {kBool, kUInt8, kInt8, kInt16, kInt32, kInt64, kFloat32, kFloat64};

// Each is converted to the dtype under test, as a cast would.
Scalars EdgeValues(DataType dtype) {
  if (!IsFloat(dtype)) {
    return {0,
            1,
            -1,
            2,
            -2,
            3,
            7,
            -7,
            127,
            -128,
            255,
            32767,
            -32768,
            INT32_MAX,
            INT32_MIN,
            (1 << 24) + 1,
            INT64_MAX,
            INT64_MIN,
            (int64_t{1} << 53) + 1};
  }
  Scalars values = {NAN};
  for (const double x : {0.0,
                         0.49999997,
                         0.5,
                         1.0,
                         1.5,
                         2.5,
                         80.0,
                         127.5,
                         128.0,
                         255.9,
                         256.0,
                         32768.0,
                         0x1p23 - 0.5,
                         0x1p23 + 1,
                         0x1p31 - 128,
                         0x1p31,
                         0x1p52 - 0.5,
                         0x1p52 + 1,
                         0x1p63,
                         double{FLT_MIN},
                         double{FLT_MAX},
                         1e300,
                         HUGE_VAL}) {
    values.insert(values.end(), {x, -x});
  }
  return values;
}

bool IsApproximated(ScalarOp fn) { return fn == kExp || fn == kLog || fn == kTanh || fn == kErf; }

class EmitterTest : public CompilerTest, public testing::WithParamInterface<DataType> {
 protected:
  Value Map(ScalarOp fn, const Values& xs) { return Op("prim.map", xs, {{"fn", fn}}); }

  void Check(Value y, std::string name, double tolerance = 0) {
    Output(y, name);
    checks_.emplace_back(std::move(name), tolerance);
  }

  void Compare(const Tensors& inputs) {
    const DenormalScope flush(true);  // As a predictor does.
    const Tensors expected = PirInterpreter(Reference()).Run(inputs);
    for (const std::string& isa : HostIsas()) {
      const std::shared_ptr<Program> plan = Optimised(isa);
      EXPECT_THAT(OpsNamed(*plan, "prim.map"), testing::IsEmpty());
      EXPECT_THAT(OpsNamed(*plan, "prim.cast"), testing::IsEmpty());
      const Tensors actual = PirInterpreter(plan).Run(inputs);
      for (size_t k = 0; k < checks_.size(); ++k) {
        for (int64_t i = 0; i < expected[k].numel(); ++i) {
          const double a = actual[k].At(i).ToDouble();
          const double e = expected[k].At(i).ToDouble();
          if (actual[k].At(i) == expected[k].At(i) || (a != a && e != e) ||
              std::fabs(a - e) < checks_[k].second * std::fabs(e)) {
            continue;
          }
          ADD_FAILURE() << checks_[k].first << " of " << inputs[0].At(i).ToDouble() << " and "
                        << inputs.back().At(i).ToDouble() << " on " << isa << " is " << a
                        << " and should be " << e;
          break;
        }
      }
    }
    CompileForNeon(*Grouped());
  }

  const DataType dtype = GetParam();

 private:
  std::vector<std::pair<std::string, double>> checks_;
};

TEST_P(EmitterTest, FunctionsMatchThePlainKernels) {
  const Value x = Input("x", dtype), divisor = Input("divisor", dtype), y = Input("y", dtype);
  for (const ScalarOpInfo& info : kScalarOps) {
    const ScalarOp fn = ParseScalarOp(info.name).value();
    if (!Contains(info.dtypes, dtype) || !cinn::CanEmit(fn, dtype)) continue;
    const bool divides = !IsFloat(dtype) && (fn == kDiv || fn == kFloorDiv || fn == kRem);
    Values operands = {x};
    if (info.operands > 1) operands.push_back(divides ? divisor : y);
    if (info.operands > 2) operands.insert(operands.begin(), Map(kLess, {y, x}));
    Check(Map(fn, operands), std::string(info.name), IsApproximated(fn) ? 6e-7 : 0);
  }
  const Tensor edges = Vec(EdgeValues(dtype), dtype);
  Scalars xs, ys, divisors;
  for (int64_t i = 0; i < edges.numel() * edges.numel(); ++i) {
    xs.push_back(edges.At(i / edges.numel()));
    ys.push_back(edges.At(i % edges.numel()));
    divisors.push_back(ys.back().ToDouble() == 0 ? 1 : ys.back());
  }
  Compare({Vec(xs, dtype), Vec(divisors, dtype), Vec(ys, dtype)});
}

TEST_P(EmitterTest, CastsMatchThePlainKernels) {
  const Value x = Input("x", dtype);
  for (const DataType to : kEmitted)
    Check(Op("cast", {x}, {{"dtype", to}}), StrCat("cast to ", to));
  Compare({Vec(EdgeValues(dtype), dtype)});
}

TEST_P(EmitterTest, ReductionsAndIndexMapsMatchThePlainKernels) {
  const Value x = Input("x", dtype, {-1, -1});
  for (const ScalarOp fn : {kAdd, kMul, kMax, kMin}) {
    for (const int axis : {0, 1}) {
      Check(Op("prim.reduce", {x}, {{"fn", fn}, {"axes", Ints{axis}}}),
            StrCat(InfoOf(fn).name, " along ", axis), fn == kMul && IsFloat(dtype) ? 1e-5 : 0);
    }
  }
  Check(Op("transpose", {x}, {{"perm", Ints{1, 0}}}), "transpose");
  Check(Op("flip", {x}, {{"axis", Ints{1}}}), "flip");
  Check(Call("gather", {x, Constant(Vec({4, 0, 1, 1, 9}, kInt32))}, {{"axis", 1}}), "gather");
  std::mt19937 random;
  Compare({RandomQuarters(random, dtype, {19, 37})});
}

INSTANTIATE_TEST_SUITE_P(DataTypes, EmitterTest, testing::ValuesIn(kEmitted),
                         [](const auto& test) { return std::string(Name(test.param)); });

using CheckedOpsTest = CompilerTest;

TEST_F(CheckedOpsTest, AZeroDivisorOrABadIndexIsAnErrorButUnusedLanesAreNot) {
  const Value x = Input("x", kInt32), y = Input("y", kInt32), index = Input("index", kInt64);
  Outputs({Op("floor_divide", {x, y}), Call("gather", {x, index})});
  const Tensor three = Vec({4, 5, 6}, kInt32);
  for (const std::string& isa : HostIsas()) {
    PirInterpreter plan(Optimised(isa));
    EXPECT_THROW(plan.Run(Tensors{three, Vec({1, 1, 0}, kInt32), Int(0)}), InvalidArgument);
    for (const int64_t bad : {int64_t{3}, int64_t{-4}, int64_t{1} << 32, INT64_MIN}) {
      EXPECT_THROW(plan.Run(Tensors{three, three, Int(bad)}), InvalidArgument) << bad;
    }
    EXPECT_THAT(Numbers(plan.Run(Tensors{three, three, Int(2)})[1]), ElementsAre(6));
  }
}

struct Approximation {
  ScalarOp fn;
  double (*truth)(double);
  double bound;   // On the relative error.
  Floats limits;  // At minus and plus infinity.
};

class AccuracyTest : public CompilerTest, public testing::WithParamInterface<Approximation> {};

TEST_P(AccuracyTest, IsWithinItsBoundAndExactAtInfinity) {
  const auto& [fn, truth, bound, limits] = GetParam();
  Output(Op("prim.map", {Input("x")}, {{"fn", fn}}));
  // Evenly spread over the bit patterns, and so over every binade.
  constexpr int64_t kSamples = 1 << 20;
  const Tensor x = Tensor::Empty(kFloat32, {kSamples});
  for (uint32_t i = 0; float& sample : x.span<float>()) sample = std::bit_cast<float>(i++ * 4093);
  for (const std::string& isa : HostIsas()) {
    PirInterpreter plan(Optimised(isa));
    const Tensor y = plan.Run({&x, 1})[0];
    const float *in = x.data<float>(), *out = y.data<float>();
    double worst = 0;
    for (int64_t i = 0; i < kSamples; ++i) {
      const double exact = truth(in[i]);
      // Results in the lowest binade may be flushed along with the denormals.
      if (!std::isnormal(in[i]) || !(fabs(exact) >= 2 * FLT_MIN && fabs(exact) <= FLT_MAX))
        continue;
      const double error = fabs(out[i] / exact - 1);
      if (!(error <= worst)) worst = error == error ? error : HUGE_VAL;
    }
    RecordProperty(isa, StrCat(worst));
    EXPECT_LE(worst, bound) << isa;
    const Tensor ends = plan.Run(Tensors{Vec({-HUGE_VAL, HUGE_VAL, NAN})})[0];
    EXPECT_TRUE(IsClose(ends, Vec({limits[0], limits[1], NAN}), 0)) << isa;
  }
}

INSTANTIATE_TEST_SUITE_P(Functions, AccuracyTest,
                         testing::Values(Approximation{kExp, exp, 1.5e-7, {0, HUGE_VAL}},
                                         Approximation{kLog, log, 2e-7, {NAN, HUGE_VAL}},
                                         Approximation{kTanh, tanh, 4e-7, {-1, 1}},
                                         Approximation{kErf, erf, 4e-7, {-1, 1}}),
                         [](const auto& test) { return std::string(InfoOf(test.param.fn).name); });

}  // namespace
}  // namespace pir
