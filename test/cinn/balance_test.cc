// How well 16 threads share typical stacks of layers, by the planner's own estimates.
#include "test/cinn/layers.h"

namespace pir {
namespace {

constexpr int kThreads = 16;

class BalanceTest : public CompilerTest {
 protected:
  Value Relu(Value x) { return Op("relu", {layers.Bias(x)}); }

  Value Separable(Value x, int64_t outputs, int64_t taps, const Ints& strides = {1, 1}) {
    const int64_t channels = Layers::Channels(x);
    x = layers.Conv(x, channels, {taps, taps}, channels,
                    {{"strides", strides}, {"paddings", Ints{taps / 2, taps / 2}}});
    return Relu(layers.Conv(Relu(x), outputs, {1, 1}));
  }

  Value Stem() {
    return Relu(layers.Conv(Input("x", kFloat32, declared), 16, {3, 3}, 1,
                            {{"strides", Ints{2, 2}}, {"paddings", Ints{1, 1}}}));
  }

  // One thread's work over that of the slowest threads, chain by chain. Rows that are computed
  // twice count against it; barriers and memory do not.
  double Speedup(const Program& plan, const Ints& shape) {
    StageProgram stages = StagesOf(JitKernels(plan).at(0));
    stages.caches = {32 << 10, 1 << 20, 32 << 20};
    const SizedProgram sized(stages, SymbolValues(declared, shape));
    const TilePlan tiles(sized, kThreads);
    const auto cycles = [&](const Task& task) {
      double sum = 0;
      for (const pir::Call& call : task) {
        for (int i = tiles.runs[call.run].first_stage; i < tiles.runs[call.run].end_stage; ++i) {
          const SizedStage& stage = sized.stages[i];
          const int64_t panels = std::min(call.panels.end, stage.panels) - call.panels.begin;
          sum += stage.cycles_per_point * call.points.size() * panels / stage.panels;
        }
      }
      return sum;
    };
    double alone = 0, together = 0;
    for (const SizedStage& stage : sized.stages) alone += stage.cycles_per_point * stage.points();
    for (const Chain& chain : tiles.chains) {
      double slowest = 0, all = 0;
      for (const Task& task : chain.tasks) {
        slowest = std::max(slowest, cycles(task));
        all += cycles(task);
      }
      together += std::max(slowest, all / kThreads);
    }
    RecordProperty(StrCat("shape_", StrJoin(shape, "x")), StrCat(alone / together));
    return alone / together;
  }

  const Ints declared = {-1, 3, -1, -1};
  std::mt19937 random;
  Layers layers{*this, random};
};

TEST_F(BalanceTest, ADetectorOnOnePage) {
  Value x = Separable(Stem(), 32, 3);
  for (const int channels : {48, 96, 192}) {
    x = Separable(Separable(x, channels, 3, {2, 2}), channels, 5);
  }
  Output(Relu(layers.Conv(layers.Upsample(layers.SqueezeExcite(x), 2, 2), 24, {3, 3})));
  const std::shared_ptr<Program> plan = Optimised();
  EXPECT_GT(Speedup(*plan, {1, 3, 736, 1280}), 12);
  EXPECT_GT(Speedup(*plan, {1, 3, 320, 320}), 10);
}

TEST_F(BalanceTest, ARecogniserOnLinesOfText) {
  Value x = Separable(Stem(), 64, 3);
  for (const int channels : {128, 240, 480}) {
    x = Separable(Separable(x, channels, 3, {2, channels == 240 ? 2 : 1}), channels, 5);
  }
  Output(x);
  const std::shared_ptr<Program> plan = Optimised();
  EXPECT_GT(Speedup(*plan, {6, 3, 48, 320}), 12);
  EXPECT_GT(Speedup(*plan, {1, 3, 48, 320}), 10);
}

TEST_F(BalanceTest, ResidualBlocksOnSmallMaps) {
  Value x = Relu(layers.Conv(Stem(), 256, {1, 1}));
  for (int block = 0; block < 2; ++block) {
    const Value narrow = Relu(layers.Conv(Relu(layers.Conv(x, 128, {1, 1})), 128, {3, 3}));
    x = Relu(Add(x, layers.Conv(narrow, 256, {1, 1})));
  }
  Output(x);
  const std::shared_ptr<Program> plan = Optimised();
  EXPECT_GT(Speedup(*plan, {8, 3, 56, 56}), 12);
  EXPECT_GT(Speedup(*plan, {1, 3, 28, 28}), 10);
}

}  // namespace
}  // namespace pir
