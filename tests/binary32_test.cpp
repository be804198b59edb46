// Game 26.3.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <fstream>
#include <iterator>
#include <sstream>

#include "ir/formulas/elementary.h"
#include "tests/support/fixtures.h"
#include "tests/support/random_json.h"
#include "tools/coordinates.h"
#include "tools/counting.h"

namespace tuff::test {
namespace {

using frontend::View;
using testing::HasSubstr;

std::string game() { return kShared / "vanilla/26.3"; }

std::string fnvOf(std::span<const double> values) {
  uint64_t hash = 0xcbf29ce484222325;
  for (double value : values) {
    const auto bits = std::bit_cast<uint32_t>(static_cast<float>(value));
    for (int shift = 0; shift < 32; shift += 8) hash = (hash ^ (bits >> shift & 255)) * 0x100000001b3;
  }
  return fmt::format("{:016x}", hash);
}

ir::Graph vanilla(const std::string& settings, const std::string& function, const frontend::Question& question) {
  return load({{{}, game()}, settings, function.substr(function.starts_with("router.") ? 7 : 0), question}).graph;
}

TEST(Game26_3, EveryPointMatches) {
  REQUIRE_SHARED();
  const std::vector<TableRow> rows = gameValues("26.3/points.tsv");
  ASSERT_EQ(rows.size(), 171);
  std::map<std::string, std::array<Engine, 2>> engines;
  for (const TableRow& row : rows) {
    if (!engines.contains(row[1])) {
      const ir::Graph graph = vanilla(row[0], row[1], {View::Point});
      engines.emplace(row[1], std::array{interpreted(graph), compiled(graph, Goal::Points)});
    }
    const Position at{std::stoi(row[3]), std::stoi(row[4]), std::stoi(row[5])};
    const double expected = std::bit_cast<float>(static_cast<uint32_t>(std::stoul(row[6], nullptr, 16)));
    for (const Engine& engine : engines.at(row[1])) {
      EXPECT_TRUE(sameBits({&expected, 1}, pointsOf(engine, {&at, 1}, std::stoll(row[2]))))
          << testing::PrintToString(row);
    }
  }
}

TEST(Game26_3, EveryFunctionHashMatches) {
  REQUIRE_SHARED();
  std::vector<Position> grid;
  for (int x : {0, 1, 4, 7, 16, -13, 100, -400, 5000, -77777}) {
    for (int y : {-64, -33, 0, 40, 63, 80, 120, 200, 319}) {
      for (int z : {0, 5, -20, 37, 200, 12345}) grid.push_back({x, y, z});
    }
  }
  const std::vector<TableRow> rows = gameValues("26.3/function_hashes.tsv");
  ASSERT_EQ(rows.size(), 157);
  for (const TableRow& row : rows) {
    const bool isPoint = row[3] == "point";
    const std::vector<int32_t> n = tools::parseCoordinates(row[4]).value_or(std::vector(9, 1));
    const Box box{{n[3], n[0], n[6]}, {n[4], n[1], n[7]}, {n[5], n[2], n[8]}};
    const ir::Graph graph = vanilla(row[0], row[1], {isPoint ? View::Point : View::Volume, box});
    for (const Engine& engine : {interpreted(graph), compiled(graph, isPoint ? Goal::Points : Goal::Values)}) {
      const int64_t seed = std::stoll(row[2]);
      EXPECT_EQ(fnvOf(isPoint ? pointsOf(engine, grid, seed) : valuesOf(engine, box, seed)), row[5])
          << testing::PrintToString(row);
    }
  }
}

TEST(Game26_3, EveryChunkMatches) {
  REQUIRE_SHARED();
  const std::vector<TableRow> rows = gameValues("26.3/chunks.tsv");
  ASSERT_EQ(rows.size(), 31);
  std::map<std::string, std::array<Engine, 3>> engines;
  for (const TableRow& row : rows) {
    const int32_t width = std::stoi(row[4]);
    const Box box{{std::stoi(row[2]), width},
                  load({{{}, game()}, row[0], "depth"}).shape.filledRows(),
                  {std::stoi(row[3]), width}};
    const std::string key = width == kChunkWidth ? row[0] : row[2];
    if (!engines.contains(key)) {
      const ir::Graph graph =
          vanilla(row[0], "final_density", {width == kChunkWidth ? View::Chunk : View::Volume, box});
      engines.emplace(key, std::array{interpreted(graph), compiled(graph, Goal::Values), compiled(graph, Goal::Solid)});
    }
    const auto& [interpreter, values, solid] = engines.at(key);
    const int64_t seed = std::stoll(row[1]);
    EXPECT_EQ(fnvOf(valuesOf(interpreter, box, seed)), row[5]) << testing::PrintToString(row);
    const std::vector<double> densities = valuesOf(values, box, seed);
    EXPECT_EQ(fnvOf(densities), row[5]) << testing::PrintToString(row);
    EXPECT_EQ(tools::countBits(solidOf(solid, box, seed)), tools::countAboveZero(densities));
  }
}

TEST(Game26_3, LosesNothingToPruning) {
  REQUIRE_SHARED();
  Dice dice(3);
  for (const char* settings : {"overworld", "amplified", "nether", "end", "floating_islands"}) {
    const Loaded world = load({{{}, game()}, settings});
    const Engine pruned = compiled(world.graph, Goal::Solid);
    const Engine unpruned = compiled(world.graph, Goal::Solid, /*optimise=*/false);
    for (int round = 0; round < rounds(4); ++round) {
      const int64_t seed = dice.seed();
      const Box box = world.shape.chunks(dice.coordinate() / 16, dice.coordinate() / 16, 5, 5);
      ASSERT_TRUE(solidOf(unpruned, box, seed) == solidOf(pruned, box, seed)) << settings << " round " << round;
      ASSERT_TRUE(heightsOf(unpruned, box, seed) == heightsOf(pruned, box, seed)) << settings << " round " << round;
    }
  }
}

TEST(Game26_3, BuiltInNoisesAreTheGames) {
  REQUIRE_SHARED();
  const TempFolder folder;
  frontend::Workspace workspace({{}, game()});
  for (const std::string& id : workspace.resources().list(frontend::kNoises)) {
    const fs::path script =
        folder.write("f.lua", fmt::format("local df = require 'tuff' df.game '26.3' return df.noise '{}'", id));
    const std::vector<Position> at{{1234, 56, -789}, {-5, 0, 7}, {99999, 300, 3}};
    EXPECT_TRUE(sameBits(pointsOf(interpreted(load({{{script}, game()}}).graph), at),
                         pointsOf(interpreted(load({{{script}}}).graph), at)))
        << id;
  }
}

Loaded loadLater(const std::string& json, const frontend::Question& question) {
  const TempFolder folder;
  const FileSet files{
      {"pack.mcmeta", R"({"pack": {"min_format": 121, "max_format": 121}})"},
      {functionFile("f"), json},
      {"data/t/worldgen/noise/odd.json",
       R"({"base_octave": -5, "octave_count": 3, "amplitude_modifiers": [1, 0, 3.5], "normalize": false})"}};
  return load({{{folder.writeFolder("pack", files)}}, {}, "t:f", question});
}

TEST(Game26_3, RandomPacksGiveTheSameBitsOnBothBackEnds) {
  for (int round = 0; round < rounds(40); ++round) {
    Dice dice(round);
    const std::string json = randomJson(dice, frontend::kFormat26_3, dice.between(2, 4));
    const Box box{{dice.coordinate(), 5, dice.among({1, 1, 4})}, {dice.between(-64, 80), 21}, {dice.coordinate(), 4}};
    const ir::Graph graph = loadLater(json, {dice.among({View::Point, View::Chunk, View::Volume}), box}).graph;
    SCOPED_TRACE(fmt::format("round {}: {}", round, json));
    ASSERT_TRUE(sameBits(valuesOf(interpreted(graph), box), valuesOf(compiled(graph, Goal::Values), box)));
    ASSERT_EQ(solidOf(interpreted(graph), box), solidOf(compiled(graph, Goal::Solid), box));
  }
}

double narrowAt(const std::string& expression, Position position = {}, View view = View::Chunk) {
  return valueAt(loadLua("df.game '26.3' local y = df.y return " + expression, view), position);
}

TEST(Game26_3, ASecondLatticeGivesWhatItWouldAlone) {
  const Box box{{-21, 23}, {-64, 40}, {3, 2}};
  for (const char* cells : {"8, 4", "3, 12", "1, 1"}) {
    const auto values = [&](const std::string& rest) {
      return valuesOf(
          compiled(loadLua(fmt::format("df.game '26.3' local f = df.interpolated(df.noise 'ice', {}) return {}", cells,
                                       rest))
                       .graph,
                   Goal::Values),
          box);
    };
    EXPECT_TRUE(sameBits(values("f"),
                         values("df.range_choice(df.interpolated(df.old_blended_noise(1, 1, 1, 1, 1)), -9, 9, f, 0)")))
        << cells;
  }
}

TEST(Game26_3, TheModesDifferWhereTheGamesDo) {
  EXPECT_EQ(narrowAt("y * df.reciprocal(y)", {}, View::Point), 0);
  EXPECT_TRUE(std::isnan(narrowAt("y * df.reciprocal(y)")));
  EXPECT_EQ(narrowAt("df.min(y, df.sqrt(y))", {0, -4, 0}, View::Point), -4);
  EXPECT_TRUE(std::isnan(narrowAt("df.max(y, df.sqrt(y))", {0, -4, 0}, View::Point)));
  EXPECT_EQ(narrowAt("df.max(y, df.sqrt(y))", {0, -4, 0}), -4);
  EXPECT_EQ(narrowAt("y / 3", {0, 5, 0}), 5 * (1 / 3.0F));
  EXPECT_EQ(narrowAt("y / df.cache(3)", {0, 5, 0}), 5 / 3.0F);
}

TEST(Game26_3, NewTypesFollowTheirDefinitions) {
  const Position p{-7, 5, 4};
  for (const auto& [expression, expected] :
       std::vector<std::pair<std::string, double>>{{"df.floor(df.x, 4)", -8},
                                                   {"df.ceil(df.x, 4)", -4},
                                                   {"df.truncate(df.x, 4)", -4},
                                                   {"df.round(df.x / 2)", -3},
                                                   {"df.floor(y / 2, 0)", 2.5},
                                                   {"df.sign(df.x)", -1},
                                                   {"df.lerp(y, 1, 3)", 11},
                                                   {"df.pow(df.x, y)", -16807},
                                                   {"df.pow(4092 + y, df.z - 2)", 16785408},
                                                   {"df.log(y)", ir::toF32(std::log(5.0))},
                                                   {"df.gradient('x', 0, 4, 0, 8, 'repeat')", 2},
                                                   {"df.gradient('y', 0, 4, 0, 8, 'mirrored_repeat')", 6},
                                                   {"df.gradient('z', 8, 0, 0, 8)", 4},
                                                   {"df.distance_to_point({ 0, 0, 0 }, 'manhattan')", 16},
                                                   {"df.distance_to_point({ 0, 0, 0 }, 'chebyshev')", 7},
                                                   {"df.slice(y + df.z, 'y', 30)", 34}}) {
    EXPECT_EQ(narrowAt(expression, p), expected) << expression;
  }
  EXPECT_NEAR(narrowAt("df.sin(y * 200) + df.exp(y)", p), std::sin(1000) + std::exp(5), 1e-4);
  EXPECT_THAT(errorOf([] { loadLua("return df.slice(df.y, 'y', 0)"); }), HasSubstr("df.game \"26.3\""));
  EXPECT_THAT(errorOf([] { loadLua("local f = df.y + 1 df.game '26.3' return f"); }), HasSubstr("before any function"));
}

TEST(Game26_3, PowersAndLogarithmsRoundAsTheLibrarysDo) {
  Dice dice(1);
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  const auto pick = [&](double spread) {
    return dice.oneIn(5) ? dice.among({0.0F, -0.0F, 1e-45F, 3e38F, -3.0F, 2.0F, 0.5F, 65.0F, kInfinity, -kInfinity,
                                       std::nanf("")})
                         : static_cast<float>(std::exp(dice.real(-spread, spread)) * dice.among({1, 1, -1}));
  };
  const auto same = [](double expected, double actual) {
    return std::isnan(expected)
               ? std::isnan(actual)
               : std::bit_cast<uint32_t>(ir::toF32(expected)) == std::bit_cast<uint32_t>(ir::toF32(actual));
  };
  for (int round = 0; round < rounds(50'000); ++round) {
    const double base = pick(20);
    const double exponent = pick(2);
    ASSERT_TRUE(same(std::pow(base, exponent), ir::power(base, exponent))) << base << " ^ " << exponent;
    ASSERT_TRUE(same(std::log(base), ir::logarithm(base))) << base;
  }
}

}  // namespace

}  // namespace tuff::test
