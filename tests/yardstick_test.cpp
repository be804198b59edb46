// Against the reference evaluator, on real worlds and on random packs.
#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "tests/support/dice.h"
#include "tests/support/fixtures.h"
#include "tests/support/random_json.h"

namespace tuff::test {
namespace {

using frontend::View;

struct RealWorld {
  std::string name;
  std::string game;
  std::string settings;
  std::vector<fs::path> packs;

  std::string gameFolder() const { return kShared / "vanilla" / game; }
  Loaded load(const std::string& function, View view = View::Chunk) const {
    return test::load({{packs, gameFolder()}, settings, function, {view}});
  }

  std::string askYardstick(int64_t seed, const std::vector<std::string>& question,
                           const std::string& input = "") const {
    std::vector<std::string> command{kShared / "yardstick/run", "--settings", settings,    "--seed",
                                     std::to_string(seed),      "--pack",     gameFolder()};
    for (const fs::path& pack : packs) command.insert(command.end(), {"--pack", pack});
    command.insert(command.end(), question.begin(), question.end());
    const Outcome outcome = run(command, input);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.out;
  }

  /// Compares both back ends in one view, at random positions and at the world's corners.
  void compare(const std::string& function, View view, Dice& dice, int count) const {
    const Loaded loaded = load(function, view);
    const int32_t top = loaded.shape.minY + loaded.shape.height - 1;
    std::vector<Position> positions{{30'000'000, top, -30'000'000}, {-30'000'000, loaded.shape.minY, 29'999'999}};
    while (std::ssize(positions) < count) positions.push_back(dice.position(loaded.shape.minY, top));
    std::string input;
    for (const Position& at : positions) input += fmt::format("{} {} {}\n", at.x, at.y, at.z);

    const int64_t seed = dice.seed();
    std::istringstream answers(askYardstick(seed, {view == View::Point ? "point" : "block", function}, input));
    std::vector<double> expected;
    for (std::string word; answers >> word;) expected.push_back(std::strtod(word.c_str(), nullptr));
    SCOPED_TRACE(fmt::format("{} in the {} view, seed {}", function, view == View::Point ? "point" : "chunk", seed));
    EXPECT_TRUE(sameBits(expected, pointsOf(interpreted(loaded.graph), positions, seed)));
    EXPECT_TRUE(sameBits(expected, pointsOf(compiled(loaded.graph, Goal::Points), positions, seed)));
  }
};

std::ostream& operator<<(std::ostream& stream, const RealWorld& world) { return stream << world.name; }

class RealWorlds : public testing::TestWithParam<RealWorld> {};

TEST_P(RealWorlds, MatchInBothViews) {
  REQUIRE_SHARED();
  Dice dice(11);
  const int format = frontend::Game::ofVersion(GetParam().game)->format;
  for (const frontend::RouterField& each : frontend::routerFields()) {
    if (!each.isIn(format)) continue;
    const std::string& field = each.name;
    const bool isMain = field == "final_density";
    const bool isConstant = GetParam().load(field).graph.size() == 1;
    if (isConstant) continue;
    GetParam().compare(field, View::Point, dice, rounds(isMain ? 1000 : 100));
    GetParam().compare(field, View::Chunk, dice, rounds(isMain ? 100 : 20));
  }
}

TEST_P(RealWorlds, MatchInSolidChunks) {
  REQUIRE_SHARED();
  const RealWorld& world = GetParam();
  const TempFolder cache;
  Dice dice(12);
  for (int round = 0; round < rounds(4); ++round) {
    const int64_t seed = dice.seed();
    const std::string x = std::to_string(round == 0 ? -1'875'000 : dice.coordinate() / 16);
    const std::string z = std::to_string(round == 0 ? 1'874'999 : dice.coordinate() / 16);
    const std::string expected = world.askYardstick(seed, {"chunk", "solid", x, z});
    for (const char* backend : {"jit", "interp"}) {
      std::vector<std::string> command{"chunk",
                                       "--game",
                                       world.gameFolder(),
                                       "--settings",
                                       world.settings,
                                       "--backend",
                                       backend,
                                       fmt::format("--seed={}", seed),
                                       fmt::format("--at={},{}", x, z)};
      command.insert(command.end(), world.packs.begin(), world.packs.end());
      EXPECT_TRUE(runTuff(command, "", cache.path()).out == expected) << testing::PrintToString(command);
    }
  }
}

TEST_P(RealWorlds, LoseNothingToPruning) {
  REQUIRE_SHARED();
  const Loaded world = GetParam().load("final_density");
  const Engine solid = compiled(world.graph, Goal::Solid);
  const Engine allSolid = compiled(world.graph, Goal::Solid, /*optimise=*/false);
  const Engine values = compiled(world.graph, Goal::Values);
  const Engine allValues = compiled(world.graph, Goal::Values, /*optimise=*/false);
  Dice dice(13);
  for (int round = 0; round < rounds(4); ++round) {
    const int64_t seed = dice.seed();
    const Box box = world.shape.chunks(dice.coordinate() / 16, dice.coordinate() / 16, 5, 5);
    const Box map{
        {roundDown(box.x.origin, 64), 12, dice.among({4, 7, 64})}, box.y, {roundDown(box.z.origin, 64), 12, 64}};
    const Box chunk = world.shape.chunks(box.x.origin / 16, box.z.origin / 16, 2, 1);
    SCOPED_TRACE(fmt::format("round {}", round));
    ASSERT_TRUE(solidOf(allSolid, box, seed) == solidOf(solid, box, seed));
    ASSERT_TRUE(heightsOf(allSolid, box, seed) == heightsOf(solid, box, seed));
    ASSERT_TRUE(heightsOf(allSolid, map, seed) == heightsOf(solid, map, seed));
    ASSERT_TRUE(sameBits(valuesOf(allValues, chunk, seed), valuesOf(values, chunk, seed)));
  }
}

std::vector<RealWorld> realWorlds() {
  std::vector<RealWorld> worlds{
      {"desert", "1.20.4", "arkdust:sarcon", {kShared / "packs/desert-oasis"}},
      {"tectonic", "1.21.4", "overworld", {kShared / "packs/tectonic-2.4.3", kShared / "packs/tectonic-defaults"}},
      {"old_overworld", "1.19.4", "overworld"},
      {"old_nether", "1.21.4", "nether"}};
  for (const char* settings :
       {"overworld", "amplified", "large_biomes", "nether", "end", "caves", "floating_islands"}) {
    worlds.push_back({settings, "26.2", settings});
  }
  return worlds;
}

INSTANTIATE_TEST_SUITE_P(, RealWorlds, testing::ValuesIn(realWorlds()),
                         [](const auto& test) { return test.param.name; });

TEST(RandomPacks, MatchInBothViews) {
  REQUIRE_SHARED();
  for (int round = 0; round < rounds(60); ++round) {
    Dice dice(round);
    const bool isNewest = dice.oneIn(2);
    const std::string json = randomJson(dice, isNewest ? 107 : 94, dice.between(2, 5));
    const TempFolder folder;
    const FileSet files{{functionFile("f"), json},
                        {"data/t/worldgen/noise/odd.json", R"({"firstOctave": -5, "amplitudes": [1, 0, -3.5]})"}};
    const RealWorld world{"random",
                          isNewest ? "26.2" : "1.21.11",
                          dice.among({"overworld", "caves", "end"}),
                          {folder.writeFolder("pack", files)}};
    SCOPED_TRACE(fmt::format("round {}: {}", round, json));
    world.compare("t:f", View::Point, dice, 200);
    world.compare("t:f", View::Chunk, dice, 4);
  }
}

}  // namespace
}  // namespace tuff::test
