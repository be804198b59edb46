// Against values dumped from the game, and packs that expose known faults.
#include <fmt/format.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "ir/printer.h"
#include "runtime/seed.h"
#include "tests/support/fixtures.h"

namespace tuff::test {
namespace {

using frontend::View;

TEST(GameValues, EveryPointMatches) {
  REQUIRE_SHARED();
  std::ifstream file(kShared / "game-values/points.tsv");
  std::string header;
  std::getline(file, header);
  std::istringstream words(header);
  const std::vector<std::string> names(std::next(std::istream_iterator<std::string>(words), 3), {});
  std::vector<Position> positions;
  std::vector<std::vector<double>> expected(names.size());
  for (Position at; file >> at.x >> at.y >> at.z; positions.push_back(at)) {
    for (std::vector<double>& column : expected) file >> column.emplace_back();
  }
  ASSERT_EQ(names.size(), 12);
  ASSERT_GT(positions.size(), 7000);

  for (const char* version : {"1.21.4", "26.2"}) {
    for (size_t i = 0; i < names.size(); ++i) {
      const ir::Graph graph = load({{{}, vanillaFolder(version)}, {}, names[i], {View::Point}}).graph;
      EXPECT_TRUE(sameBits(expected[i], pointsOf(interpreted(graph), positions))) << version << ' ' << names[i];
      EXPECT_TRUE(sameBits(expected[i], pointsOf(compiled(graph, Goal::Points), positions)))
          << version << ' ' << names[i];
    }
  }
}

TEST(Cases, EveryExpectationHolds) {
  REQUIRE_SHARED();
  int checked = 0;
  for (const fs::path& folder : fs::directory_iterator(kShared / "cases")) {
    if (!fs::is_directory(folder)) continue;
    const auto file = nlohmann::json::parse(std::ifstream(folder / "expect.json"));
    for (const nlohmann::json& check : file.at("checks")) {
      if (!check.contains("expect")) continue;
      SCOPED_TRACE(folder.filename().string() + " " + check.at("why").get<std::string>());
      Selection selection{{{}, vanillaFolder(file.at("game"))}, {}, check.at("id")};
      for (const std::string& pack : check.value("packs", std::vector<std::string>{""})) {
        selection.sources.paths.push_back(folder / pack);
      }
      selection.question.view = check.value("mode", "point") == "chunk" ? View::Chunk : View::Point;
      const ir::Graph graph = load(selection).graph;
      const std::array<Position, 1> at{{{check.at("pos").at(0), check.at("pos").at(1), check.at("pos").at(2)}}};
      const int64_t seed = parseSeed(check.value("seed", "0"));
      const nlohmann::json& expect = check.at("expect");
      const std::array expected{expect.is_string() ? std::stod(expect.get<std::string>()) : expect.get<double>()};
      EXPECT_TRUE(sameBits(expected, pointsOf(interpreted(graph), at, seed)));
      EXPECT_TRUE(sameBits(expected, pointsOf(compiled(graph, Goal::Points), at, seed)));
      ++checked;
    }
  }
  EXPECT_GE(checked, 30);
}

TEST(Cases, LuaBranchesAreRightInAFieldAndErrorsOutside) {
  REQUIRE_SHARED();
  const TempFolder folder;
  folder.write("branch.lua", frontend::readFile(kShared / "cases/18-lua-branch/branch.lua"));
  const auto loadWith = [&](const std::string& call) {
    return load({{{folder.write("f.lua", "local df, branch = require 'tuff', require 'branch' return " + call)}}});
  };
  for (const auto& [name, below, at] : {std::tuple{"less", 1, -1}, {"equal", -1, 1}, {"truthy", 1, 1}}) {
    const Loaded traced = loadWith(fmt::format("df.field(function(_, y) return branch.{}(y) end)", name));
    EXPECT_EQ(valueAt(traced, {0, 63, 0}), below) << name;
    EXPECT_EQ(valueAt(traced, {0, 64, 0}), at) << name;
  }
  EXPECT_NE(errorOf([&] { loadWith("branch.less(df.y)"); }).find("branch.lua:3: error"), std::string::npos);
  EXPECT_NE(errorOf([&] { loadWith("branch.equal(df.y)"); }).find("branch.lua:4: error"), std::string::npos);
}

TEST(BuiltInVanilla, MatchesEveryGame) {
  REQUIRE_SHARED();
  const TempFolder folder;
  for (const char* version : {"1.19.2", "1.21.4", "26.2"}) {
    std::string script = "local df = require 'tuff' return df.ref 'y' + 'zero' + 'shift_x' + 'shift_z'";
    const fs::path noises = fs::path(vanillaFolder(version)) / "data/minecraft/worldgen/noise";
    for (const fs::path& file : fs::recursive_directory_iterator(noises)) {
      if (file.extension() == ".json") {
        script += fmt::format(" + df.noise '{}'", file.lexically_relative(noises).replace_extension().string());
      }
    }
    const fs::path path = folder.write("all.lua", script);
    EXPECT_EQ(valueAt(load({{{path}}}), {1234, 56, -789}),
              valueAt(load({{{path}, vanillaFolder(version)}}), {1234, 56, -789}))
        << version;
  }
}

TEST(Desert, TheScriptEqualsThePack) {
  REQUIRE_SHARED();
  const Loaded script = load({{{kSourceFolder / "examples/desert.lua"}}});
  const Loaded pack = load({{{kShared / "packs/desert-oasis"}, vanillaFolder("1.20.4")}});
  EXPECT_EQ(ir::print(script.graph), ir::print(pack.graph));
  EXPECT_EQ(script.shape.filledRows(), pack.shape.filledRows());
  const Box box{{-4000, 100, 81}, {20, 16, 10}, {-4000, 100, 81}};
  EXPECT_TRUE(
      sameBits(valuesOf(interpreted(pack.graph), box, 7), valuesOf(compiled(script.graph, Goal::Values), box, 7)));
}

}  // namespace
}  // namespace tuff::test
