// The C++ API on a GPU.
#include <gtest/gtest.h>

#include "paddle/gpu/memory.h"
#include "paddle_inference_api.h"
#include "test/cinn/numbers.h"

namespace pir {
namespace {

using paddle_infer::PlaceType;

constexpr char kDigits[] = "../../examples/digits";

TEST(GpuApiTest, ReadsAndWritesTheCallersMemoryOnTheGpu) {
  std::mt19937 random(1);
  const Tensor images = RandomFloats(random, {3, 1, 8, 8}, 0, 1);
  const Tensor expected = Tensor::Zeros(DataType::kFloat32, {3, 10});
  const Tensors on_gpu = gpu::Upload(gpu::OpenDevice(0), {{images, expected}});

  paddle_infer::Config config(kDigits);
  const auto run = [&](const Tensor& input, const Tensor& output, PlaceType place) {
    paddle_infer::Predictor predictor(config);
    predictor.GetInputHandle("image")->ShareExternalData(input.data<float>(), {3, 1, 8, 8}, place);
    predictor.GetOutputHandle(predictor.GetOutputNames()[0])
        ->ShareExternalData(output.data<float>(), {3, 10}, place);
    predictor.Run();
  };
  run(images, expected, PlaceType::kCPU);
  EXPECT_THROW(run(on_gpu[0], on_gpu[1], PlaceType::kGPU), std::exception);

  config.EnableUseGpu(100);
  ASSERT_TRUE(config.use_gpu());
  run(on_gpu[0], on_gpu[1], PlaceType::kGPU);
  EXPECT_TRUE(IsClose(gpu::OnHost(on_gpu[1]), expected, 1e-5));
  const Tensor on_host = Tensor::Zeros(DataType::kFloat32, {3, 10});
  run(images, on_host, PlaceType::kCPU);
  EXPECT_TRUE(IsClose(on_host, expected, 1e-5));

  config.DisableGpu();
  EXPECT_FALSE(config.use_gpu());
}

}  // namespace
}  // namespace pir
