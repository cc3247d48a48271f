// Ops that real Paddle runs only on a GPU, so that test/ops cannot hold its outputs for them.
#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "paddle/dialect/pd_op/attention.h"
#include "paddle/dialect/pd_op/normalization.h"

namespace pir {
namespace {

Var Random(const Ints& shape, unsigned seed) {
  std::mt19937 random(seed);
  const Tensor x = Tensor::Empty(DataType::kFloat64, shape);
  for (double& value : x.span<double>()) value = std::uniform_real_distribution(-2., 2.)(random);
  return Var(x);
}

double At(const Var& x, const Ints& index) {
  int64_t position = 0;
  for (int i = 0; i < x.rank(); ++i) position = position * x.dim(i).value() + index[i];
  return x.tensor().data<double>()[position];
}

void ExpectAttention(int queries, int keys, bool causal) {
  const Var q = Random({1, queries, 4, 2}, 1);
  const Var k = Random({1, keys, 2, 2}, 2);
  const Var v = Random({1, keys, 2, 1}, 3);
  const Var mask = Random({1, 1, queries, keys}, 4);
  const Var out = pd::FlashAttn(q, k, v, Var(), mask, causal);
  ASSERT_EQ(out.shape(), (Shape{1, queries, 4, 1}));
  for (int i = 0; i < queries; ++i) {
    for (int head = 0; head < 4; ++head) {
      double total = 0;
      double sum = 0;
      for (int j = 0; j < (causal ? i + 1 + keys - queries : keys); ++j) {
        double dot = 0;
        for (int f = 0; f < 2; ++f) dot += At(q, {0, i, head, f}) * At(k, {0, j, head / 2, f});
        const double weight = std::exp(dot / std::sqrt(2.) + At(mask, {0, 0, i, j}));
        total += weight;
        sum += weight * At(v, {0, j, head / 2, 0});
      }
      EXPECT_NEAR(At(out, {0, i, head, 0}), total > 0 ? sum / total : 0, 1e-12);
    }
  }
}

TEST(FlashAttn, SharesHeadsAndAddsTheMask) { ExpectAttention(3, 5, false); }

TEST(FlashAttn, AlignsACausalMaskWithTheLastKey) {
  for (const int keys : {2, 3, 5}) ExpectAttention(3, keys, true);
}

TEST(RmsNorm, DividesEachRowByItsRootMeanSquare) {
  const Var x = Random({3, 2}, 1);
  const Var scale = Random({2}, 2);
  const Var out = pd::FusedRmsNormExt(x, scale, 0.25);
  for (int i = 0; i < 3; ++i) {
    const double root =
        std::sqrt((std::pow(At(x, {i, 0}), 2) + std::pow(At(x, {i, 1}), 2)) / 2 + 0.25);
    for (int j = 0; j < 2; ++j) {
      EXPECT_NEAR(At(out, {i, j}), At(x, {i, j}) / root * At(scale, {j}), 1e-12);
    }
  }
  EXPECT_THROW(pd::RmsNorm(x, scale, {3}, 0.25), InvalidArgument);
}

TEST(FusedSoftmaxMaskUpperTriangle, LetsARowSeeOnlyThePast) {
  const Var x = Random({1, 1, 2, 2}, 1);
  const Var out = pd::FusedSoftmaxMaskUpperTriangle(x);
  EXPECT_NEAR(At(out, {0, 0, 0, 0}), 1, 1e-12);
  EXPECT_NEAR(At(out, {0, 0, 0, 1}), 0, 1e-12);
  const double lead = At(x, {0, 0, 1, 0}) - At(x, {0, 0, 1, 1});
  EXPECT_NEAR(At(out, {0, 0, 1, 1}), 1 / (1 + std::exp(lead)), 1e-12);
}

TEST(SyncBatchNorm, UsesTheStoredStatistics) {
  const Var x = Random({3, 2}, 1);
  const Var mean = Random({2}, 2);
  const Var variance = nd::Full({2}, 3, x.dtype());
  const Var out = pd::SyncBatchNorm(x, mean, variance, {}, {}, true, 1, "NCHW", false, false);
  EXPECT_NEAR(At(out, {2, 1}), (At(x, {2, 1}) - At(mean, {1})) / 2, 1e-12);
}

}  // namespace
}  // namespace pir
