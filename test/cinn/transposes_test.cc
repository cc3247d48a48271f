// Transposes that generated code does in registers, at every kind of edge.
#include "test/cinn/compiler_test.h"

namespace pir {
namespace {

class TransposesTest : public SeededTest {};

TEST_P(TransposesTest, WholeAndPartialTilesMatchTheReference) {
  const Value x = Input("x", kFloat32, {-1, -1, -1});
  const Value y = Input("y", kFloat32, {-1, -1, -1});
  Outputs({Op("relu", {Op("transpose", {x}, {{"perm", Ints{0, 2, 1}}})}),
           Op("transpose", {Op("relu", {y})}, {{"perm", Ints{2, 1, 0}}})});

  PirInterpreter reference(Reference());
  for (const std::string& isa : HostIsas()) {
    PirInterpreter optimised(Optimised(isa));
    for (int i = 0; i < 20; ++i) {
      const auto extent = [&] { return Any({1, 7, 8, 15, 16, 17, 32, 70}); };
      const Ints shape = {extent(), extent(), extent()};
      const Tensors inputs(2, RandomFloats(random, shape, -1, 1));
      const Tensors expected = reference.Run(inputs);
      const Tensors actual = optimised.Run(Fenced(inputs, OneIn(2)));
      EXPECT_TRUE(IsClose(actual[0], expected[0], 0)) << StrCat(shape, " on ", isa);
      EXPECT_TRUE(IsClose(actual[1], expected[1], 0)) << StrCat(shape, " on ", isa);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, TransposesTest, Seeds(1));

}  // namespace
}  // namespace pir
