#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fstream>
#include <iterator>
#include <numeric>
#include <random>
#include <thread>

#include "paddle/include/paddle_inference_api.h"

namespace paddle_infer {
namespace {

using Floats = std::vector<float>;
using testing::ElementsAre;
using testing::HasSubstr;

const std::string kDigits = "../../examples/digits";

auto Fails(const std::string& words) {
  return testing::ThrowsMessage<std::exception>(HasSubstr(words));
}

auto Near(const Floats& wanted) { return testing::Pointwise(testing::FloatNear(1e-5f), wanted); }

Floats Image(int seed) {
  std::mt19937 random(seed);
  Floats image(64);
  for (float& pixel : image) pixel = std::uniform_real_distribution<float>()(random);
  return image;
}

std::unique_ptr<Tensor> Output(Predictor& predictor) {
  return predictor.GetOutputHandle(predictor.GetOutputNames()[0]);
}

Floats Infer(Predictor& predictor, const Floats& image) {
  const auto input = predictor.GetInputHandle("image");
  input->Reshape({1, 1, 8, 8});
  input->CopyFromCpu(image.data());
  EXPECT_TRUE(predictor.Run());
  Floats scores(10);
  Output(predictor)->CopyToCpu(scores.data());
  return scores;
}

class ApiTest : public testing::Test {
 protected:
  Config config_{kDigits};
  Predictor predictor_{config_};
};

TEST_F(ApiTest, DescribesAndRunsTheModel) {
  EXPECT_THAT(predictor_.GetInputNames(), ElementsAre("image"));
  EXPECT_THAT(predictor_.GetInputTensorShape()["image"], ElementsAre(-1, 1, 8, 8));
  EXPECT_EQ(predictor_.GetInputTypes()["image"], DataType::FLOAT32);
  EXPECT_THAT(Output(predictor_)->shape(), ElementsAre(0));
  const Floats scores = Infer(predictor_, Image(0));
  EXPECT_NEAR(std::reduce(scores.begin(), scores.end()), 1, 1e-5);
  EXPECT_THAT(Output(predictor_)->shape(), ElementsAre(1, 10));
  EXPECT_EQ(predictor_.fallback_count(), 0);
}

TEST_F(ApiTest, EveryWayToNameTheModelGivesTheSameAnswer) {
  const auto read = [](const std::string& path) {
    std::ifstream file(path, std::ios::binary);
    return std::string(std::istreambuf_iterator<char>(file), {});
  };
  const std::string program = kDigits + "/inference.json";
  const std::string weights = kDigits + "/inference.pdiparams";
  std::vector<Config> configs = {Config(program, weights), Config(kDigits, "inference"), Config()};
  const std::string text = read(program);
  const std::string data = read(weights);
  configs.back().SetModelBuffer(text.data(), text.size(), data.data(), data.size());
  for (const Config& config : configs) {
    EXPECT_EQ(Infer(*CreatePredictor(config), Image(0)), Infer(predictor_, Image(0)));
  }
}

TEST_F(ApiTest, ACopyOfAConfigIsIndependent) {
  Config copy = config_;
  copy.SwitchIrOptim(false);
  copy.pass_builder()->DeletePass(copy.pass_builder()->AllPasses()[0]);
  EXPECT_TRUE(config_.ir_optim());
  EXPECT_LT(copy.pass_builder()->AllPasses().size(), config_.pass_builder()->AllPasses().size());
  EXPECT_THAT(copy.Summary(), HasSubstr("ir_optim: false"));
}

TEST_F(ApiTest, MistakesThrowAndLeaveThePredictorUsable) {
  const auto input = predictor_.GetInputHandle("image");
  std::vector<double> doubles(64);
  EXPECT_THAT([] { Config("nowhere.json", ""); }, Fails("nowhere.json"));
  EXPECT_THAT([] { CreatePredictor(Config()); }, Fails("no model"));
  EXPECT_THAT([&] { config_.EnableXpu(0, true); }, Fails("XPU"));
  EXPECT_THAT([&] { predictor_.GetInputHandle("img"); }, Fails("img"));
  EXPECT_THAT([&] { predictor_.Run(); }, Fails("has not been set"));
  EXPECT_THAT([&] { input->CopyFromCpu(doubles.data()); }, Fails("Reshape"));
  input->Reshape({1, 1, -8, 8});
  EXPECT_THAT([&] { input->CopyFromCpu(doubles.data()); }, Fails("negative"));
  input->Reshape({1, 1, 8, 8});
  EXPECT_THAT([&] { input->CopyFromCpu<float>(nullptr); }, Fails("null"));
  input->CopyFromCpu(doubles.data());
  EXPECT_THAT([&] { predictor_.Run(); }, Fails("float64"));
  EXPECT_EQ(Infer(predictor_, Image(0)), Infer(*predictor_.Clone(), Image(0)));
  EXPECT_THAT([&] { Output(predictor_)->CopyToCpu(doubles.data()); }, Fails("float32"));
}

TEST_F(ApiTest, ExternalBuffersAreReadAndWrittenByEachRun) {
  const auto plain = predictor_.Clone();
  Floats image(64);
  Floats scores(10);
  predictor_.GetInputHandle("image")->ShareExternalData(image.data(), {1, 1, 8, 8},
                                                        PlaceType::kCPU);
  Output(predictor_)->ShareExternalData(scores.data(), {1, 10}, PlaceType::kCPU);
  for (int seed : {1, 2}) {
    std::ranges::copy(Image(seed), image.begin());
    predictor_.Run();
    EXPECT_EQ(scores, Infer(*plain, Image(seed)));
    EXPECT_EQ(image, Image(seed));
  }
  Output(predictor_)->ShareExternalData(scores.data(), {1, 9}, PlaceType::kCPU);
  EXPECT_THAT([&] { predictor_.Run(); }, Fails("does not fit"));
}

TEST_F(ApiTest, HooksSeeTensorsUntilRemoved) {
  std::vector<paddle::Tensor> inputs;
  std::vector<paddle::Tensor> outputs;
  std::vector<paddle::Tensor> tapped;
  const auto into = [](std::vector<paddle::Tensor>& seen) {
    return [&seen](auto&, auto&, const paddle::Tensor& tensor) { seen.push_back(tensor); };
  };
  const auto values = [](const paddle::Tensor& tensor) {
    return Floats(tensor.data<float>(), tensor.data<float>() + tensor.numel());
  };
  const HookHandle on_input = predictor_.RegisterInputHook(into(inputs));
  const HookHandle on_output = predictor_.RegisterOutputHook(into(outputs));
  const Floats scores = Infer(predictor_, Image(0));
  on_input.Remove();
  on_output.Remove();
  const size_t count = outputs.size();
  predictor_.RegisterOutputHook(into(tapped), {outputs.back().name()});
  const Floats next = Infer(predictor_, Image(1));

  EXPECT_EQ(outputs.size(), count);
  EXPECT_EQ(values(inputs.front()), Image(0));
  EXPECT_EQ(values(outputs.back().copy_to(paddle::CPUPlace(), true)), scores);
  ASSERT_EQ(tapped.size(), 1);
  EXPECT_THAT(values(tapped[0]), Near(next));
  EXPECT_EQ(tapped[0].dtype(), paddle::DataType::FLOAT32);
  EXPECT_THAT([&] { tapped[0].data<int32_t>(); }, Fails("int32"));
}

TEST_F(ApiTest, AHooksExceptionComesOutAsItself) {
  struct Stop {};
  predictor_.RegisterOutputHook([](auto&&...) { throw Stop(); });
  EXPECT_THROW(Infer(predictor_, Image(0)), Stop);
}

TEST_F(ApiTest, ThreadsGetTheirOwnAnswersFromASharedPredictorOrAPool) {
  constexpr int kThreads = 4;
  services::PredictorPool pool(config_, kThreads);
  std::vector<std::jthread> threads;
  for (int i = 0; i < kThreads; ++i) {
    threads.emplace_back([&, i] {
      for (int seed = 20 * i; seed < 20 * (i + 1); ++seed) {
        EXPECT_EQ(Infer(predictor_, Image(seed)), Infer(*pool.Retrieve(i), Image(seed)));
        predictor_.TryShrinkMemory();
      }
    });
  }
}

}  // namespace
}  // namespace paddle_infer
