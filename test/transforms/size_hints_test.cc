#include "paddle/transforms/size_hints.h"

#include <gtest/gtest.h>

namespace pir {
namespace {

TEST(SizeHints, AGuessAtAnAbsurdSizeLeavesRoomForArithmetic) {
  const Dim extent(Symbol{0, Symbol::Kind::kExtent});
  EXPECT_EQ(TypicalBatch(3 * extent), 3);
  const int64_t guess = TypicalBatch(extent + (int64_t{1} << 62));
  EXPECT_GT(guess, Symbol::kMaxExtent);
  EXPECT_LT(guess, INT64_MAX / 1024);
}

}  // namespace
}  // namespace pir
