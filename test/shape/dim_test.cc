#include "paddle/shape/dim.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

namespace pir {
namespace {

Dim Extent(int id) { return Dim(Symbol{id, Symbol::Kind::kExtent}); }

TEST(Dim, EqualPolynomialsCompareEqual) {
  const Dim a = Extent(0);
  const Dim b = Extent(1);
  EXPECT_EQ((a + b) * (a - b), a * a - b * b);
  EXPECT_EQ(a - a, 0);
  EXPECT_NE(a, b);
}

TEST(Dim, StridedLayersCollapseToOneDivision) {
  const auto halve = [](const Dim& x) { return FloorDiv(x + 2 - 3, 2) + 1; };
  EXPECT_EQ(halve(halve(halve(Extent(0)))), CeilDiv(Extent(0), 8));
}

TEST(Dim, DividesProductsExactly) {
  const Dim rows = Extent(0) - 2;
  const Dim columns = CeilDiv(Extent(1), 4) + 1;
  EXPECT_EQ(FloorDiv(rows * columns * 96, rows * 8), columns * 12);
}

TEST(Dim, OpenSliceEndsSimplifyAway) {
  EXPECT_EQ(Min(Extent(0), INT32_MAX), Extent(0));
  EXPECT_EQ(Min(Extent(0) - 1, INT64_MAX), Extent(0) - 1);
  EXPECT_EQ(Min(Extent(0), 1), 1);
}

TEST(Dim, ReportsWhatItCannotDo) {
  EXPECT_THROW(Extent(0).value(), NotStatic);
  EXPECT_THROW(Dim(INT64_MAX) + 1, InvalidArgument);
  EXPECT_THROW(FloorDiv(Extent(0), 0), InvalidArgument);
  EXPECT_THROW(Dim::Parse("min(S0)"), InvalidArgument);
  Dim grown = Extent(0);
  EXPECT_THROW(for (int i = 1; i < 64; ++i) grown = Max(grown, Extent(i)) + Min(grown, Extent(i)),
               NotStatic);
}

struct Sample {
  Dim dim;
  int64_t value;
};

Sample RandomSample(std::mt19937& random, const Ints& symbols, int depth) {
  if (depth == 0) {
    const int id = static_cast<int>(random() % 5);
    const int64_t number = static_cast<int64_t>(random() % 17) - 6;
    if (id > 2) return {number, number};
    return {Dim(Symbol{id, id == 2 ? Symbol::Kind::kInteger : Symbol::Kind::kExtent}), symbols[id]};
  }
  const auto [a, x] = RandomSample(random, symbols, depth - 1);
  const auto [b, y] = RandomSample(random, symbols, static_cast<int>(random() % depth));
  switch (random() % 7) {
    case 0:
      return {a * b, x * y};
    case 1:
      return {Min(a, b), std::min(x, y)};
    case 2:
      return {Max(a, b), std::max(x, y)};
    case 3:
      return {IfNegative(a, b, a), x < 0 ? y : x};
    case 4:
      if (y == 0) break;
      return {FloorDiv(a, b), std::llround(std::floor(1.0L * x / y))};
    case 5:
      return {a - b, x - y};
    default:
      break;
  }
  return {a + b, x + y};
}

TEST(Dim, SimplifyingAndPrintingKeepTheValue) {
  std::mt19937 random(1);
  for (int round = 0; round < 3000; ++round) {
    const auto draw = [&] { return static_cast<int64_t>(random() % 20); };
    const Ints symbols = {draw() + 1, draw() + 1, draw() - 10};
    const auto [dim, value] = RandomSample(random, symbols, 4);
    ASSERT_EQ(dim.Evaluate(symbols), value) << dim;
    ASSERT_TRUE(dim.bounds().Contains(value)) << dim;
    ASSERT_EQ(Dim::Parse(StrCat(dim)), dim);
  }
}

}  // namespace
}  // namespace pir
