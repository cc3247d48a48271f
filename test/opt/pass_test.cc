// Runs the cases in cases/*.pir, which docs/adding-a-pass.md describes.
#include <filesystem>
#include <fstream>
#include <set>

#include "paddle/cinn/compile_groups.h"
#include "test/opt/short_text.h"

namespace pir {
namespace {

struct Case {
  std::string name;  // The file's stem and the line.
  std::string title;
  std::string passes;
  std::string input;
  std::string expected;  // Empty if it is to stay unchanged.
};

void PrintTo(const Case& c, std::ostream* os) { *os << c.title; }

std::vector<Case> ReadCases() {
  std::vector<Case> cases;
  const std::set<std::filesystem::path> files(std::filesystem::directory_iterator("cases"), {});
  for (const std::filesystem::path& path : files) {
    std::ifstream file(path);
    std::string passes, line;
    std::string* part = nullptr;
    for (int number = 1; std::getline(file, line); ++number) {
      const std::string rest = line.substr(line.find(':') + 1);
      if (line.starts_with("// passes:")) {
        passes = rest;
      } else if (line.starts_with("// case:")) {
        part = &cases.emplace_back(Case{StrCat(path.stem().string(), "_", number), rest, passes})
                    .input;
      } else if (line.starts_with("// expect:")) {
        part = &cases.back().expected;
      } else if (!line.empty() && !line.starts_with("//")) {
        *part += line + '\n';
      }
    }
  }
  return cases;
}

// Does only what is left to do before a program can run.
Tensors Execute(const Program& program, const Tensors& inputs) {
  std::unique_ptr<Program> copy = program.Clone();
  if (!copy->block()->front().attribute("origin_id")) {
    cinn::CompileGroups(*copy);
    copy = PdOpLowerToKernelPass(*copy);
  }
  return PirInterpreter(std::move(copy)).Run(inputs);
}

class PassTest : public ShortTextTest, public testing::WithParamInterface<Case> {};

TEST_P(PassTest, GivesTheExpectedTextAndTheSameNumbers) {
  const Case& c = GetParam();
  Parse(c.input);
  Verify(program);
  Tensors inputs;
  for (const Operation* op : OpsNamed(program, "pd_op.data")) {
    Ints shape = DimsOf(op->result(0));
    std::ranges::replace(shape, -1, 5);
    inputs.push_back(RandomQuarters(random, DataTypeOf(op->result_type(0)), shape));
  }
  const Tensors before = Execute(program, inputs);
  const std::string expected = c.expected.empty() ? ShortText(program) : c.expected;

  const ScopedVariable no_cache("XDG_CACHE_HOME", "/dev/null");
  PassRegistry registry;
  RegisterPasses(registry);
  PassManager passes(context.get());
  std::istringstream names(c.passes);
  for (std::string name; names >> name;) passes.AddPass(registry.Get(name));
  ASSERT_TRUE(passes.Run(&program));

  EXPECT_TRUE(ShortText(program) == expected) << c.name << " gives:\n" << ShortText(program);
  const Tensors after = Execute(program, inputs);
  ASSERT_EQ(after.size(), before.size());
  for (size_t i = 0; i < after.size(); ++i) EXPECT_TRUE(IsClose(after[i], before[i], 1e-6));
}

INSTANTIATE_TEST_SUITE_P(Cases, PassTest, testing::ValuesIn(ReadCases()),
                         [](const auto& test) { return test.param.name; });

TEST(Pipeline, HasCasesForEveryPass) {
  for (const std::string& name : PassNames()) {
    EXPECT_TRUE(std::filesystem::exists("cases/" + name + ".pir")) << name;
  }
}

}  // namespace
}  // namespace pir
