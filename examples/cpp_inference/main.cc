// Reads a drawn digit with the model in examples/digits, and watches one op at work.
#include <algorithm>
#include <iostream>
#include <string>
#include <vector>

#include "paddle_inference_api.h"

namespace {

const char kSeven[] =
    "  ##### "
    "     ## "
    "     #  "
    "  ##### "
    "   ##   "
    "   ##   "
    "   #    "
    "  ##    ";

void ReadDigit(const std::string& folder) {
  const auto predictor = paddle_infer::CreatePredictor(paddle_infer::Config(folder));
  predictor->RegisterOutputHook(
      [](const std::string& op, const std::string& /*name*/, const paddle::Tensor& tensor) {
        if (op.find("pd_op.conv2d:") != 0) return;
        std::cout << "a convolution made " << tensor.shape()[1] << " channels\n";
      });

  std::vector<float> image(64);
  std::transform(kSeven, kSeven + 64, image.begin(), [](char c) { return c == '#' ? 1.f : 0.f; });
  const auto input = predictor->GetInputHandle(predictor->GetInputNames()[0]);
  input->Reshape({1, 1, 8, 8});
  input->CopyFromCpu(image.data());

  predictor->Run();

  const auto output = predictor->GetOutputHandle(predictor->GetOutputNames()[0]);
  std::vector<float> scores(output->shape()[1]);
  output->CopyToCpu(scores.data());
  std::cout << "it is a " << std::max_element(scores.begin(), scores.end()) - scores.begin()
            << "\n";
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "usage: read_digit <folder of the digits model>\n";
    return 2;
  }
  try {
    ReadDigit(argv[1]);
  } catch (const std::exception& error) {
    std::cerr << error.what() << "\n";
    return 1;
  }
}
