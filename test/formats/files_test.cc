#include <sys/stat.h>

#include <filesystem>
#include <fstream>
#include <random>
#include <thread>

#include "paddle/dialect/op/parameters.h"
#include "paddle/formats/limits.h"
#include "test/formats/model_files.h"

namespace pir::testing {
namespace {

namespace fs = std::filesystem;

// Both give the weight, which is `size` long, as their output.
std::string JsonProgram(int64_t size, const std::string& weight = "w") {
  return json::File({json::Weight(1, weight, {size}), json::Fetch(1)});
}
std::string LegacyProgram(int64_t size, const std::string& weight = "w") {
  return legacy::File({legacy::Block().Weight(weight, {size}).Fetch(weight)});
}

std::string Filled(int64_t size, float value) { return Record({size}, std::vector(size, value)); }

double FirstWeight(const ModelSource& source) {
  return GetParameter(*Load(source), "w").At(0).ToDouble();
}

class Files : public ::testing::Test {
 protected:
  static constexpr int64_t kLarge = kMaxResidentBytes / sizeof(float) + 1;

  void SetUp() override {
    std::string path = fs::temp_directory_path() / "模型 é XXXXXX";
    ASSERT_NE(mkdtemp(path.data()), nullptr);
    folder_ = path;
  }
  void TearDown() override { fs::remove_all(folder_); }

  fs::path Write(const std::string& name, const std::string& bytes) {
    std::ofstream(folder_ / name, std::ios::binary) << bytes;
    return folder_ / name;
  }
  ModelSource Open(const std::string& program, const std::string& weights) {
    return ModelSource::FromFiles(Write("program", program), Write("weights", weights));
  }
  void ExpectError(const std::string& program, const std::string& weights, const char* culprit,
                   const char* message) {
    EXPECT_THAT([&] { Load(Open(program, weights)); },
                ThrowsMessage<FileError>(
                    AllOf(HasSubstr((folder_ / culprit).string() + ": "), HasSubstr(message))));
  }

  fs::path folder_;
};

TEST_F(Files, SaysWhatIsWrongAndWhere) {
  const std::string pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n";
  const std::string weights = Filled(4, 1);
  for (const std::string& program : {JsonProgram(4), LegacyProgram(4)}) {
    EXPECT_EQ(FirstWeight(Open(program, weights)), 1);
    ExpectError("", weights, "program", "empty");
    ExpectError(program, "", "weights", "empty");
    ExpectError(pointer, weights, "program", "Git LFS");
    ExpectError(program, pointer, "weights", "Git LFS");
    ExpectError(program.substr(0, program.size() - 5), weights, "program", "cut short");
    ExpectError(program, weights.substr(0, weights.size() - 5), "weights", "cut short");
    ExpectError(weights, program, "program", "swapped");
    ExpectError(program, program, "weights", "not a weights file");
    ExpectError(program, Filled(5, 1), "weights", "w has the shape [5] instead of [4]");
    ExpectError(program, weights + weights, "weights", "more than 1 tensors");
    ExpectError(program, Record({int64_t{1} << 40}, {}), "weights", "cut short");
    ExpectError(program, Record({int64_t{1} << 40, int64_t{1} << 40}, {}), "weights", "impossible");
  }
  ExpectError(R"({"model_name": "det"})", weights, "program", "not a Paddle program");
  ExpectError("Global:\n  model_name: det\n", weights, "program", "not a Paddle program");
}

TEST_F(Files, RefusesMoreOpsThanTheLimit) {
  ExpectError(json::File(json::Items(kMaxOps + 1, "{}")), "", "program", "more than 250000 ops");
  legacy::Block half;
  for (size_t i = 0; i <= kMaxOps / 2; ++i) half.Op("relu", {}, {});
  ExpectError(legacy::File({half, half}), "", "program", "more than 250000 ops");
}

TEST_F(Files, AWeightsFileIsNeededOnlyForWeights) {
  const fs::path missing = folder_ / "missing";
  const fs::path plain = Write("plain", json::File({json::Data(1, "x"), json::Fetch(1)}));
  const fs::path weighted = Write("weighted", JsonProgram(1));
  EXPECT_EQ(Load(ModelSource::FromFiles(plain, missing))->parameters_num(), 0);
  EXPECT_THAT([&] { Load(ModelSource::FromFiles(weighted, missing)); },
              ThrowsMessage<FileError>(HasSubstr(missing.string())));
  EXPECT_THAT([&] { Load(ModelSource::FromFiles(weighted, "")); },
              ThrowsMessage<FileError>(HasSubstr("no weights file")));
  EXPECT_THAT([&] { ModelSource::FromFiles(missing, ""); },
              ThrowsMessage<FileError>(HasSubstr(missing.string())));
}

TEST_F(Files, DoesNotWaitForAPipe) {
  ASSERT_EQ(mkfifo((folder_ / "pipe").c_str(), 0600), 0);
  EXPECT_THAT([&] { ModelSource::FromFiles(folder_ / "pipe", ""); },
              ThrowsMessage<FileError>(HasSubstr("not a regular file")));
}

TEST_F(Files, AStoredShapeMayDifferInUnitAxes) {
  EXPECT_EQ(FirstWeight(Open(LegacyProgram(2), Record({1, 2}, {3, 4}))), 3);
}

TEST_F(Files, ReadsAFileForEachWeight) {
  Write("w", Filled(2, 7));
  EXPECT_EQ(FirstWeight(ModelSource::FromFiles(Write("__model__", LegacyProgram(2)), folder_)), 7);
  for (const std::string& name :
       {"../" + (folder_.filename() / "w").string(), (folder_ / "w").string()}) {
    const fs::path program = Write("__model__", LegacyProgram(2, name));
    EXPECT_THAT([&] { Load(ModelSource::FromFiles(program, folder_)); },
                ThrowsMessage<FileError>(HasSubstr("outside the folder")));
  }
}

TEST_F(Files, ASmallModelOutlivesItsFiles) {
  const ModelSource source = Open(JsonProgram(4), Filled(4, 1));
  EXPECT_EQ(FirstWeight(source), 1);
  Open("overwritten", "overwritten");
  EXPECT_EQ(FirstWeight(source), 1);
}

TEST_F(Files, ALargeModelMayBeDeletedButNotOverwritten) {
  const ModelSource source = Open(JsonProgram(kLarge), Filled(kLarge, 1));
  EXPECT_EQ(FirstWeight(source), 1);
  fs::remove(folder_ / "program");
  EXPECT_EQ(FirstWeight(source), 1);
  for (const std::string& bytes : {Filled(kLarge, 2), std::string("short")}) {
    const fs::path weights = Write("weights", bytes);
    EXPECT_THAT(
        [&] { Load(source); },
        ThrowsMessage<FileError>(HasSubstr(weights.string() + ": the file was overwritten")));
  }
}

TEST_F(Files, ThreadsMayShareASource) {
  const ModelSource source = Open(LegacyProgram(4), Filled(4, 3));
  std::vector<std::jthread> threads;
  for (int i = 0; i < 4; ++i) threads.emplace_back([&] { EXPECT_EQ(FirstWeight(source), 3); });
}

TEST(Damage, IsLoadedOrRefusedWithAnError) {
  const std::string loop =
      json::Region({json::Op("1.add_", {-1, 2}, {4}), json::Op("1.less_than", {4, 2}, {5}),
                    json::Op("2.yield", {5, 4}, {})},
                   {-1});
  const std::string programs[] = {
      json::File({json::Data(1, "c", "bool"), json::Weight(2, "w", {4}),
                  json::Op("1.while", {1, 2}, {3}, {}, {loop}), json::Fetch(3)}),
      legacy::File({legacy::Block()
                        .Feed("c", 0, {1}, legacy::kBool)
                        .Weight("w", {4})
                        .Fill("x", 1)
                        .While("c", 1)
                        .Fetch("x"),
                    legacy::Block()
                        .Binary("elementwise_add", "x", "w", "x")
                        .Binary("less_than", "x", "w", "c")})};
  std::mt19937 random(1);
  for (const std::string& intact : programs) {
    int refused = 0;
    for (int i = 0; i < 300; ++i) {
      std::string program = intact, weights = Filled(4, 1);
      std::string& victim = i % 5 == 0 ? weights : program;
      victim[random() % victim.size()] ^= 1 << random() % 8;
      try {
        Load(program, weights);
      } catch (const FileError&) {
        ++refused;
      } catch (const Unimplemented&) {
        ++refused;
      }
    }
    EXPECT_GT(refused, 100);
  }
}

}  // namespace
}  // namespace pir::testing
