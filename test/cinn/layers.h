// NCHW layers with random weights, scaled so that activations stay near 1.
#pragma once

#include "paddle/runtime/tiles/tile_plan.h"
#include "test/cinn/compiler_test.h"

namespace pir {

class Layers {
 public:
  Layers(CompilerTest& test, std::mt19937& random) : test_(test), random_(random) {}

  static int64_t Channels(Value x) { return CompilerTest::DimsOf(x)[1]; }

  Value Uniform(const Ints& shape, float low, float high) {
    return test_.Constant(RandomFloats(random_, shape, low, high));
  }

  Value Filter(const Ints& shape, int64_t terms) {
    const float limit = std::sqrt(3.0F / static_cast<float>(terms));
    return Uniform(shape, -limit, limit);
  }

  Value Conv(Value x, int64_t outputs, const Ints& taps, int64_t groups = 1,
             CompilerTest::Attributes attributes = {{"padding_algorithm", "SAME"}}) {
    const int64_t depth = Channels(x) / groups;
    attributes.emplace_back("groups", groups);
    const Value filter = Filter({outputs, depth, taps[0], taps[1]}, depth * taps[0] * taps[1]);
    return test_.Op("conv2d", {x, filter}, attributes);
  }

  Value Bias(Value x) { return test_.Add(x, Uniform({1, Channels(x), 1, 1}, -0.5, 0.5)); }

  Value BatchNorm(Value x) {
    const Ints shape = {Channels(x)};
    return test_.Op("batch_norm",
                    {x, Uniform(shape, -0.5, 0.5), Uniform(shape, 0.5, 2), Uniform(shape, 0.5, 1.5),
                     Uniform(shape, -0.5, 0.5)},
                    {{"is_test", true}});
  }

  Value GlobalPool(Value x) {
    return test_.Call("pool2d", {x},
                      {{"kernel_size", Ints{1, 1}}, {"pooling_type", "avg"}, {"adaptive", true}});
  }

  Value SqueezeExcite(Value x) {
    const Value narrow = test_.Op("relu", {Bias(Conv(GlobalPool(x), Channels(x) / 4 + 1, {1, 1}))});
    const Value gate = test_.Op("hardsigmoid", {Bias(Conv(narrow, Channels(x), {1, 1}))});
    return test_.Op("multiply", {x, gate});
  }

  Value Upsample(Value x, double down, double across, const std::string& method = "nearest") {
    return test_.Call(
        "nearest_interp", {x},
        {{"scale", Floats{down, across}}, {"interp_method", method}, {"align_corners", false}});
  }

 private:
  CompilerTest& test_;
  std::mt19937& random_;
};

// The values of the symbols that stand for the dynamic extents of a program's first input.
inline Ints SymbolValues(const Ints& declared, const Ints& shape) {
  Ints values;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (declared[axis] < 0) values.push_back(shape[axis]);
  }
  return values;
}

}  // namespace pir
