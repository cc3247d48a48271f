// Random image networks give the answers of the reference plan, whatever the target, the caches and
// the number of threads.
#include <map>

#include "paddle/dialect/op/tracer.h"
#include "test/cinn/layers.h"
#include "test/gpu/gpu_plan.h"

namespace pir {
namespace {

// Winograd rounds more than a plain sum, and a network has up to a few dozen layers.
constexpr double kTolerance = 1e-4;
constexpr double kInt16Tolerance = 2e-3;
constexpr int kSeeds = 24;
// These keep the reference plan quick.
constexpr int64_t kMaxElements = 300'000;
constexpr int64_t kMaxMultiplies = 60'000'000;

class RandomNetworksTest : public SeededTest {
 protected:
  static void TearDownTestSuite() {
    if (runs < kSeeds) return;  // Only some of the seeds were asked for.
    for (const char* feature : {"ring", "block", "chain", "panels", "guest", "winograd", "int16"}) {
      EXPECT_GT(seen[feature], 0) << "no plan had a " << feature;
    }
  }

  void Build() {
    const int64_t channels = Any({1, 3, 3, 12, 24, 40});
    const int large = channels > 3 ? 48 : 100;
    declared = {OneIn(4) ? Between(1, 3) : -1, channels, OneIn(3) ? Between(1, 40) : -1,
                OneIn(4) ? Between(1, 40) : -1};
    shapes = {{Between(2, 5), channels, Between(5, 24), Between(5, 24)},
              {1, channels, Between(large / 2, large), Between(20, large)},
              {Between(1, 5), channels, Between(1, 6), Between(1, 9)}};
    for (Ints& shape : shapes) {
      for (const int axis : {0, 2, 3})
        shape[axis] = declared[axis] < 0 ? shape[axis] : declared[axis];
    }
    Values maps = {Input("x", kFloat32, declared)};
    for (int steps = Between(2, 12), tries = 40; steps > 0 && tries > 0; --tries) {
      const Operation* last = &program.block()->back();
      try {
        const Value y = Step(maps, OneIn(6) ? Any(maps) : maps.back());
        CheckSizes();
        maps.push_back(y);
        --steps;
      } catch (const InvalidArgument&) {
        while (&program.block()->back() != last) program.block()->pop_back();
      }
    }
    Output(maps.back());
    for (size_t i = 1; i + 1 < maps.size(); ++i) {
      if (maps[i].use_empty() || OneIn(12)) Output(maps[i], StrCat("out", i));
    }
  }

  // Small caches give small images the schedules of large ones.
  void Shrink(const Program& plan, const CacheSizes& caches) {
    for (const cinn::JitKernelOp op : JitKernels(plan)) {
      StageProgram stages = StagesOf(op);
      stages.caches = caches;
      op->set_attribute("kernel", cinn::CompiledKernelAttribute::get(
                                      context.get(), std::make_shared<StageKernel>(stages)));
    }
  }

  void Survey(const Program& plan, const Ints& shape, int threads) {
    for (const cinn::JitKernelOp op : JitKernels(plan)) {
      const TilePlan tiles(SizedProgram(StagesOf(op), SymbolValues(declared, shape)), threads);
      for (const Placement& placement : tiles.placements) {
        seen["guest"] += placement.host >= 0;
        seen["ring"] += placement.kind == Placement::Kind::kRing;
        seen["block"] += placement.kind == Placement::Kind::kBlock;
      }
      for (const Chain& chain : tiles.chains) seen["chain"] += chain.end_run > chain.first_run + 1;
      for (const pir::Run& run : tiles.runs) seen["panels"] += run.panel_parts > 1;
      for (const CompiledStage& stage : StagesOf(op).stages) {
        for (const char* word : {"winograd", "int16"})
          seen[word] += stage.name.find(word) != std::string::npos;
      }
    }
  }

  static inline int runs = 0;
  static inline std::map<std::string, int> seen;
  Ints declared;
  std::vector<Ints> shapes;

 private:
  // The compiler assumes that dynamic extents are not broadcast, and that windows fit.
  static void CheckOrdinary(const Operation& op, const VarLists& operands, const Var& result) {
    for (const int axis : {2, 3}) {
      for (int i = 0; op.HasTrait<BinaryElementWiseTrait>() && i < 2; ++i) {
        PIR_REQUIRE(
            DimsOf(op.operand_source(i))[axis] == 1 || operands[i][0].dim(axis) == result.dim(axis),
            "it is broadcast");
      }
      if (op.name() != "pd_op.pool2d" || !op.attribute("paddings")) continue;
      const Ints pads = std::get<Ints>(FromAttribute(op.attribute("paddings"), ArgKind::kInts));
      const Dim padded = operands[0][0].dim(axis) + 2 * pads[axis - 2];
      PIR_REQUIRE(padded.value() >= Elements(operands[1][0])[axis - 2].value(), "it overhangs");
    }
  }

  // Throws unless every op is valid, ordinary and small for every shape.
  void CheckSizes() const {
    for (const Ints& shape : shapes) {
      std::unordered_map<Value, Vars> vars = {{Value(), {Var()}}};
      int64_t multiplies = 0;
      for (const Operation& op : *program.block()) {
        VarLists operands;
        for (const Value x : op.operands_source()) operands.push_back(vars.at(x));
        Vars& result = vars[op.result(0)];
        if (const OpRecord* record = RecordOf(&op)) {
          const Arguments attributes = ReadAttributes(*record, op.attributes());
          result = Tracer::Current().Apply(*record, BindOperands(*record, attributes, operands))[0];
          const int64_t size = result[0].numel().value();
          PIR_REQUIRE(size > 0 && size <= kMaxElements, "a bad size");
          if (op.name().find("conv2d") != std::string::npos) {
            multiplies += size * operands[1][0].numel().value() / operands[1][0].dim(0).value();
          }
          CheckOrdinary(op, operands, result[0]);
        } else if (op.isa<CombineOp>()) {
          for (const Vars& operand : operands) result.push_back(operand[0]);
        } else {
          result = {
              Var(Meta{kFloat32, ToShape(op.isa<pd::DataOp>() ? shape : DimsOf(op.result(0)))})};
        }
      }
      PIR_REQUIRE(multiplies <= kMaxMultiplies, "too much work");
    }
  }

  int64_t AnyChannels() { return Any({1, 3, 8, 12, 16, 17, 24, 32, 40, 96}); }

  Ints AnyTaps() {
    const int64_t taps = Any({1, 2, 3, 3, 3, 3, 4, 5, 5, 7, 9});
    return {taps, OneIn(4) ? Between(1, 9) : taps};
  }

  Attributes AnyWindow(const Ints& taps) {
    Attributes window;
    if (OneIn(3))
      window.emplace_back("strides", OneIn(2) ? Ints{2, 2} : Ints{Between(1, 3), Between(1, 3)});
    if (OneIn(6)) window.emplace_back("dilations", Ints{Between(1, 3), Between(1, 3)});
    if (OneIn(4)) {
      window.emplace_back("padding_algorithm", Any({"SAME", "SAME", "VALID"}));
    } else if (OneIn(4)) {
      window.emplace_back("paddings", Ints{Below(5), Below(5), Below(5), Below(5)});
    } else {
      window.emplace_back("paddings", Ints{taps[0] / 2, taps[1] / 2});
    }
    return window;
  }

  Value Finish(Value x) {
    if (!OneIn(3)) x = OneIn(2) ? layers.Bias(x) : layers.BatchNorm(x);
    if (!OneIn(3)) x = Op(Any({"relu", "relu", "hardswish", "swish", "gelu", "relu6"}), {x});
    return OneIn(5) ? Call("scale", {x}, {{"scale", 1.25}, {"bias", -0.25}}) : x;
  }

  Value Transposed(Value x) {
    const Ints taps = {Between(1, 4), Between(1, 4)};
    const int64_t channels = Layers::Channels(x);
    const int64_t groups = OneIn(4) ? channels : 1;
    const bool tiles = OneIn(2);
    const Ints shape = {channels, groups > 1 ? 1 : AnyChannels(), taps[0], taps[1]};
    return Call("conv2d_transpose", {x, layers.Filter(shape, 2 * channels / groups)},
                {{"strides", tiles ? taps : Ints{Between(1, 3), Between(1, 2)}},
                 {"paddings", tiles ? Ints{0, 0} : Ints{Below(2), Below(2)}},
                 {"groups", groups}});
  }

  Value Pool(Value x) {
    const Ints taps = {Between(1, 5), Between(1, 5)};
    // Rounding up must not add a window that misses the image, whose mean is NaN.
    const bool ceil_mode = OneIn(3) && std::ranges::min(taps) >= 3;
    const Ints pads = {Below(taps[0] / 2 + 1), Below(taps[1] / 2 + 1)};
    return Call("pool2d", {x},
                {{"kernel_size", taps},
                 {"strides", Ints{Between(1, 2), Between(1, ceil_mode ? 2 : 3)}},
                 {"paddings", pads},
                 {"pooling_type", Any({"max", "avg"})},
                 {"exclusive", OneIn(2)},
                 {"ceil_mode", ceil_mode}});
  }

  // Channels of `x`, moved about.
  Value Shuffle(Value x) {
    const int64_t channels = Layers::Channels(x);
    if (OneIn(3)) return Op("channel_shuffle", {x}, {{"groups", 2}});
    if (OneIn(3)) return Op("pixel_shuffle", {x}, {{"upscale_factor", 2}});
    return Call("slice", {x},
                {{"axes", Ints{1}}, {"starts", Ints{Below(channels)}}, {"ends", Ints{channels}}});
  }

  Value Step(const Values& maps, Value x) {
    const int64_t channels = Layers::Channels(x);
    const Ints taps = AnyTaps();
    switch (Below(19)) {
      case 0:
      case 1:
      case 2:
        return Finish(layers.Conv(x, AnyChannels(), taps, 1, AnyWindow(taps)));
      case 3:
      case 4:
        return Finish(layers.Conv(x, AnyChannels(), {1, 1}));
      case 5:
      case 6:
        return Finish(
            layers.Conv(x, channels * Any({1, 1, 1, 2, 3}), taps, channels, AnyWindow(taps)));
      case 7: {
        const int64_t groups = Any({2, 3, 4});
        PIR_REQUIRE(channels % groups == 0, "the groups are uneven");
        return Finish(layers.Conv(x, groups * Any({1, 3, 8, 17}), taps, groups, AnyWindow(taps)));
      }
      case 8:
        return Finish(Transposed(x));
      case 9:
        return Pool(x);
      case 10:
        return layers.SqueezeExcite(x);
      case 11:
        return Finish(Add(Any(maps), layers.Conv(x, channels, taps)));
      case 12:
        return Add(Finish(layers.Conv(x, channels, taps)),
                   Finish(layers.Conv(x, channels, {1, 1})));
      case 13:
        return Concat({Any(maps), Finish(layers.Conv(x, AnyChannels(), taps)), x}, 1);
      case 14:
        return layers.Upsample(x, Any({2, 2, 1, 3}), Any({2, 2, 4}),
                               OneIn(4) ? "bilinear" : "nearest");
      case 15:
        return Shuffle(x);
      case 16:
      case 17: {
        const auto doubled = [&](Value map) {
          return layers.Upsample(map, 2, 2, OneIn(3) ? "bilinear" : "nearest");
        };
        const Value wide = doubled(layers.Conv(x, Any({16, 24, 40}), {1, 1}));
        const Value both = OneIn(4) ? wide : Concat({Finish(Op("tanh", {doubled(x)})), wide}, 1);
        const int64_t size = Any({1, 3, 3, 5});
        return Finish(layers.Conv(both, AnyChannels(), {size, size}));
      }
      default:
        return Finish(
            layers.Conv(Finish(layers.Conv(x, Any({40, 96}), {1, 1})), Any({24, 96}), {3, 3}));
    }
  }

  Layers layers{*this, random};
};

// Whether all but the last image of the two batches are the same.
bool SameButForTheLast(const Tensor& a, const Tensor& b) {
  return std::memcmp(a.data(), b.data(), a.bytes() / a.dim(0) * (a.dim(0) - 1)) == 0;
}
bool SameButForTheFirst(const Tensor& a, const Tensor& b) {
  const size_t image = a.bytes() / a.dim(0);
  return std::memcmp(a.data() + image, b.data() + image, a.bytes() - image) == 0;
}

TEST_P(RandomNetworksTest, BothPlansAgreeOnAnyNumberOfThreads) {
  ++runs;
  Build();
  PirInterpreter reference(Reference());
  std::vector<Tensors> images, expected;
  for (const Ints& shape : shapes) {
    images.push_back({RandomFloats(random, shape, -1.5, 1.5)});
    expected.push_back(reference.Run(images.back()));
  }
  for (const std::string& isa : HostIsas(true)) {
    const bool narrow = isa.ends_with("vnni") || OneIn(4);
    const ScopedVariable precision("FLAGS_cpu_precision", narrow ? "int16" : "");
    const std::shared_ptr<Program> plan = Optimised(isa);
    if (const int64_t l2 = Any({0, 16 << 10, 64 << 10, 256 << 10}))
      Shrink(*plan, {l2 / 16, l2, l2 * Any({2, 16})});
    PirInterpreter optimised(plan);
    for (size_t set = 0; set < shapes.size(); ++set) {
      SCOPED_TRACE(StrCat(isa, " ", shapes[set]));
      const Tensors alone = optimised.Run(Fenced(images[set], OneIn(2)));
      for (size_t i = 0; i < alone.size(); ++i) {
        ASSERT_TRUE(IsClose(alone[i], expected[set][i], narrow ? kInt16Tolerance : kTolerance))
            << "output " << i;
      }
      for (const int threads : {2, 3, 7, 16}) {
        Survey(*plan, shapes[set], threads);
        const ThreadScope scope(threads);
        ASSERT_TRUE(std::ranges::equal(optimised.Run(images[set]), alone, SameBits))
            << threads << " threads";
      }
      if (shapes[set][0] == 1) continue;
      const ThreadScope scope(Any({1, 3}));
      for (const bool first : {true, false}) {
        const Tensor spoilt = images[set][0].Clone();
        const int64_t size = spoilt.numel() / spoilt.dim(0);
        std::fill_n(spoilt.data<float>() + (first ? 0 : spoilt.numel() - size), size, NAN);
        ASSERT_TRUE(std::ranges::equal(optimised.Run(Tensors{spoilt}), alone,
                                       first ? SameButForTheFirst : SameButForTheLast))
            << "a NaN reached another image";
      }
    }
  }
}

TEST_P(RandomNetworksTest, TheGpuAgrees) {
  if (gpu::DeviceCount() == 0) GTEST_SKIP() << "this build has no CUDA";
  Build();
  PirInterpreter reference(Reference());
  GpuPlan on_gpu(program, Any({Products::kBySize, Products::kInLibraries, Products::kGenerated}));
  for (const Ints& shape : shapes) {
    const Tensors images = {RandomFloats(random, shape, -1.5, 1.5)};
    const Tensors expected = reference.Run(images);
    const Tensors actual = on_gpu.Run(images);
    for (size_t i = 0; i < actual.size(); ++i)
      ASSERT_TRUE(IsClose(actual[i], expected[i], kTolerance))
          << "output " << i << " for " << StrCat(shape);
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomNetworksTest, Seeds(kSeeds));

}  // namespace
}  // namespace pir
