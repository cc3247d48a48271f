// Code for AArch64 is generated and linked here, though only such a machine can run it.
#include "paddle/cinn/compile_groups.h"
#include "test/cinn/layers.h"

extern "C" {
void LLVMInitializeAArch64TargetInfo();
void LLVMInitializeAArch64Target();
void LLVMInitializeAArch64TargetMC();
void LLVMInitializeAArch64AsmPrinter();
}

namespace pir {

void CompileForNeon(Program& grouped) {
  LLVMInitializeAArch64TargetInfo();
  LLVMInitializeAArch64Target();
  LLVMInitializeAArch64TargetMC();
  LLVMInitializeAArch64AsmPrinter();
  cinn::CompileGroups(grouped, {cinn::Target::Named("neon")});
}

namespace {

using NeonTest = CompilerTest;

TEST_F(NeonTest, EveryKindOfStageCompiles) {
  std::mt19937 random;
  Layers layers(*this, random);
  Value x = layers.Conv(Input("x", kFloat32, {-1, 3, -1, -1}), 33, {3, 3});
  x = layers.Conv(Op("gelu", {layers.BatchNorm(x)}), 33, {5, 5}, /*groups=*/33);
  x = layers.Conv(Op("hardswish", {x}), 64, {1, 1});
  x = layers.SqueezeExcite(layers.Conv(Op("relu", {x}), 64, {3, 3}));
  x = Call("pool2d", {x}, {{"kernel_size", Ints{3, 3}}, {"pooling_type", "max"}});
  x = layers.Conv(Concat({layers.Upsample(x, 2, 2), layers.Upsample(x, 2, 2, "bilinear")}, 1), 1,
                  {1, 1});
  Outputs({Op("softmax", {Op("matmul", {x, x}, {{"transpose_y", true}})})});

  const std::unique_ptr<Program> grouped = Grouped();
  CompileForNeon(*grouped);
  std::string names;
  for (const cinn::JitKernelOp kernel : JitKernels(*grouped)) {
    for (const CompiledStage& stage : StagesOf(kernel).stages) names += stage.name + ';';
  }
  for (const char* kind : {"conv", "depthwise", "winograd", "pool", "reduce", "matmul", "map"}) {
    EXPECT_THAT(names, HasSubstr(kind));
  }
}

}  // namespace
}  // namespace pir
