#include <thread>

#include <csignal>
#include "tests/support/fixtures.h"

namespace tuff::test {
namespace {

class Cache : public testing::Test {
 protected:
  bool isHit(const std::string& script, const jit::Target& target = jit::Target::runnable()) {
    const Loaded loaded = loadLua("return " + script);
    const Engine engine(
        loaded.graph, {.pipeline = {.goal = Goal::Points}, .target = target, .cache = jit::KernelCache(folder.path())});
    const Position position{1, 2, 3};
    EXPECT_EQ(pointsOf(engine, {&position, 1})[0], valueAt(loaded, position));
    return engine.cameFromCache();
  }

  std::vector<fs::path> entries() const {
    std::vector<fs::path> paths;
    for (const fs::path& path : fs::directory_iterator(folder.path())) {
      if (path.filename().string().starts_with("llvmcache-")) paths.push_back(path);
    }
    return paths;
  }

  TempFolder folder;
};

TEST_F(Cache, HitsOnlyForTheSameCodeAndProcessor) {
  EXPECT_FALSE(isHit("df.noise('ice') + 1"));
  EXPECT_TRUE(isHit("df.noise('ice') + 1"));
  EXPECT_FALSE(isHit("df.noise('ice') + 2"));
  jit::Target other = jit::Target::runnable();
  other.cpu = other.triple.starts_with("x86_64") ? "x86-64" : "generic";
  EXPECT_FALSE(isHit("df.noise('ice') + 1", other));
}

TEST_F(Cache, RepairsDamagedEntries) {
  EXPECT_FALSE(isHit("df.y"));
  const fs::path entry = entries().at(0);
  const std::string whole = frontend::readFile(entry);
  std::string flipped = whole;
  flipped[whole.size() / 2] ^= 1;
  for (const std::string& damaged : {std::string(), whole.substr(0, 10), whole.substr(0, whole.size() - 1), flipped}) {
    folder.write(entry.filename(), damaged);
    EXPECT_FALSE(isHit("df.y"));
    EXPECT_TRUE(isHit("df.y"));
  }
}

TEST_F(Cache, StaysWithinItsCapacity) {
  const jit::KernelCache cache(folder.path(), 5000);
  for (int i = 0; i < 20; ++i) cache.store(std::to_string(i), std::string(1000, 'x'));
  EXPECT_EQ(entries().size(), 4);
}

TEST_F(Cache, OnlyMissesWhereItCannotWrite) {
  // Permissions would not stop root.
  const jit::KernelCache cache(folder.write("file", "") / "below");
  cache.store("key", "object");
  EXPECT_EQ(cache.find("key"), std::nullopt);
}

TEST_F(Cache, ServesSeveralProcessesAtOnce) {
  const std::vector<std::string> command{"eval", "--at=3,70,5"};
  const std::string expected = runTuff({"eval", "--at=3,70,5", "--backend", "interp"}).out;
  std::vector<std::jthread> threads(6);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int i = 0; i < 3; ++i) EXPECT_EQ(runTuff(command, "", folder.path()).out, expected);
    });
  }
  threads.clear();
  EXPECT_FALSE(fs::is_empty(folder.path() / "tuff"));
}

TEST(CacheOfAHost, LeavesItsSignalsAlone) {
  const TempFolder folder;
  const auto own = std::signal(SIGTERM, SIG_IGN);
  jit::KernelCache(folder.path()).store("a", "code");
  EXPECT_EQ(std::signal(SIGTERM, own), SIG_IGN);
}

}  // namespace
}  // namespace tuff::test
