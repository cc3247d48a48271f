// A program's optimised plan on the GPU, which is the stand-in unless a real driver is on the path.
#pragma once

#include "paddle/gpu/launch_kernel.h"
#include "paddle/gpu/stream.h"
#include "test/cinn/compiler_test.h"

namespace pir {

// Tests are small, so they say which products are to count as small.
enum class Products { kBySize, kInLibraries, kGenerated };

class GpuPlan {
 public:
  explicit GpuPlan(const Program& program, Products products = Products::kBySize,
                   DataType precision = kFloat32)
      : interpreter_(Lower(program, products, precision)) {}

  const Program& program() const { return interpreter_.program(); }

  Tensors Run(const Tensors& inputs) {
    Tensors outputs;
    stream_.Run([&] { outputs = interpreter_.Run(inputs); });
    std::ranges::transform(outputs, outputs.begin(), gpu::OnHost);
    return outputs;
  }

  // Of all the compiled kernels, in order.
  Strings Launches() const {
    Strings names;
    for (const cinn::JitKernelOp op : JitKernels(program())) {
      for (const gpu::Launch& launch :
           static_cast<const gpu::LaunchKernel&>(op.kernel()).program().launches)
        names.push_back(launch.name.substr(std::strlen("GPU ")));
    }
    return names;
  }

 private:
  static std::shared_ptr<Program> Lower(const Program& program, Products products,
                                        DataType precision) {
    const ScopedVariable limit("FLAGS_gpu_small_product", products == Products::kBySize ? ""
                                                          : products == Products::kGenerated
                                                              ? "1e15"
                                                              : "0");
    return LowerOptimised(program.Clone(),
                          {.cache_dir = "/dev/null", .gpu = 0, .gpu_precision = precision});
  }

  gpu::Stream stream_{gpu::OpenDevice(0)};
  PirInterpreter interpreter_;
};

}  // namespace pir
