// The image ops on symbolic sizes: the primitives that they become, and what they assume.
#include <gmock/gmock.h>

#include <functional>

#include "paddle/dialect/pd_op/conv.h"
#include "paddle/dialect/pd_op/interpolation.h"
#include "paddle/dialect/pd_op/pool.h"

namespace pir {
namespace {

using testing::ElementsAre;
using Function = std::function<Var(const Var&)>;

class Recorder : public Tracer {
 public:
  Var Image() {
    const Dim batch = NewSymbol(Symbol::Kind::kExtent);
    const Dim height = NewSymbol(Symbol::Kind::kExtent);
    return Var(Meta{DataType::kFloat32, {batch, 2, height, NewSymbol(Symbol::Kind::kExtent)}});
  }
  void Assume(const Guard& guard) override { guards.push_back(guard); }

  std::vector<Guard> guards;
  std::vector<std::string_view> ops;

 private:
  VarLists Record(const OpRecord& op, const Arguments& arguments,
                  const MetaLists& results) override {
    ops.push_back(op.short_name());
    return Tracer::Record(op, arguments, results);
  }
};

Var Zeros(const Ints& shape) { return Var(Tensor::Zeros(DataType::kFloat32, shape)); }

Function Conv(int64_t taps, int64_t stride, std::string algorithm) {
  return [=](const Var& x) {
    return pd::Conv2d(x, Zeros({3, 2, taps, taps}), {stride, stride}, {1, 0}, algorithm, {1, 1}, 1,
                      "NCHW");
  };
}

Function Transposed(int64_t taps, int64_t stride, int64_t pad, std::string algorithm = "EXPLICIT") {
  return [=](const Var& x) {
    return pd::Conv2dTranspose(x, Zeros({2, 3, taps, taps}), {stride, stride}, {pad, pad}, {}, {},
                               algorithm, 1, {1, 1}, "NCHW");
  };
}

Function Average(int64_t size, bool ceil_mode, bool adaptive) {
  return [=](const Var& x) {
    return pd::Pool2d(x, {size, size}, {2, 2}, {1, 1}, ceil_mode, true, "NCHW", "avg", false,
                      adaptive, "EXPLICIT");
  };
}

Function Scaled(std::string method, double scale) {
  return [=](const Var& x) {
    return pd::NearestInterp(x, {}, {}, {}, "NCHW", 0, 0, 0, {scale, scale}, method, false, 0);
  };
}

std::vector<std::string_view> Primitives(const Function& function) {
  Recorder recorder;
  function(recorder.Image());
  return recorder.ops;
}

TEST(ImageOps, UpsamplingMovesPixelsWithoutGathering) {
  EXPECT_THAT(Primitives(Transposed(2, 2, 0)),
              ElementsAre("transpose", "conv", "reshape", "transpose", "reshape", "transpose"));
  EXPECT_THAT(Primitives(Scaled("nearest", 3)),
              ElementsAre("transpose", "repeat", "repeat", "transpose"));
}

// A guard that ordinary sizes broke would send them to the reference plan.
TEST(ImageOps, SymbolicShapesAndGuardsHoldForEverySize) {
  const std::vector<Function> functions = {
      Conv(3, 2, "EXPLICIT"),   Conv(4, 3, "SAME"),      Transposed(2, 2, 0),
      Transposed(4, 2, 1),      Transposed(2, 3, 2),     Transposed(3, 2, 0, "SAME"),
      Average(3, false, false), Average(2, true, false), Average(1, false, true),
      Average(6, false, true),  Scaled("nearest", 0.5),  Scaled("bilinear", 2),
      Scaled("bicubic", 1.25)};
  for (size_t i = 0; i < functions.size(); ++i) {
    Recorder recorder;
    const Shape shape = functions[i](recorder.Image()).shape();
    const std::vector<Guard> guards = recorder.guards;
    for (int64_t height = 3; height < 12; ++height) {
      SCOPED_TRACE(StrCat("function ", i, ", height ", height));
      const Ints sizes = {2, height, 14 - height};
      EXPECT_EQ(Evaluate(shape, sizes),
                functions[i](Zeros({2, 2, height, sizes[2]})).tensor().shape());
      for (const Guard& guard : guards) {
        const int64_t value = guard.value.Evaluate(sizes);
        EXPECT_TRUE(guard.is_equality ? value == 0 : value >= 0) << guard.value;
      }
    }
  }
}

}  // namespace
}  // namespace pir
