// Shape and index ops on expressions and on bad arguments. test/ops checks their values.
#include "paddle/dialect/nd/indexing.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "paddle/dialect/pd_op/arrays.h"
#include "paddle/dialect/pd_op/gathering.h"
#include "paddle/dialect/pd_op/ordering.h"
#include "paddle/dialect/pd_op/rearranging.h"
#include "paddle/dialect/pd_op/shaping.h"
#include "paddle/dialect/pd_op/slicing.h"
#include "paddle/runtime/threads.h"

namespace pir {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

class Spy : public Tracer {
 public:
  void Assume(const Guard& guard) override { guards.push_back(guard); }

  bool GuardsHold(const Ints& symbols) const {
    return std::ranges::all_of(guards, [&](const Guard& guard) {
      const int64_t value = guard.value.Evaluate(symbols);
      return guard.is_equality ? value == 0 : value >= 0;
    });
  }

  std::vector<Guard> guards;
  std::vector<std::string_view> ops;

 protected:
  VarLists Record(const OpRecord& op, const Arguments& arguments, const MetaLists& metas) override {
    ops.push_back(op.short_name());
    return Tracer::Record(op, arguments, metas);
  }
};

const Dim kS0(Symbol{0, Symbol::Kind::kExtent});
const Dim kS1(Symbol{1, Symbol::Kind::kExtent});
const Dim kN1(Symbol{1, Symbol::Kind::kCount});
const Dim kV1(Symbol{1, Symbol::Kind::kInteger});

Var Unknown(const Shape& shape) { return Var(Meta{DataType::kFloat32, shape}); }
Var Zeros(const Ints& shape) { return Var(Tensor::Zeros(DataType::kFloat32, shape)); }
Var List(const Shape& values) { return nd::FromDims(values, DataType::kInt64); }

Ints Positions(const nd::Range& range, const Ints& symbols) {
  Ints positions(range.size.Evaluate(symbols));
  for (int64_t i = 0; i < std::ssize(positions); ++i) {
    positions[i] = range.start.Evaluate(symbols) + i * range.step;
  }
  return positions;
}

// Python's rule, by trying each position.
Ints PythonSlice(int64_t extent, int64_t start, int64_t end, int64_t step) {
  if (start < 0) start += extent;
  if (end < 0) end += extent;
  Ints positions;
  for (int64_t i = 0; i < extent; ++i) {
    const int64_t at = step > 0 ? i : extent - 1 - i;
    const bool inside = step > 0 ? start <= at && at < end : end < at && at <= start;
    if (inside && (positions.empty() || at == positions.back() + step)) positions.push_back(at);
  }
  return positions;
}

TEST(ResolveRange, FollowsPythonWhereverItsGuardsHold) {
  const Shape bounds = {INT64_MIN, -INT32_MAX, -3,  -1,      0,    2,
                        INT32_MAX, INT64_MAX,  kS1, kS1 - 3, -kS1, kV1};
  std::mt19937 random(1);
  int checked = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    const Dim extent = Shape{0, 4, kS0, 2 * kS0 - 2}[random() % 4];
    const Dim& start = bounds[random() % bounds.size()];
    const Dim& end = bounds[random() % bounds.size()];
    const int64_t step = Ints{1, 2, -1, -3}[random() % 4];
    const Ints symbols = {int64_t(random() % 5 + 1), int64_t(random() % 6 + 1)};
    Spy spy;
    const nd::Range range = nd::ResolveRange(extent, start, end, step);
    if (!spy.GuardsHold(symbols)) continue;
    ++checked;
    ASSERT_EQ(
        Positions(range, symbols),
        PythonSlice(extent.Evaluate(symbols), start.Evaluate(symbols), end.Evaluate(symbols), step))
        << StrCat(start, ":", end, ":", step, " of ", extent, " at ", symbols);
  }
  EXPECT_GT(checked, 2000);
}

TEST(Slice, KeepsSizesSimple) {
  Spy spy;
  const Var x = Unknown({2 * kS0, 512});
  EXPECT_EQ(pd::Slice(x, {0}, {1}, {INT32_MAX}, {}).shape(), (Shape{2 * kS0 - 1, 512}));
  EXPECT_EQ(pd::Slice(x, {1}, {0}, {kS1}, {}).shape(), (Shape{2 * kS0, kS1}));
  EXPECT_EQ(pd::Slice(x, {0}, {-1}, {INT32_MAX}, {0}).shape(), Shape{512});
  EXPECT_TRUE(spy.GuardsHold({3, 512}));
  EXPECT_FALSE(spy.GuardsHold({3, 513}));
}

TEST(Slice, AtACounterHasAStaticSize) {
  Spy spy;
  const Var x = Unknown({kS0, 10, 4});
  EXPECT_EQ(pd::Slice(x, {1}, {kV1}, {kV1 + 1}, {1}).shape(), (Shape{kS0, 4}));
  EXPECT_TRUE(spy.GuardsHold({1, -1}));
  EXPECT_EQ(pd::Slice(x, {1}, {kV1}, {kV1 + 1}, {}).shape(), (Shape{kS0, 1, 4}));
  EXPECT_TRUE(spy.GuardsHold({1, 9}));
  EXPECT_FALSE(spy.GuardsHold({1, 10}));
}

TEST(Slice, AtAPositionReadInTwoPartsMayCountFromTheEnd) {
  Spy spy;
  const Dim end(Symbol{0, Symbol::Kind::kInteger});
  EXPECT_EQ(pd::Slice(Unknown({10, 4}), {0}, {kV1}, {end}, {0}).shape(), Shape{4});
  EXPECT_TRUE(spy.GuardsHold({0, -1}));
  EXPECT_FALSE(spy.GuardsHold({5, 3}));
}

TEST(Slice, OfFewDetectionsPassesItsGuards) {
  Spy spy;
  const Dim size = pd::Slice(Unknown({kN1, 4}), {0}, {0}, {100}, {}).dim(0);
  for (const int64_t count : {0, 7, 300}) {
    EXPECT_TRUE(spy.GuardsHold({0, count}));
    EXPECT_EQ(size.Evaluate(Ints{0, count}), std::min<int64_t>(count, 100));
  }
}

TEST(Reshape, WorksOutTheOpenExtentWithoutGuards) {
  Spy spy;
  EXPECT_EQ(pd::Reshape(Unknown({kS0, 6, kS1}), {0, -1, 3}).shape(), (Shape{kS0, 2 * kS1, 3}));
  EXPECT_EQ(pd::Reshape(Unknown({kN1, 6, 2}), {0, -1}).shape(), (Shape{kN1, 12}));
  EXPECT_THAT(spy.guards, IsEmpty());
}

TEST(Expand, TakesARunTimeExtentOfOneOrOfTheTarget) {
  Spy spy;
  EXPECT_EQ(pd::Expand(Unknown({kS0, 3}), {4, -1}).shape(), (Shape{4, 3}));
  EXPECT_TRUE(spy.GuardsHold({1}));
  EXPECT_TRUE(spy.GuardsHold({4}));
  EXPECT_FALSE(spy.GuardsHold({2}));
}

TEST(Roll, PassesItsGuardsForAnyShift) {
  Spy spy;
  EXPECT_EQ(pd::Roll(Unknown({kS0, kS1}), {7, -3}, {0, 1}).shape(), (Shape{kS0, kS1}));
  EXPECT_TRUE(spy.GuardsHold({2, 1}));
  EXPECT_TRUE(spy.GuardsHold({9, 14}));
}

TEST(SetValue, IsOneUpdate) {
  Spy spy;
  pd::SetValueWithTensor(Unknown({kS0, 10, 4}), Unknown({kS0, 1, 4}), {kV1}, {kV1 + 1}, {1}, {1},
                         {}, {}, false);
  EXPECT_THAT(spy.ops, ElementsAre("update_slice"));
}

TEST(Gather, OfEvenlySpacedIndicesIsASlice) {
  Spy spy;
  EXPECT_EQ(pd::Gather(Unknown({kS0, 8}), List({7, 4, 1}), 1).shape(), (Shape{kS0, 3}));
  EXPECT_THAT(spy.ops, ElementsAre("slice"));
}

TEST(Pad2d, IsPad3dWithoutDepth) {
  const Var x = nd::Reshape(nd::Iota(12, DataType::kInt64), {1, 1, 3, 4});
  const Var flat = pd::Pad2d(x, {1, 0, 2, 3}, "edge", 0, "NCHW");
  const Var deep = pd::Pad3d(nd::Unsqueeze(x, 2), {2, 3, 1, 0, 0, 0}, "replicate", 0, "NCDHW");
  EXPECT_EQ(flat.shape(), (Shape{1, 1, 4, 9}));
  EXPECT_EQ(Elements(flat), Elements(deep));
}

TEST(Unique, UnsortedKeepsTheOrderOfAppearance) {
  const auto [out, firsts, inverse, counts] =
      pd::Unique(List({5, 2, 5, 9, 2, 5}), {}, DataType::kInt64, false);
  EXPECT_EQ(Elements(out), (Shape{5, 2, 9}));
  EXPECT_EQ(Elements(firsts), (Shape{0, 1, 3}));
  EXPECT_EQ(Elements(inverse), (Shape{0, 1, 0, 2, 1, 0}));
  EXPECT_EQ(Elements(counts), (Shape{3, 2, 1}));
}

TEST(Topk, IsTheStartOfAStableSort) {
  const ThreadScope threads(2);
  std::mt19937 random(2);
  for (int trial = 0; trial < 60; ++trial) {
    const int64_t size = random() % 3000 + 1;
    const int64_t k = trial % 5 == 0 ? size : random() % std::min<int64_t>(size, 100);
    const bool largest = trial % 2 == 0;
    const Tensor x = Tensor::Empty(DataType::kInt32, {3, size});
    // Few distinct values make ties, and a rising row makes every element a candidate.
    for (int64_t i = 0; i < x.numel(); ++i)
      x.data<int32_t>()[i] = i < size ? i : int(random() % 50) - 25;
    const DataType dtype = trial % 3 == 0 ? DataType::kFloat64 : DataType::kFloat32;
    const Tensor indices = std::get<1>(pd::Topk(nd::Cast(Var(x), dtype), k, -1, largest)).tensor();
    for (int64_t row = 0; row < 3; ++row) {
      Ints order(size);
      std::iota(order.begin(), order.end(), 0);
      std::ranges::sort(order, {}, [&](int64_t i) {
        return std::pair(x.data<int32_t>()[row * size + i] * (largest ? -1 : 1), i);
      });
      ASSERT_TRUE(std::equal(order.begin(), order.begin() + k, indices.data<int64_t>() + row * k));
    }
  }
}

#define EXPECT_REFUSED(call, text) \
  EXPECT_THAT([&] { call; }, ThrowsMessage<InvalidArgument>(HasSubstr(text)))

TEST(Indexing, RefusesIndicesOutOfRange) {
  const Var x = Zeros({3, 4});
  EXPECT_REFUSED(pd::Gather(x, List({0, 0, 3}), 0), "index 3 is out of range");
  EXPECT_REFUSED(pd::Gather(x, List({1, 2, 3}), 0), "index 3 is out of range");
  EXPECT_REFUSED(pd::GatherNd(x, List({0, 4})), "index 4 is out of range");
  EXPECT_REFUSED(pd::Embedding(List({-1}), x, -1), "index -1 is out of range");
  EXPECT_REFUSED(pd::Scatter(x, List({3}), Zeros({1, 4}), true), "index 3 is out of range");
  EXPECT_REFUSED(pd::ScatterNdAdd(x, List({0, 4}), Zeros({})), "index 4 is out of range");
  EXPECT_REFUSED(pd::Slice(x, {0}, {3}, {4}, {0}), "index 3 is out of range");
  EXPECT_REFUSED(pd::Bincount(List({1, -1}), {}, 0), "index -1 is out of range");
  EXPECT_REFUSED(pd::ArrayRead({x}, 1), "array of length 1");
  const Var beams = nd::Reshape(List({0, 0, 2, 0}), {2, 1, 2});
  EXPECT_REFUSED(pd::GatherTree(beams, beams), "parent 2 is out of range");
}

TEST(Indexing, RefusesBadAttributes) {
  const Var x = Zeros({3, 4});
  EXPECT_REFUSED(pd::Reshape(x, {5, -1}), "cannot be reshaped to [5, -1]");
  EXPECT_REFUSED(pd::Reshape(x, {-1, -1}), "more than one -1");
  EXPECT_REFUSED(pd::Reshape(x, {-3, -4}), "negative");
  EXPECT_REFUSED(pd::Split(x, {1, 1}, 0), "do not add up");
  EXPECT_REFUSED(pd::SplitWithNum(Zeros({0}), INT64_MAX, 0), "number of pieces");
  EXPECT_REFUSED(pd::StridedSlice(x, {0}, {0}, {1}, {0}, {}, false), "cannot be 0");
  EXPECT_REFUSED(pd::Slice(x, {0, 1}, {0}, {1}, {}), "do not match the axes");
  EXPECT_REFUSED(pd::SetValue(x, {0}, {1}, {1}, {0}, {}, {}, {4}, {1}, false), "cannot fill");
  EXPECT_REFUSED(pd::Topk(x, 5, 1, true), "only 4 elements");
  EXPECT_REFUSED(pd::Pad2d(Zeros({1, 1, 2, 2}), {2, 0, 0, 0}, "reflect", 0, "NCHW"), "too short");
  EXPECT_REFUSED(pd::PixelShuffle(Zeros({1, 4, 1, 1}), 0, "NCHW"), "cannot be divided by 0");
  EXPECT_REFUSED(pd::ArrayWrite({}, x, INT64_MAX), "too far past the end");
  EXPECT_REFUSED(pd::RepeatInterleaveWithTensorIndex(x, List({2, -1, 1}), 0), "negative");
}

}  // namespace
}  // namespace pir
