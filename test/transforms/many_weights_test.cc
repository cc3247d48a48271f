// What is too large for a case in test/opt.
#include "paddle/transforms/fold_affine.h"
#include "test/lowering/test_program.h"

namespace pir {
namespace {

// Each fold frees one weight and stores another, so the number of weights stays the same.
TEST_F(ProgramTest, FoldingAHundredLargeWeightsGivesEachItsOwnName) {
  constexpr int kLayers = 100;
  const Tensor weights = Tensor::Zeros(kFloat32, {512, 512});
  const Value two =
      Op("prim.constant", {}, {{"values", Ints{2}}, {"shape", Ints{}}, {"dtype", kFloat32}});
  Value x = Input("x", kFloat32, {1, 512});
  for (int i = 0; i < kLayers; ++i) {
    x = Op("prim.matmul", {x, Weight(StrCat("w", i), weights)});
    x = Op("prim.map", {Op("prim.map", {x, two}, {{"fn", "mul"}})}, {{"fn", "abs"}});
  }
  Output(x);
  FoldAffine(program);
  EXPECT_EQ(program.parameters_num(), kLayers);
  for (const auto& [name, weight] : program.parameters()) EXPECT_THAT(name, HasSubstr("folded"));
}

}  // namespace
}  // namespace pir
