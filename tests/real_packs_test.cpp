// Published packs, every game, and the cases whose outcome is in words.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "runtime/seed.h"
#include "tests/support/fixtures.h"

namespace tuff::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

std::string vanilla(const std::string& version) { return kShared / "vanilla" / version; }

FileSet filesOf(const fs::path& root, const std::string& top = "") {
  FileSet files;
  for (const fs::path& file : fs::recursive_directory_iterator(root)) {
    if (fs::is_regular_file(file)) files[top + file.lexically_relative(root).string()] = frontend::readFile(file);
  }
  return files;
}

TEST(RealPacks, RenderTheSameAsFoldersAndAsZips) {
  REQUIRE_SHARED();
  const TempFolder folder;
  for (const auto& [name, game] : {std::pair{"desert-oasis", "1.20.4"},
                                   {"tectonic-2.4.3", "1.21.4"},
                                   {"revamped-floating-islands", "1.21.11"},
                                   {"larion", "1.21.1"},
                                   {"oceania", "1.21.4"},
                                   {"oceanus", "1.21.5"},
                                   {"one-island", "1.21.1"}}) {
    const fs::path pack = kShared / "packs" / name;
    std::vector<std::string> pictures;
    for (const fs::path& source : {pack, folder.writeZip("pack.zip", filesOf(pack, "top/"))}) {
      const Outcome outcome = runTuff({"render", source, "--game", vanilla(game), "--size", "2048", "--scale", "128",
                                       "-o", folder.path() / "map.png"},
                                      "", folder.path());
      ASSERT_EQ(outcome.status, 0) << outcome.err;
      pictures.push_back(frontend::readFile(folder.path() / "map.png"));
    }
    EXPECT_TRUE(pictures[0] == pictures[1]) << name;
    // A picture of one colour would be far smaller.
    EXPECT_GT(pictures[0].size(), 150) << name;
    // The copy of Oceania lacks its biome files.
    EXPECT_THAT(runTuff({"check", pack, "--game", vanilla(game)}).out,
                testing::ContainsRegex(pack.filename() == "oceania" ? "error: biome 'oceania:" : "(^|\n)0 errors"))
        << name;
    const Outcome terrain = runTuff({"chunk", pack, "--game", vanilla(game), "--stage", "surface"}, "", folder.path());
    EXPECT_EQ(terrain.status, 0) << terrain.err;
  }
}

TEST(RealPacks, TectonicsOptionsHaveTheirDefaults) {
  REQUIRE_SHARED();
  const auto valuesWith = [](const std::vector<fs::path>& packs) {
    return valuesOf(interpreted(load({{packs, vanilla("1.21.4")}}).graph),
                    {{-4000, 6, 1501}, {-60, 9, 31}, {-4000, 6, 1499}});
  };
  const fs::path pack = kShared / "packs/tectonic-2.4.3";
  EXPECT_TRUE(sameBits(valuesWith({pack, kShared / "packs/tectonic-defaults"}), valuesWith({pack})));
}

TEST(RealGames, LoadFromJarsAndAreFaultless) {
  REQUIRE_SHARED();
  const TempFolder folder;
  int count = 0;
  for (const fs::path& game : fs::directory_iterator(kShared / "vanilla")) {
    const fs::path client = folder.writeZip("client.jar", filesOf(game));
    const fs::path server =
        folder.writeZip("server.jar", {{"META-INF/versions/v/server.jar", frontend::readFile(client)}});
    const Position at{100, 60, -7};
    EXPECT_EQ(valueAt(load({{{}, server}}), at), valueAt(load({{{}, game}}), at)) << game;
    EXPECT_EQ(runTuff({"check", "--game", client}).out,
              fmt::format("0 errors, 0 warnings, for game {}\n", game.filename().string()));
    EXPECT_EQ(frontend::Workspace({{client}}).world({.dimension = "the_nether"}).id, "minecraft:nether") << game;
    ++count;
  }
  EXPECT_GE(count, 11);
}

std::string outcomeOf(const std::vector<std::string>& packs, const std::string& id,
                      const std::string& game = "1.21.1") {
  std::vector<std::string> command{"eval", "--game", vanilla(game), "--function", id, "--at=0,3,0"};
  for (const std::string& pack : packs) command.push_back(kShared / "cases" / pack);
  const Outcome outcome = runTuff(command);
  return outcome.err + outcome.out;
}

TEST(Cases, EveryOutcomeHolds) {
  REQUIRE_SHARED();
  EXPECT_EQ(outcomeOf({"06-messy-files"}, "case:v1.2"), "1.5\n");
  EXPECT_EQ(outcomeOf({"06-messy-files"}, "case:noted"), "3\n");
  EXPECT_EQ(outcomeOf({"06-messy-files"}, "case:commented"), "2\n");
  EXPECT_EQ(runTuff({"check", kShared / "cases/06-messy-files", "--game", vanilla("1.21.1")}).status, 0);

  const std::string a = "07-order-and-overlays/a";
  const std::string b = "07-order-and-overlays/b";
  EXPECT_EQ(outcomeOf({a}, "case:total", "1.20.4"), "11\n");
  EXPECT_EQ(valueAt(load({{{kShared / "cases" / a}, "1.20.5"}, {}, "case:total"})), 12);
  EXPECT_EQ(outcomeOf({a}, "case:total"), "13\n");
  EXPECT_EQ(outcomeOf({a}, "case:total", "1.21.4"), "14\n");
  EXPECT_EQ(outcomeOf({a, b}, "case:total"), "17\n");
  EXPECT_EQ(outcomeOf({b, a}, "case:total"), "13\n");

  const auto checked = [](const std::string& pack) {
    return runTuff({"check", kShared / "cases" / pack, "--game", vanilla("1.21.1")}).out;
  };
  EXPECT_THAT(checked("08-noise-identity/inline"),
              AllOf(HasSubstr(".json:"), HasSubstr("$.noise"), HasSubstr("in place")));
  EXPECT_THAT(outcomeOf({"09-export-limits/clamp_ref"}, "case:v"), HasSubstr("bare id"));
  EXPECT_EQ(outcomeOf({"09-export-limits/clamp_ref"}, "case:v", "26.2"), "1\n");
  EXPECT_THAT(outcomeOf({"09-export-limits/big_literal"}, "case:v"), HasSubstr("beyond the game's limit"));
  EXPECT_THAT(outcomeOf({"10-format-drift/new_names"}, "case:v", "1.21.11"),
              AllOf(HasSubstr("'argument1' and 'argument2'"), HasSubstr("left and right are the names from 26.3")));
  EXPECT_EQ(outcomeOf({"10-format-drift/new_names"}, "case:v", "26.3"), "5\n");
  EXPECT_THAT(outcomeOf({"10-format-drift/typo"}, "case:v", "1.21.11"), HasSubstr("unknown density function type"));
  EXPECT_THAT(outcomeOf({"11-cache-meaning"}, "case:2d_of_y"), HasSubstr("depends on evaluation order"));
  EXPECT_EQ(outcomeOf({"12-shared-graph"}, "case:top"), "-1\n");
  EXPECT_EQ(outcomeOf({"12-shared-graph"}, "case:d32"), "12884901888\n");
  EXPECT_THAT(checked("12-shared-graph"),
              AllOf(HasSubstr("min never takes its second"), HasSubstr("0 errors, 1 warning,")));
  EXPECT_EQ(outcomeOf({"13-modded-type"}, "case:plain"), "2\n");
  EXPECT_THAT(outcomeOf({"13-modded-type"}, "case:ramp"), AllOf(HasSubstr("ramp.json"), HasSubstr("'examplemod:x'")));
  const TempFolder folder;
  const fs::path types =
      folder.write("types.lua", "local df = require 'tuff' df.define_type('examplemod:x', function() return df.x end)");
  EXPECT_EQ(valueAt(load({{{kShared / "cases/13-modded-type", types}}, {}, "case:ramp"}), {32, 0, 0}), 0.5);
  EXPECT_EQ(parseSeed("hello"), 99162322);
  EXPECT_THAT(checked("17-bad-references/missing"),
              AllOf(HasSubstr("v.json"), HasSubstr("$.argument2"), HasSubstr("did you mean 'case:hills'")));
  EXPECT_THAT(checked("17-bad-references/empty"), AllOf(HasSubstr("empty id"), HasSubstr("$.argument")));
  EXPECT_THAT(checked("17-bad-references/cycle"), HasSubstr("case:a -> case:b -> case:a"));
}

}  // namespace

TEST(Upgrading, KeepsTheNethersClimate) {
  REQUIRE_SHARED();
  const TempFolder folder;
  const fs::path pack = folder.path() / "pack";
  ASSERT_EQ(runTuff({"export", "--from", vanillaFolder("1.21.4"), "--game", "26.3", "--settings", "nether", "-o", pack})
                .status,
            0);
  for (const char* field : {"temperature", "vegetation"}) {
    EXPECT_NEAR(valueAt(load({{{pack}, vanillaFolder("26.3")}, "nether", field}), {500, 64, 300}),
                valueAt(load({{{}, vanillaFolder("1.21.4")}, "nether", field}), {500, 64, 300}), 1e-5);
  }
}

TEST(Upgrading, ADimensionLeavesTheSettingsThatItBorrowsWhole) {
  REQUIRE_SHARED();
  const TempFolder folder;
  const fs::path moon =
      folder.writeFolder("moon", {{"data/t/dimension/moon.json", R"({"type": {"min_y": 0, "height": 64},
      "generator": {"type": "noise", "settings": "overworld", "biome_source": {"type": "fixed", "biome": "desert"}}})"}});
  const fs::path pack = folder.path() / "pack";
  const Outcome outcome = runTuff(
      {"export", moon, "--dimension", "t:moon", "--from", vanillaFolder("1.21.4"), "--game", "26.3", "-o", pack});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  frontend::Workspace exported({{pack}, vanillaFolder("26.3")});
  EXPECT_EQ(exported.world({"overworld"}).shape.height, 384);
  EXPECT_EQ(exported.world({.dimension = "t:moon"}).shape.height, 64);
}

}  // namespace tuff::test
