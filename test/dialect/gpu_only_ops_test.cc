// Ops that real Paddle runs only on a GPU, so that test/ops cannot hold its outputs for them.
#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "paddle/dialect/pd_op/attention.h"
#include "paddle/dialect/pd_op/boxes.h"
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

TEST(FusedRotaryPositionEmbedding, TurnsNeighboursByTheirPosition) {
  const Var q = Random({3, 1, 2, 4}, 1);
  const auto [out, k, v] =
      pd::FusedRotaryPositionEmbedding(q, {}, {}, {}, {}, {}, true, /*time_major=*/true, 100);
  EXPECT_FALSE(k || v);
  const double a = At(q, {2, 0, 1, 2});
  const double b = At(q, {2, 0, 1, 3});
  EXPECT_NEAR(At(out, {2, 0, 1, 2}), a * std::cos(0.2) - b * std::sin(0.2), 1e-12);
  EXPECT_NEAR(At(out, {2, 0, 1, 3}), b * std::cos(0.2) + a * std::sin(0.2), 1e-12);
}

TEST(FusedRotaryPositionEmbedding, TurnsHalvesByTheGivenRows) {
  const Var k = Random({2, 1, 1, 4}, 1);
  const Var sin = Random({1, 5, 1, 4}, 2);
  const Var cos = Random({1, 5, 1, 4}, 3);
  const Var positions = nd::Iota(2, DataType::kInt64, 0, 2) + 3;
  const Var out = std::get<1>(pd::FusedRotaryPositionEmbedding(Random({2, 1, 2, 4}, 4), k, {}, sin,
                                                               cos, positions, false, false, 100));
  const double a = At(k, {1, 0, 0, 1});
  const double b = At(k, {1, 0, 0, 3});
  EXPECT_NEAR(At(out, {1, 0, 0, 1}), a * At(cos, {0, 4, 0, 1}) - b * At(sin, {0, 4, 0, 1}), 1e-12);
  EXPECT_NEAR(At(out, {1, 0, 0, 3}), b * At(cos, {0, 4, 0, 3}) + a * At(sin, {0, 4, 0, 3}), 1e-12);
}

TEST(FusedGemmEpilogue, AddsTheBiasBeforeTheActivation) {
  const Var x = Random({8, 1}, 1);
  const Var y = Random({2, 1}, 2);
  const Var bias = Random({2}, 3);
  const Var out = pd::FusedGemmEpilogue(x, y, bias, false, true, "relu");
  for (int i = 0; i < 8; ++i) {
    EXPECT_NEAR(At(out, {i, 1}), std::max(At(x, {i, 0}) * At(y, {1, 0}) + At(bias, {1}), 0.),
                1e-12);
  }
}

// Paddle's needs a level of detail on its input, which stored cases do not have.
TEST(BoxClip, KeepsBoxesInTheOriginalImage) {
  const Var boxes = nd::Reshape(nd::FromDims({-3, 2, 50, 50}, DataType::kFloat64), {1, 4});
  const Var out = pd::BoxClip(boxes, nd::FromDims({21, 40, 2}, boxes.dtype()));
  EXPECT_EQ((Floats{At(out, {0, 0}), At(out, {0, 1}), At(out, {0, 2}), At(out, {0, 3})}),
            (Floats{0, 2, 19, 10}));
  EXPECT_ANY_THROW(pd::BoxClip(boxes, Random({2, 3}, 1)));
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
