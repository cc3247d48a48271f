// Products in scaled int16, and quantised layers on integers.
#include <cfloat>

#include "test/cinn/layers.h"

namespace pir {
namespace {

int CountStages(const Program& plan, std::string_view part) {
  int count = 0;
  for (const cinn::JitKernelOp op : JitKernels(plan)) {
    for (const CompiledStage& stage : StagesOf(op).stages)
      count += stage.name.find(part) != std::string::npos;
  }
  return count;
}

Strings IsasWithDots() {
  Strings isas = HostIsas(true);
  std::erase(isas, "neon");
  return isas;
}

class Int16Test : public SeededTest {
 protected:
  // Each row of x times w, to within a share of norm(row) * norm(filter).
  static void ExpectProducts(const Tensor& x, const Tensor& w, const Tensor& y) {
    const int64_t depth = w.dim(0), columns = w.dim(1);
    for (int64_t i = 0; i < x.dim(0); ++i) {
      for (int64_t n = 0; n < columns; ++n) {
        double sum = 0, row = 0, filter = 0;
        for (int64_t k = 0; k < depth; ++k) {
          const double a = x.data<float>()[i * depth + k], b = w.data<float>()[k * columns + n];
          sum += a * b;
          row += a * a;
          filter += b * b;
        }
        const double actual = y.data<float>()[i * columns + n];
        if (std::isfinite(sum)) {
          ASSERT_NEAR(actual, sum, 4e-4 * std::sqrt(row * filter) + (row > 0 ? 1e-33 : 0))
              << "row " << i << ", filter " << n;
        } else {
          ASSERT_TRUE(std::isnan(actual)) << "row " << i;
        }
      }
    }
  }

  const ScopedVariable precision{"FLAGS_cpu_precision", "int16"};
};

TEST_P(Int16Test, NoInputOverflows) {
  const int64_t depth = Any({64, 96, 130, 480, 1500}), columns = Any({48, 70, 128});
  const Tensor w = RandomFloats(random, {depth, columns}, -0.1F, 0.1F);
  for (int64_t k = 0; k < depth; ++k) w.data<float>()[k * columns] = k % 2 == 0 ? 0.1F : -0.1F;
  w.data<float>()[1] = 30;  // One weight is nearly the whole filter.
  Output(Op("matmul", {Input("x", kFloat32, {-1, depth}), Constant(w)}));

  // A row that points along a filter gives the largest sum that its length allows.
  const std::vector<float> sizes = {1, -1, 0, 1e-20F, 1e-30F, 1e-42F, 1e15F, 1e25F, -1e35F};
  const Tensor x = RandomFloats(random, {std::ssize(sizes) * 4 + 3, depth}, -1, 1);
  float* row = x.data<float>();
  for (const float size : sizes) {
    for (int kind = 0; kind < 4; ++kind, row += depth) {
      for (int64_t k = 0; k < depth; ++k)
        row[k] = size * (kind < 3 ? w.data<float>()[k * columns + kind] : k == 5 ? 1.0F : 0.0F);
    }
  }
  row[Below(depth)] = NAN;
  row[depth + Below(depth)] = -INFINITY;
  for (const std::string& isa : IsasWithDots()) {
    SCOPED_TRACE(isa);
    const std::shared_ptr<Program> plan = Optimised(isa);
    ASSERT_EQ(CountStages(*plan, "int16"), 1);
    ExpectProducts(x, w, PirInterpreter(plan).Run(Fenced({x}, OneIn(2)))[0]);
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, Int16Test, Seeds(6));

TEST_F(CompilerTest, SixteenBitsAreUsedOnlyOnRequest) {
  std::mt19937 random;
  Output(Op("matmul",
            {Input("x", kFloat32, {200, 256}), Constant(RandomFloats(random, {256, 256}, -1, 1))}));
  const auto narrow_stages = [&](const char* flag, bool asked) {
    const ScopedVariable precision("FLAGS_cpu_precision", flag);
    return CountStages(
        *LowerOptimised(program.Clone(), {.cache_dir = "/dev/null", .allow_16_bit = asked}),
        "int16");
  };
  if (IsasWithDots().empty()) GTEST_SKIP();
  EXPECT_EQ(narrow_stages("", false), 0);
  EXPECT_EQ(narrow_stages("", true), 1);
  EXPECT_EQ(narrow_stages("int16", false), 1);
  EXPECT_EQ(narrow_stages("fp32", true), 0);
  EXPECT_THAT([&] { narrow_stages("bf16", false); },
              testing::ThrowsMessage<Error>(HasSubstr("int16 or fp32, not 'bf16'")));
}

// Steps are powers of two and biases are off the grid, so no value is near a tie, and both plans
// must find the very same levels.
class QuantisedTest : public SeededTest {
 protected:
  static constexpr float kStep = 1.0F / 32;

  Value Quantised(Value x) {
    const Value scale = Constant(Tensor::Of(kFloat32, {1}, {{127 * kStep}}));
    if (OneIn(2)) {
      return Call("fake_quantize_dequantize_moving_average_abs_max", {x, scale},
                  {{"is_test", true}});
    }
    const Attributes per_tensor = {{"quant_axis", -1}};
    return Call("dequantize_linear", {Call("quantize_linear", {x, scale}, per_tensor), scale},
                per_tensor);
  }

  Value Conv(Value x, int64_t outputs, int64_t groups) {
    const int64_t taps = groups > 1 ? Any({3, 5}) : Any({1, 1, 2, 3});
    const Tensor w =
        RandomFloats(random, {outputs, Layers::Channels(x) / groups, taps, taps}, -20, 20);
    const Tensor bias = RandomFloats(random, {1, outputs, 1, 1}, -30, 30);
    const int64_t size = w.numel() / outputs;
    for (int64_t n = 0; n < outputs; ++n) {
      float* filter = w.data<float>() + n * size;
      filter[Below(size)] = Any({127.0F, 127.0F, -128.0F, 91.0F});
      const float step = Any({0x1p-8F, 0x1p-9F});
      for (int64_t k = 0; k < size; ++k) filter[k] = std::round(filter[k]) * step;
      bias.data<float>()[n] = (std::round(bias.data<float>()[n]) + 0x1p-10F) * kStep;
    }
    ++layers;
    const Value y = Add(Op("conv2d", {x, Constant(w)},
                           {{"groups", groups},
                            {"strides", Ints{Between(1, 2), Between(1, 2)}},
                            {"padding_algorithm", "SAME"}}),
                        Constant(bias));
    return OneIn(2) ? Op("relu", {y}) : y;
  }

  int layers = 0;
};

TEST_P(QuantisedTest, EveryLayerReadsIntegersAndGivesTheSameLevels) {
  const int64_t channels = Any({8, 18, 24});
  Value x = Input("x", kFloat32, {-1, channels, -1, -1});
  Values outputs;
  for (int i = 0; i < 4; ++i) {
    const Value levels = Quantised(x);
    const int64_t inputs = Layers::Channels(x);
    const int64_t groups = OneIn(3) ? inputs : inputs % 8 == 0 && OneIn(4) ? 2 : 1;
    x = Conv(levels, groups == inputs ? inputs : Any({6, 8, 24, 42, 80}), groups);
    if (OneIn(4)) outputs.push_back(Conv(levels, 16, 1));
    if (OneIn(4)) x = Layers(*this, random).Upsample(Concat({x, Op("relu", {x})}, 1), 2, 2);
  }
  outputs.push_back(x);
  Outputs(outputs);

  const Tensors inputs = {
      RandomFloats(random, {Between(1, 3), channels, Between(1, 30), Between(1, 40)}, -5, 5)};
  const Tensors expected = PirInterpreter(Reference()).Run(inputs);
  for (const std::string& isa : IsasWithDots()) {
    const std::shared_ptr<Program> plan = Optimised(isa);
    // Without VNNI, Winograd's algorithm on floats may be faster.
    EXPECT_EQ(CountStages(*plan, "int8") + CountStages(*plan, "winograd product"), layers) << isa;
    const ThreadScope threads(Between(1, 4));
    const Tensors actual = PirInterpreter(plan).Run(Fenced(inputs, OneIn(2)));
    const bool exact = CountStages(*plan, "winograd") == 0;
    for (size_t i = 0; i < actual.size(); ++i)
      EXPECT_TRUE(IsClose(actual[i], expected[i], exact ? 1e-5 : 1e-2)) << isa;
  }
  const ScopedVariable precision("FLAGS_cpu_precision", "fp32");
  EXPECT_EQ(CountStages(*Optimised(), "int8"), 0);
}

INSTANTIATE_TEST_SUITE_P(Seeds, QuantisedTest, Seeds(12));

TEST_F(CompilerTest, TheLargestLevelsDoNotSaturate) {
  constexpr int64_t kDepth = 256;
  const Value scale = Constant(Tensor::Of(kFloat32, {1}, {{127}}));
  const Value levels =
      Call("quantize_linear", {Input("x", kFloat32, {2, kDepth}), scale}, {{"quant_axis", -1}});
  const Tensor w = Tensor::Empty(kFloat32, {kDepth, 2});
  for (int64_t i = 0; i < w.numel(); ++i) w.data<float>()[i] = i % 2 == 0 ? 127 : -128;
  for (const int i : {0, 1}) w.data<float>()[i] = 1;
  Output(Op("matmul", {levels, Constant(w)}));
  const Tensor x = Tensor::Empty(kFloat32, {2, kDepth});
  std::fill_n(std::fill_n(x.data<float>(), kDepth, 1e9F), kDepth, -1e9F);
  const Tensor expected = Tensor::Of(kFloat32, {2, 2},
                                     {{127 * (255 * 127 + 1), 127 * (255 * -128 + 1),
                                       -128 * (255 * 127 + 1), -128 * (255 * -128 + 1)}});
  for (const std::string& isa : IsasWithDots()) {
    const std::shared_ptr<Program> plan = Optimised(isa);
    EXPECT_EQ(CountStages(*plan, "int8"), 1) << isa;
    EXPECT_TRUE(IsClose(PirInterpreter(plan).Run(Tensors{x})[0], expected, 1e-7)) << isa;
  }
}

}  // namespace
}  // namespace pir
