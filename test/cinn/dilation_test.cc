// Wide dilated convolutions, which run on separate grids by Winograd's algorithm.
#include "test/cinn/compiler_test.h"

namespace pir {
namespace {

class DilationTest : public SeededTest {};

TEST_P(DilationTest, GridsOfAnySizeMatchTheReference) {
  const Ints dilations = {Between(1, 4), Between(2, 4)};
  const Value x = Input("x", kFloat32, {-1, 64, -1, -1});
  const Value filter = Constant(RandomFloats(random, {64, 64, 3, 3}, -0.1F, 0.1F));
  Outputs({Op("conv2d", {x, filter},
              {{"dilations", dilations},
               {"paddings", Ints{Between(0, 5), Between(0, 5), Between(0, 5), Between(0, 5)}}})});

  const std::shared_ptr<Program> plan = Optimised();
  EXPECT_THAT(StagesOf(JitKernels(*plan).at(0)).stages,
              testing::Contains(testing::Field(&CompiledStage::name, HasSubstr("winograd"))));
  PirInterpreter reference(Reference());
  PirInterpreter optimised(plan);
  for (int i = 0; i < 4; ++i) {
    const Ints shape = {Between(1, 2), 64, Between(9, 30), Between(9, 30)};
    const Tensors inputs = {RandomFloats(random, shape, -1, 1)};
    EXPECT_TRUE(IsClose(optimised.Run(Fenced(inputs, OneIn(2)))[0], reference.Run(inputs)[0], 1e-4))
        << StrCat(shape);
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, DilationTest, Seeds(4));

}  // namespace
}  // namespace pir
