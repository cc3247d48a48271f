// Reduce, Pool, Conv and Matmul.
#include <algorithm>
#include <cfloat>
#include <cmath>

#include "test/kernels/kernel_test.h"

namespace pir::cpu {
namespace {

using enum ScalarOp;

double Value(const Tensor& x, const Ints& index) { return At(x, index).ToDouble(); }

// Sums of products of small integers are exact in the float32 that 16-bit floats compute in.
constexpr DataType kFloats[] = {kFloat32, kFloat64, kFloat16, kBFloat16};

struct Window {
  Ints size, strides, dilations, pads;

  Ints ResultShape(const Tensor& x, int64_t channels) const {
    const auto extent = [&](int i) {
      const int64_t room = x.dim(i + 1) + pads[i] + pads[i + 2] - (size[i] - 1) * dilations[i] - 1;
      return room < 0 ? 0 : room / strides[i] + 1;
    };
    return {x.dim(0), extent(0), extent(1), channels};
  }

  // Calls `body(tap, y, x)` for the taps of the result's element `at` that are inside `image`.
  void ForEachTap(const Tensor& image, const Ints& at, const auto& body) const {
    ForEachIndex(size, [&](const Ints& tap) {
      const int64_t y = at[1] * strides[0] + tap[0] * dilations[0] - pads[0];
      const int64_t x = at[2] * strides[1] + tap[1] * dilations[1] - pads[1];
      if (y >= 0 && y < image.dim(1) && x >= 0 && x < image.dim(2)) body(tap, y, x);
    });
  }
};

class Contractions : public KernelTest {
 protected:
  Window AnyWindow() {
    const auto pair = [&](int high) { return Ints{Between(1, high), Between(1, high)}; };
    return {
        pair(3), pair(2), pair(2), {Between(0, 3), Between(0, 1), Between(0, 1), Between(0, 3)}};
  }

  testing::AssertionResult Convolves(const Tensor& x, const Window& w, int64_t groups,
                                     int64_t outputs) {
    const int64_t inputs = x.dim(3) / groups;
    const Tensor filter = Random(x.dtype(), {w.size[0], w.size[1], inputs, groups * outputs});
    const auto element = [&](const Ints& at) {
      double sum = 0;
      w.ForEachTap(x, at, [&](const Ints& tap, int64_t row, int64_t column) {
        for (int64_t c = 0; c < inputs; ++c) {
          sum += Value(x, {at[0], row, column, at[3] / outputs * inputs + c}) *
                 Value(filter, {tap[0], tap[1], c, at[3]});
        }
      });
      return sum;
    };
    return Computes(
        Generate(x.dtype(), w.ResultShape(x, groups * outputs), element),
        [&](Tensor* out) { Conv(x, filter, w.strides, w.dilations, w.pads, groups, out); });
  }

  testing::AssertionResult Multiplies(DataType dtype, const Ints& batch, int m, int k, int n) {
    const auto with = [](Ints shape, int64_t rows, int64_t columns) {
      shape.insert(shape.end(), {rows, columns});
      return shape;
    };
    const Tensor x = Random(dtype, with(WithSomeOnes(batch), m, k), 0, 50);
    const Tensor y = Random(dtype, with(WithSomeOnes(batch), k, n), 0, 50);
    const Tensor expected = Generate(dtype, with(batch, m, n), [&](Ints left) {
      Ints right = left;
      int64_t sum = 0;
      for (int i = 0; i < k; ++i) {
        left.back() = right[batch.size()] = i;
        sum += Value(x, left) * Value(y, right);
      }
      return sum;
    });
    return Computes(expected, [&](Tensor* out) { Matmul(x, y, out); });
  }
};

TEST_F(Contractions, Reduce) {
  for (int trial = 0; trial < 300; ++trial) {
    const ScalarOp fn = std::array{kAdd, kMul, kMax, kMin}[trial % 4];
    const DataType dtype = std::array{kFloat32, kFloat64, kFloat16, kInt32, kInt64}[trial % 5];
    const Ints x_shape = trial < 12 ? Ints{3, 35, 301} : AnyShape();
    const Tensor x = fn == kMul ? Random(dtype, x_shape, -1, 1) : Random(dtype, x_shape);
    Ints axes, shape = x.shape(), folded(x.rank(), 1);
    for (int i = 0; i < x.rank(); ++i) {
      if (Between(0, 1) == 0) continue;
      axes.push_back(i);
      std::swap(shape[i], folded[i]);
    }
    const Tensor expected = Generate(dtype, shape, [&](const Ints& at) {
      double fold = fn == kAdd ? 0 : fn == kMul ? 1 : fn == kMax ? -INFINITY : INFINITY;
      ForEachIndex(folded, [&](Ints index) {
        for (int i = 0; i < x.rank(); ++i) index[i] += at[i];
        const double v = Value(x, index);
        fold = fn == kAdd   ? fold + v
               : fn == kMul ? fold * v
               : fn == kMax ? fmax(fold, v)
                            : fmin(fold, v);
      });
      return fold;
    });
    ASSERT_TRUE(Computes(expected, [&](Tensor* out) { Reduce(x, fn, axes, out); })) << trial;
  }
}

TEST_F(Contractions, ReduceCorners) {
  const auto fold = [](const Tensor& x, ScalarOp fn) {
    Tensor out = Tensor::Empty(x.dtype(), {1});
    Reduce(x, fn, {0}, &out);
    return out.At(0);
  };
  EXPECT_TRUE(std::isnan(fold(Vector(kFloat32, {1, NAN, 2}), kMax).ToDouble()));
  EXPECT_EQ(fold(Vector(kBool, {0, 1, 1}), kAdd), 1);
  EXPECT_EQ(fold(Vector(kBool, {0, 1, 1}), kMul), 0);
  EXPECT_EQ(fold(Vector(kBool, {}), kMin), 1);
  EXPECT_EQ(fold(Vector(kInt32, {INT32_MAX, 1}), kAdd), INT32_MIN);
  const Scalar i = Scalar::Complex{0, 1};
  EXPECT_EQ(fold(Vector(kComplex64, {i, i}), kMul), Scalar(Scalar::Complex{-1, 0}));
}

TEST_F(Contractions, SumsOfMillionsAreAccurate) {
  constexpr int64_t kCount = 1 << 21;
  const Tensor x = Tensor::Empty(kFloat32, {kCount, 2});
  std::ranges::fill(x.span<float>(), 0.1f);
  const Tensor sums = Vector(kFloat32, {0.1f * kCount, 0.1f * kCount});
  EXPECT_TRUE(Computes(sums.Reshaped({1, 2}), [&](Tensor* out) { Reduce(x, kAdd, {0}, out); }));
  EXPECT_TRUE(Computes(sums.Reshaped({2, 1}),
                       [&](Tensor* out) { Reduce(x.Reshaped({2, kCount}), kAdd, {1}, out); }));
  EXPECT_TRUE(Computes(sums.Reshaped({1, 1, 1, 2}), [&](Tensor* out) {
    Pool(x.Reshaped({1, 2048, 1024, 2}), kAdd, {2048, 1024}, {1, 1}, {0, 0, 0, 0}, out);
  }));
}

TEST_F(Contractions, Pool) {
  for (int trial = 0; trial < 60; ++trial) {
    const ScalarOp fn = trial / 4 % 2 ? kAdd : kMax;
    const Tensor x = Random(kFloats[trial % 4],
                            {Between(1, 2), Between(0, 6), Between(1, 6), trial < 2 ? 300 : 3});
    Window w = AnyWindow();
    w.dilations = {1, 1};
    const double lowest = std::array<double, 4>{-FLT_MAX, -DBL_MAX, -65504, -0x1.fep127}[trial % 4];
    const Tensor expected = Generate(x.dtype(), w.ResultShape(x, x.dim(3)), [&](const Ints& at) {
      double fold = fn == kAdd ? 0 : lowest;
      w.ForEachTap(x, at, [&](const Ints&, int64_t row, int64_t column) {
        const double v = Value(x, {at[0], row, column, at[3]});
        fold = fn == kAdd ? fold + v : std::max(fold, v);
      });
      return fold;
    });
    ASSERT_TRUE(
        Computes(expected, [&](Tensor* out) { Pool(x, fn, w.size, w.strides, w.pads, out); }));
  }
}

TEST_F(Contractions, Conv) {
  for (int trial = 0; trial < 120; ++trial) {
    const int64_t groups = Between(1, 3);
    const Tensor x = Random(kFloats[trial % 4],
                            {Between(1, 2), Between(0, 6), Between(1, 6), groups * Between(0, 3)});
    ASSERT_TRUE(Convolves(x, AnyWindow(), groups, Between(1, 3))) << trial;
  }
  const Window pointwise = {{1, 1}, {1, 1}, {1, 1}, {0, 0, 0, 0}};
  const Window padded = {{1, 1}, {1, 1}, {1, 1}, {0, 0, 1, 0}};
  EXPECT_TRUE(Convolves(Random(kFloat32, {1, 12, 11, 4}), pointwise, 2, 260));
  EXPECT_TRUE(Convolves(Random(kFloat32, {3, 12, 11, 4}), padded, 2, 5));
}

TEST_F(Contractions, Matmul) {
  for (int trial = 0; trial < 100; ++trial) {
    const DataType dtype = AnyType();
    const Ints batch(Between(0, 2), Between(1, 3));
    if (dtype == kBool) continue;
    ASSERT_TRUE(Multiplies(dtype, batch, Between(0, 7), Between(0, 7), Between(0, 7)));
  }
  EXPECT_TRUE(Multiplies(kFloat32, {}, 129, 3, 257));
  EXPECT_TRUE(Multiplies(kFloat32, {2}, 2, 4100, 3));
}

TEST_F(Contractions, RoundingDoesNotDependOnTheThreadCount) {
  const auto noise = [&](const Ints& shape) {
    const Tensor x = Tensor::Empty(kFloat32, shape);
    for (float& value : x.span<float>()) value = std::normal_distribution<float>()(random_);
    return x;
  };
  const auto agrees = [](const Ints& shape, const std::function<void(Tensor*)>& kernel) {
    Tensor threaded = Tensor::Empty(kFloat32, shape);
    kernel(&threaded);
    const ThreadScope alone(1);
    return Computes(threaded, kernel);
  };
  const Tensor x = noise({1, 25, 41, 67}), y = noise({1, 1, 67, 301}),
               filter = noise({3, 3, 67, 9});
  EXPECT_TRUE(agrees({1, 25, 41, 301}, [&](Tensor* out) { Matmul(x, y, out); }));
  EXPECT_TRUE(agrees({1, 25, 41, 9},
                     [&](Tensor* out) { Conv(x, filter, {1, 1}, {1, 1}, {1, 1, 1, 1}, 1, out); }));
  EXPECT_TRUE(agrees({1, 1, 41, 1}, [&](Tensor* out) { Reduce(x, kAdd, {1, 3}, out); }));
}

}  // namespace
}  // namespace pir::cpu
