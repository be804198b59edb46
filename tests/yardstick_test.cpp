// Against the reference evaluator, on real worlds and on random packs.
#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "frontend/schema.h"
#include "tests/support/dice.h"
#include "tests/support/fixtures.h"

namespace tuff::test {
namespace {

using ir::View;

struct RealWorld {
  std::string name;
  std::string game;
  std::string settings;
  std::vector<fs::path> packs;

  std::string gameFolder() const { return kShared / "vanilla" / game; }
  Loaded load(const std::string& function) const { return test::load({{packs, gameFolder()}, settings, function}); }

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
    const Loaded loaded = load(function);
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
    EXPECT_TRUE(sameBits(expected, pointsOf(interpreted(loaded.graph, view), positions, seed)));
    EXPECT_TRUE(sameBits(expected, pointsOf(compiled(loaded.graph, Goal::Points, view), positions, seed)));
  }
};

std::ostream& operator<<(std::ostream& stream, const RealWorld& world) { return stream << world.name; }

class RealWorlds : public testing::TestWithParam<RealWorld> {};

TEST_P(RealWorlds, MatchInBothViews) {
  REQUIRE_SHARED();
  Dice dice(11);
  const bool hasSurfaceLevel = GetParam().game.starts_with("26.");
  for (const std::string& field : frontend::routerFields()) {
    if (field == (hasSurfaceLevel ? "initial_density_without_jaggedness" : "preliminary_surface_level")) continue;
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
  const tools::Engine solid = compiled(world.graph, Goal::Solid);
  const tools::Engine allSolid = compiled(world.graph, Goal::Solid, View::Chunk, /*optimise=*/false);
  const tools::Engine values = compiled(world.graph, Goal::Values);
  const tools::Engine allValues = compiled(world.graph, Goal::Values, View::Chunk, /*optimise=*/false);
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

/// Functions of every type, from their schemas.
class JsonGenerator {
 public:
  JsonGenerator(Dice& dice, int format) : dice_(dice), format_(format) {}

  /// Any type but `cache_2d`, which has no one value in the game if its argument depends on y.
  std::string function(int depth) {
    using enum frontend::FunctionType;
    if (dice_.oneIn(depth > 0 ? 12 : 3)) return number();
    const frontend::Schema schema =
        dice_.among(dice_.oneIn(3) ? frontend::schemas().subspan(1, 4) : frontend::schemas());
    const bool hasOperands =
        std::ranges::count(schema.fields, frontend::Field::Kind::Function, &frontend::Field::kind) > 0 ||
        schema.type == Spline;
    const bool isSlow = schema.type == EndIslands || schema.type == FindTopSurface;
    if (format_ < schema.firstFormat || format_ > schema.lastFormat || hasOperands != (depth > 0) ||
        schema.type == Cache2d || (isSlow && !dice_.oneIn(6))) {
      return function(depth);
    }
    std::string json = fmt::format(R"({{"type": "{}")", schema.name);
    for (const frontend::Field& field : schema.fields) {
      json += fmt::format(R"(, "{}": {})", field.key, value(field, depth));
    }
    return json + "}";
  }

 private:
  std::string number() {
    return fmt::format("{}", dice_.oneIn(4) ? dice_.among({0.0, 1.0, -1.0}) : dice_.real(-1.5, 1.5));
  }

  std::string spline(int depth) {
    std::vector<std::string> points(dice_.between(1, 4));
    for (std::string& point : points) {
      const std::array numbers{number(), number(), depth > 1 && dice_.oneIn(3) ? spline(depth - 1) : number()};
      point = fmt::format(R"({{"location": {}, "derivative": {}, "value": {}}})", numbers[0], numbers[1], numbers[2]);
    }
    return fmt::format(R"({{"coordinate": {}, "points": [{}]}})", function(depth - 1), fmt::join(points, ", "));
  }

  std::string value(const frontend::Field& field, int depth) {
    using enum frontend::Field::Kind;
    if (field.key == "upper_bound") {
      return fmt::format(R"({{"type": "clamp", "min": 20, "max": 40, "input": {}}})", function(0));
    }
    if (field.key.ends_with("_y") && field.kind == Number) return std::to_string(dice_.between(-64, 320));
    switch (field.kind) {
      case Function: return function(depth - 1);
      case Functions:
        return fmt::format("[{}]", fmt::join(std::array{function(depth - 1), function(depth - 1), function(0)}, ", "));
      case Numbers: return "[-0.2, 0.3]";
      case Integer: return std::to_string(dice_.between(8, 16));
      case Noise: return dice_.among({R"("ice")", R"("t:odd")", R"("offset")"});
      case Rarity: return dice_.among({R"("type_1")", R"("type_2")"});
      case Spline: return spline(depth);
      default: return field.least > 0 ? fmt::format("{}", dice_.real(1, 8)) : number();
    }
  }

  Dice& dice_;
  int format_;
};

TEST(RandomPacks, MatchInBothViews) {
  REQUIRE_SHARED();
  for (int round = 0; round < rounds(60); ++round) {
    Dice dice(round);
    const bool isNewest = dice.oneIn(2);
    const std::string json = JsonGenerator(dice, isNewest ? 107 : 94).function(dice.between(2, 5));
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
