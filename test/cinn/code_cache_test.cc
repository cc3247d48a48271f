#include "paddle/cinn/code_cache.h"

#include <fstream>
#include <thread>

#include "test/cinn/compiler_test.h"

namespace pir::cinn {
namespace {

namespace fs = std::filesystem;

class CodeCacheTest : public CompilerTest {
 protected:
  CodeCacheTest() {
    std::string name = testing::TempDir() + "code_cache_XXXXXX";
    folder = mkdtemp(name.data());
  }
  ~CodeCacheTest() override { fs::remove_all(folder); }

  std::vector<fs::path> Files() const { return {fs::directory_iterator(folder / "code"), {}}; }

  fs::path folder;
};

TEST_F(CodeCacheTest, GivesBackWhatWasStoredUnderTheSameKey) {
  const std::string code("a\0b\r\n", 5);
  CodeCache(folder).Store("key", code);
  EXPECT_EQ(CodeCache(folder).Load("key"), code);
  EXPECT_EQ(CodeCache(folder).Load("other"), std::nullopt);
  EXPECT_EQ(fs::status(folder / "code").permissions(), fs::perms::owner_all);
}

TEST_F(CodeCacheTest, AnyChangedOrMissingByteIsAMiss) {
  const CodeCache cache(folder);
  cache.Store("key", "some code");
  const fs::path file = Files().at(0);
  for (size_t i = 0, size = fs::file_size(file); i < size; ++i) {
    cache.Store("key", "some code");
    std::fstream(file, std::ios::in | std::ios::out).seekp(i).put('#');
    EXPECT_EQ(cache.Load("key"), std::nullopt) << "changed at " << i;
    cache.Store("key", "some code");
    fs::resize_file(file, i);
    EXPECT_EQ(cache.Load("key"), std::nullopt) << "cut at " << i;
  }
}

TEST_F(CodeCacheTest, AnotherKeysFileIsAMiss) {
  const CodeCache cache(folder);
  cache.Store("a", "first");
  cache.Store("b", "second");
  const std::vector<fs::path> files = Files();
  fs::copy_file(files[0], files[1], fs::copy_options::overwrite_existing);
  fs::remove(files[0]);
  EXPECT_FALSE(cache.Load("a") || cache.Load("b"));
}

TEST_F(CodeCacheTest, HoldsNothingWhereItCannotWrite) {
  std::ofstream(folder / "file") << "not a folder";
  const CodeCache beneath_a_file(folder / "file" / "cache"), nowhere(""), deleted(folder / "gone");
  fs::remove_all(folder / "gone");
  for (const CodeCache* cache : {&beneath_a_file, &nowhere, &deleted}) {
    cache->Store("key", "code");
    cache->Trim();
    EXPECT_EQ(cache->Load("key"), std::nullopt);
  }
}

TEST_F(CodeCacheTest, IgnoresAFolderThatOthersCanWriteTo) {
  CodeCache(folder).Store("key", "code");
  for (const fs::perms shared : {fs::perms::group_write, fs::perms::others_write}) {
    fs::permissions(folder / "code", fs::perms::owner_all | shared);
    EXPECT_EQ(CodeCache(folder).Load("key"), std::nullopt);
    CodeCache(folder).Store("other", "code");
    EXPECT_EQ(Files().size(), 1);
  }
}

TEST_F(CodeCacheTest, ConcurrentUsersSeeWholeFilesOrNone) {
  std::vector<std::thread> users;
  for (const char letter : {'a', 'b', 'c', 'd'}) {
    users.emplace_back([=, this] {
      const CodeCache cache(folder, /*capacity=*/30'000);
      for (int i = 0; i < 100; ++i) {
        cache.Store("key", std::string(20'000, letter));
        if (i % 10 == 0) cache.Trim();
        const std::optional<std::string> code = cache.Load("key");
        EXPECT_TRUE(!code || *code == std::string(20'000, code->at(0)));
      }
    });
  }
  for (std::thread& user : users) user.join();
  EXPECT_LE(Files().size(), 1);
}

TEST_F(CodeCacheTest, TrimmingDropsTheOldestAndOnlyItsOwnFiles) {
  const CodeCache cache(folder, /*capacity=*/400'000);
  std::ofstream(folder / "code" / "notes.txt") << "not code";
  for (int i = 0; i < 10; ++i) {
    for (const fs::path& file : Files()) {
      fs::last_write_time(file, fs::last_write_time(file) - std::chrono::hours(1));
    }
    cache.Store(StrCat(i), std::string(65'000, 'x'));
  }
  cache.Trim();
  EXPECT_TRUE(cache.Load("9"));
  EXPECT_FALSE(cache.Load("3"));
  EXPECT_TRUE(fs::exists(folder / "code" / "notes.txt"));
}

TEST_F(CodeCacheTest, TheDefaultFolderIsAbsoluteOrNone) {
  const auto given = [](const char* cache, const char* home) {
    const ScopedVariable first("XDG_CACHE_HOME", cache), second("HOME", home);
    return CodeCache::DefaultFolder();
  };
  EXPECT_EQ(given("/c", "/h"), "/c/paddle-ir");
  EXPECT_EQ(given("relative", "/h"), "/h/.cache/paddle-ir");
  EXPECT_EQ(given("", ""), "");
}

TEST_F(CodeCacheTest, CompilingReusesItsFilesRepairsThemAndKeepsTargetsApart) {
  Output(Op("relu", {Input("x")}));
  const auto compile = [&](const std::string& isa) {
    const ScopedVariable cap("FLAGS_max_cpu_isa", isa);
    PirInterpreter plan(LowerOptimised(program.Clone(), {.cache_dir = folder}));
    EXPECT_THAT(Numbers(plan.Run(Tensors{Vec({-1, 2})})[0]), ElementsAre(0, 2));
  };
  compile("");
  const fs::path file = Files().at(0);
  const uintmax_t size = fs::file_size(file);
  fs::last_write_time(file, fs::last_write_time(file) - std::chrono::hours(1));
  const fs::file_time_type written = fs::last_write_time(file);
  compile("");
  EXPECT_TRUE(fs::last_write_time(file) == written);

  fs::resize_file(file, size / 2);
  compile("");
  EXPECT_EQ(fs::file_size(file), size);

  for (const std::string& isa : HostIsas(true)) compile(isa);
  EXPECT_EQ(Files().size(), HostIsas(true).size());
}

}  // namespace
}  // namespace pir::cinn
