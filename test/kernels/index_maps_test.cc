#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>

#include "test/kernels/kernel_test.h"

namespace pir::cpu {
namespace {

using IndexMaps = KernelTest;
constexpr int kTrials = 150;

testing::AssertionResult Transposes(const Tensor& x, const Ints& perm) {
  Ints shape, source(perm.size());
  for (int64_t axis : perm) shape.push_back(x.dim(axis));
  const Tensor expected = Generate(x.dtype(), shape, [&](const Ints& index) {
    for (int i = 0; i < x.rank(); ++i) source[perm[i]] = index[i];
    return At(x, source);
  });
  return Computes(expected, [&](Tensor* out) { Transpose(x, perm, out); });
}

TEST_F(IndexMaps, Transpose) {
  for (int trial = 0; trial < kTrials; ++trial) {
    const Tensor x = Random(AnyType(), AnyShape());
    Ints perm(x.rank());
    std::iota(perm.begin(), perm.end(), 0);
    std::ranges::shuffle(perm, random_);
    ASSERT_TRUE(Transposes(x, perm));
  }
}

TEST_F(IndexMaps, LargeTransposesAreCutIntoStrips) {
  EXPECT_TRUE(Transposes(Random(kFloat32, {70, 61, 3, 3}), {2, 3, 1, 0}));
  EXPECT_TRUE(Transposes(Random(kInt8, {2, 3, 79, 83}), {0, 2, 3, 1}));
  EXPECT_TRUE(Transposes(Random(kFloat64, {2, 64, 96, 3}), {0, 3, 1, 2}));
  EXPECT_TRUE(Transposes(Random(kInt16, {3, 3, 8, 7, 5, 16}), {4, 2, 0, 1, 3, 5}));
}

TEST_F(IndexMaps, Broadcast) {
  for (int trial = 0; trial < kTrials; ++trial) {
    const Ints shape = AnyShape();
    const Tensor x = Random(AnyType(), WithSomeOnes(shape));
    const Tensor expected = Generate(x.dtype(), shape, [&](const Ints& i) { return At(x, i); });
    ASSERT_TRUE(Computes(expected, [&](Tensor* out) { Broadcast(x, shape, out); }));
  }
}

TEST_F(IndexMaps, Slice) {
  for (int trial = 0; trial < kTrials; ++trial) {
    const Tensor x = Random(AnyType(), AnyShape());
    Ints starts, sizes, steps;
    for (int64_t extent : x.shape()) {
      const int64_t step = Between(1, 2) * (Between(0, 2) == 0 ? -1 : 1);
      const int64_t start = extent == 0 ? 0 : Between(0, extent - 1);
      starts.push_back(start);
      steps.push_back(step);
      sizes.push_back(extent == 0 ? 0 : 1 + (step > 0 ? extent - 1 - start : -start) / step);
    }
    const Tensor expected = Generate(x.dtype(), sizes, [&](Ints index) {
      for (int i = 0; i < x.rank(); ++i) index[i] = starts[i] + index[i] * steps[i];
      return At(x, index);
    });
    ASSERT_TRUE(Computes(expected, [&](Tensor* out) { Slice(x, starts, sizes, steps, out); }));
  }
}

TEST_F(IndexMaps, SliceStaysInsideItsOperand) {
  const Tensor x = Vector(kInt32, {1, 2, 3, 4}).Reshaped({2, 2});
  Tensor out = Tensor::Empty(kInt32, {1, 2});
  EXPECT_THROW(Slice(x, {0, 1}, {1, 2}, {1, 1}, &out), InvalidArgument);
  EXPECT_THROW(Slice(x, {-1, 0}, {1, 2}, {1, 1}, &out), InvalidArgument);
  Slice(x, {1, 0}, {1, 2}, {INT64_MAX, 1}, &out);
  EXPECT_EQ(out.At(1), Scalar(4));
}

TEST_F(IndexMaps, Repeat) {
  for (int trial = 0; trial < kTrials / 2; ++trial) {
    const Tensor x = Random(AnyType(), AnyShape());
    Ints factors, shape = x.shape();
    for (int64_t& extent : shape) extent *= factors.emplace_back(Between(1, 3));
    const Tensor expected = Generate(x.dtype(), shape, [&](Ints index) {
      for (int i = 0; i < x.rank(); ++i) index[i] /= factors[i];
      return At(x, index);
    });
    ASSERT_TRUE(Computes(expected, [&](Tensor* out) { Repeat(x, factors, out); }));
  }
}

TEST_F(IndexMaps, Concat) {
  for (int trial = 0; trial < kTrials; ++trial) {
    const DataType dtype = AnyType();
    Ints shape = AnyShape(1);
    const int axis = Between(0, shape.size() - 1);
    Tensors xs(Between(1, 3));
    int64_t total = 0;
    for (Tensor& x : xs) {
      total += shape[axis] = Between(0, 3);
      x = Random(dtype, shape);
    }
    shape[axis] = total;
    const Tensor expected = Generate(dtype, shape, [&](Ints index) {
      const Tensor* x = xs.data();
      while (index[axis] >= x->dim(axis)) index[axis] -= x++->dim(axis);
      return At(*x, index);
    });
    ASSERT_TRUE(Computes(expected, [&](Tensor* out) { Concat(xs, axis, out); }));
  }
}

TEST_F(IndexMaps, Gather) {
  for (int trial = 0; trial < kTrials; ++trial) {
    const Ints shape = AnyShape(1);
    const int axis = Between(0, shape.size() - 1);
    Ints x_shape = WithSomeOnes(shape), index_shape = WithSomeOnes(shape);
    x_shape[axis] = Between(1, 5);
    index_shape[axis] = shape[axis];
    const Tensor x = Random(AnyType(), x_shape);
    const Tensor index = Random(trial % 2 ? kInt32 : kInt64, index_shape, 0, x_shape[axis] - 1);
    const Tensor expected = Generate(x.dtype(), shape, [&](Ints i) {
      i[axis] = At(index, i).ToDouble();
      return At(x, i);
    });
    ASSERT_TRUE(Computes(expected, [&](Tensor* out) { Gather(x, index, axis, out); }));
  }
}

TEST_F(IndexMaps, GatherNamesABadIndex) {
  Tensor out = Tensor::Empty(kFloat32, {1});
  for (const Ints& c : {Ints{3, 3}, Ints{-1, 3}, Ints{0, 0}, Ints{INT64_MIN, 1}}) {
    EXPECT_THAT([&] { Gather(Random(kFloat32, {c[1]}), Vector(kInt64, {c[0]}), 0, &out); },
                testing::ThrowsMessage<InvalidArgument>(
                    StrCat("index ", c[0], " is out of range for axis 0 of extent ", c[1])));
  }
}

}  // namespace
}  // namespace pir::cpu
