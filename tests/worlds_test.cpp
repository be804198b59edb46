// Blocks and biomes of worlds that are made up here.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cstring>
#include <set>
#include <sstream>

#include "tests/support/dice.h"
#include "tests/support/worlds.h"

namespace tuff::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

/// Hills with overhangs and caves, under aquifers and two climates.
const std::string kHills = R"(min_y = -64, height = 192, aquifers_enabled = true, ore_veins_enabled = true,
  final_density = df.interpolated(df.y_clamped_gradient(-64, 128, 1.2, -0.6) + df.noise("cave_cheese", { xz_scale = 6, y_scale = 6 })),
  preliminary_surface_level = 50 + 30 * df.noise("surface", { y_scale = 0 }),
  barrier = df.noise "aquifer_barrier", fluid_level_floodedness = 0.5 + df.noise "surface", fluid_level_spread = df.noise "aquifer_fluid_level_spread", lava = df.noise "aquifer_lava",
  vein_toggle = df.interpolated(2 * df.noise "ice"), vein_ridged = df.noise "ore_gap", vein_gap = df.noise "surface",
  temperature = df.noise("ice", { y_scale = 0 }), depth = df.y_clamped_gradient(-64, 128, 1, -1),
  biomes = { { "frozen_ocean", temperature = { -1, -0.2 } }, { "eroded_badlands", temperature = { -0.2, 0.1 } }, { "grove", temperature = { 0.1, 1 }, depth = -1 }, { "desert", depth = 1 } }, )";

std::string randomCondition(Dice& dice) {
  const std::string options =
      fmt::format("{{ surface_depth_multiplier = {}, add_stone_depth = {} }}", dice.between(-1, 1), dice.oneIn(2));
  switch (dice.between(0, 8)) {
    case 0: return "rule.is_not(" + randomCondition(dice) + ")";
    case 1: return fmt::format("rule.biome('{}')", dice.among({"grove", "desert", "frozen_ocean"}));
    case 2: return fmt::format("rule.above({}, {})", dice.between(-70, 130), options);
    case 3: return fmt::format("rule.dry({}, {})", dice.between(-6, 2), options);
    case 4: return fmt::format("rule.gradient('g', {}, {})", dice.between(-70, 40), dice.between(0, 90));
    case 5: return fmt::format("rule.{}()", dice.among({"cold", "steep", "hole", "near_ground"}));
    case 6: return "rule.noise('ice', 0)";
    default:
      return fmt::format("rule.{}({}, {{ add_surface_depth = {}, secondary_depth_range = {} }})",
                         dice.among({"floor", "ceiling"}), dice.between(-2, 18), dice.oneIn(2), dice.among({0, 0, 6}));
  }
}

std::string randomRule(Dice& dice, int depth) {
  if (depth == 0) return dice.among({"'sand'", "'dirt'", "'stone'", "'air'", "'water'", "rule.bands()"});
  const std::string condition = randomCondition(dice);
  const std::string first = randomRule(dice, depth - 1);
  return fmt::format("rule.first {{ rule.when({}, {}), {} }}", condition, first,
                     randomRule(dice, dice.between(0, depth - 1)));
}

TEST(RandomRules, LoseNothingToProofsCompilingOrRegions) {
  for (int round = 0; round < rounds(6); ++round) {
    Dice dice(round);
    const std::string rule = randomRule(dice, 4);
    const std::string game = round % 2 == 0 ? "26.2" : "26.3";
    const auto plan = [&] { return planOfScript(kHills + "surface_rule = " + rule, Reach::Surface, game); };
    frontend::WorldPlan unproven = plan();
    for (SurfaceRecipe::Rule& special : unproven.recipe.surface->rules) special.foregone = {};
    unproven.recipe.aquifers->leastDensity = std::nan("");
    const int64_t seed = dice.seed();
    const int32_t x = dice.coordinate() / 16;
    const WorldEngine compiled(plan(), {});
    const BlockNames expected = generateNames({std::move(unproven), {.backend = Backend::Interpreter}}, seed, x, 0);
    const Chunk inRegion = chunksOf(compiled, seed, compiled.recipe().shape.chunks(x - 1, -1, 2, 2)).at(3);
    EXPECT_EQ(countDifferences(namesIn(inRegion, compiled.recipe()), expected), 0) << game << ' ' << rule;
    EXPECT_GT(std::set(expected.begin(), expected.end()).size(), 3);
  }
}

/// `solid` is for `area`, which has the block's neighbours.
bool isExposed(const Box& area, std::span<const uint64_t> solid, Position block) {
  const auto isSolid = [&](int32_t east, int32_t up, int32_t south) {
    const ConstColumnBits column =
        solid.subspan(area.columnOf(block.x + east, block.z + south) * area.wordsPerColumn(), area.wordsPerColumn());
    return (rowsFrom(column, std::max(0, block.y + up - area.y.origin)) & 1) != 0;
  };
  return isSolid(0, 0, 0) && !(isSolid(-1, 0, 0) && isSolid(1, 0, 0) && isSolid(0, -1, 0) && isSolid(0, 1, 0) &&
                               isSolid(0, 0, -1) && isSolid(0, 0, 1));
}

TEST(RandomRules, GiveTheSameBlocksInSightWhenLimitedToIt) {
  int unpainted = 0;
  for (int round = 0; round < rounds(4); ++round) {
    Dice dice(round);
    // Every other rule leaves no holes, after which a map would have all painted.
    std::string rule = randomRule(dice, 3);
    for (const char* hole : {"'air'", "'water'"}) {
      while (round % 2 == 0 && rule.find(hole) != std::string::npos)
        rule.replace(rule.find(hole), std::strlen(hole), "'mud'");
    }
    if (round == 1)
      rule = "rule.when({ rule.is_not(rule.above(-61)), rule.is_not(rule.floor(1)), rule.noise('ice', 0) }, 'lava')";
    if (round == 3) rule = "rule.first { rule.when({ rule.steep(), rule.floor(3) }, 'air'), " + rule + " }";
    // So would a chunk with a pillar or an iceberg.
    const std::string biomes =
        round % 4 == 3 ? "" : "biomes = { { 'grove', temperature = -1 }, { 'desert', temperature = 1 } }, ";
    const WorldEngine engine(
        planOfScript(kHills + biomes + "surface_rule = " + rule, Reach::Surface, round < 2 ? "26.2" : "26.3"), {});
    const Box area = engine.facts().shape.chunks(dice.coordinate() / 16, 0, 3, 3);
    const std::vector<Chunk> whole = chunksOf(engine, round, area);
    const Box around{area.x.widened(1), area.y, area.z.widened(1)};
    std::vector<uint64_t> solid(around.columns() * around.wordsPerColumn());
    engine.makeSampler(Query::Solid, round)->solid(around, solid);
    for (const Sight sight : {Sight::All, Sight::Tops, Sight::Exposed}) {
      const auto someOf = [&](const Extent& all) {
        const int32_t first = dice.between(0, 15);
        return all.slice(first, dice.between(33, 48) - first);
      };
      const Box columns{someOf(area.x), area.y, someOf(area.z)};
      const std::unique_ptr<ChunkSource> generator = engine.makeGenerator(round);
      generator->limitTo(sight);
      int wrong = 0;
      auto expected = whole.begin();
      generator->generateColumns(columns, [&](const Chunk& chunk) {
        forEachColumn(columns.x.overlap({chunk.origin.x, kChunkWidth}),
                      columns.z.overlap({chunk.origin.z, kChunkWidth}), [&](int32_t x, int32_t z) {
                        const int column = columnInChunk(x, z);
                        for (int32_t y = area.y.origin; y < area.y[area.y.size]; ++y) {
                          if (chunk.at(column, y) == expected->at(column, y)) continue;
                          const auto isOpen = [&](const Chunk& some) {
                            return engine.facts().blocks[some.at(column, y)].kind() != BlockState::Kind::Hard;
                          };
                          const bool isInSight =
                              sight == Sight::All || (sight == Sight::Tops ? y + 1 >= expected->oceanFloor[column]
                                                                           : isExposed(around, solid, {x, y, z}) ||
                                                                                 isOpen(chunk) || isOpen(*expected));
                          ++(isInSight ? wrong : unpainted);
                        }
                      });
        ++expected;
      });
      EXPECT_EQ(expected, whole.end());
      EXPECT_EQ(wrong, 0) << rule;
    }
  }
  EXPECT_GT(unpainted, 10000);
}

TEST(ClimateIndex, FindsTheFirstOfTheNearest) {
  for (int round = 0; round < rounds(40); ++round) {
    Dice dice(round);
    const int kinds = dice.among({1, 2, 8});
    std::vector<ClimateBox> entries(dice.among({1, 3, 200}));
    for (ClimateBox& box : entries) {
      for (size_t axis = 0; axis < kClimateAxes; ++axis) {
        const int reach = axis == kDepth ? kinds : 4;
        box.least[axis] = dice.between(-reach, 0);
        box.greatest[axis] = box.least[axis] + dice.between(0, 2 * reach - 1);
      }
      box.offset = dice.oneIn(4) ? dice.between(0, 3) : 0;
    }
    const ClimateIndex index(entries);
    ClimateIndex::Cursor cursor(index);
    Climate climate{};
    for (int step = 0; step < 500; ++step) {
      const int axis = dice.between(0, kClimateAxes - 1);
      climate[axis] = dice.oneIn(50) ? kFurthestClimate : dice.between(-6, 8);
      const auto distanceOf = [&](const ClimateBox& box) {
        int64_t sum = int64_t{box.offset} * box.offset;
        for (size_t i = 0; i < kClimateAxes; ++i) {
          const int64_t gap = climate[i] - std::clamp(climate[i], box.least[i], box.greatest[i]);
          sum += gap * gap;
        }
        return sum;
      };
      ASSERT_EQ(axis == kDepth ? cursor.nearestAtDepth(climate[kDepth]) : cursor.nearest(climate),
                std::ranges::min_element(entries, {}, distanceOf) - entries.begin())
          << round;
    }
  }
}

std::string writeWorld(const TempFolder& folder, const std::string& fields) {
  return folder.write("w.lua",
                      "local df = require 'tuff' local rule = df.rule\nreturn df.world { id = 't:w', " + fields + " }");
}

TEST(Worlds, RulesPaintWhatTheySay) {
  const TempFolder folder;
  const std::string world =
      writeWorld(folder, R"(min_y = 0, height = 32, sea_level = 22, final_density = 19.5 - df.y, biome = 'desert',
    surface_rule = rule.first { rule.when(rule.biome 'plains', 'dirt'), rule.when(rule.is_not(rule.above(2)), 'basalt[axis=y]'),
      rule.when({ rule.floor(1), rule.dry() }, 'grass_block'), rule.when(rule.floor(2), 'sand') })");
  EXPECT_THAT(runTuff({"chunk", world, "--stage", "noise"}).out,
              testing::StartsWith("0 0 minecraft:stone*20 minecraft:water*2 minecraft:air*10\n"));
  EXPECT_THAT(runTuff({"chunk", world, "--stage", "surface"}).out,
              testing::StartsWith(
                  "0 0 minecraft:basalt*2 minecraft:stone*15 minecraft:sand*3 minecraft:water*2 minecraft:air*10\n"));
  const frontend::Document document =
      frontend::parseJson(runTuff({"chunk", world, "--stage", "surface", "--json"}).out, "chunk");
  const frontend::JsonCursor chunk(document);
  const frontend::JsonCursor section = chunk["sections"].list().at(0);
  EXPECT_EQ(section["palette"].list().at(section["blocks"].list().at(511).integer(0, 9)).string(),
            "minecraft:basalt[axis=y]");
  EXPECT_EQ(section["palette"].list().at(section["blocks"].list().at(512).integer(0, 9)).string(), "minecraft:stone");
  EXPECT_EQ(chunk["world_surface"].list().at(255).number(), 22);
  EXPECT_EQ(chunk["ocean_floor"].list().at(255).number(), 20);
  EXPECT_EQ(chunk["biomes"].list().size(), 4 * 4 * 8);
}

TEST(Worlds, GridsAndCheckerboardsPlaceBiomes) {
  const TempFolder folder;
  const std::string grid =
      writeWorld(folder, R"(final_density = -df.y, temperature = df.x / 1000, vegetation = df.z / 1000,
    biomes = df.biome_grid { rows = { 'temperature', 0 }, columns = { 'humidity', -0.5, 0.5 }, { 'taiga', 'grove', 'swamp' }, { 'desert', 'plains', 'jungle' } })");
  EXPECT_EQ(runTuff({"biome", grid}, "-99 0 -600\n-99 0 0\n99 9999 600\n").out,
            "minecraft:taiga\nminecraft:grove\nminecraft:jungle\n");

  // No block that is nearer has the biome.
  Position found;
  std::istringstream(runTuff({"locate", "jungle", grid, "--from=-10,0,490"}).out) >> found.x >> found.y >> found.z;
  const WorldEngine engine(planOf({{grid}}, {}, Reach::Biomes), {});
  BiomeFinder finder(engine, 0);
  const auto isJungle = [&](Position at) {
    return engine.recipe().biomes->names[finder.ofBlocks({&at, 1})[0]] == "minecraft:jungle";
  };
  const auto distanceOf = [](Position at) { return std::hypot(at.x + 10, at.y, at.z - 490); };
  EXPECT_TRUE(isJungle(found));
  forEachColumn({-10, 24}, {490, 24}, [&](int32_t x, int32_t z) {
    for (int32_t y = -20; y < 20; ++y)
      ASSERT_TRUE(distanceOf({x, y, z}) > distanceOf(found) - 1e-9 || !isJungle({x, y, z}));
  });
  EXPECT_THAT(runTuff({"locate", "jungel", grid}).err, HasSubstr("did you mean 'minecraft:jungle'"));
  EXPECT_THAT(runTuff({"locate", "jungle", grid, "--radius", "100"}).err, HasSubstr("within 100 blocks"));

  const Outcome map =
      runTuff({"render", grid, "--layer", "biomes", "--size", "200", "--center=200,0", "-o", folder.path() / "b.png"});
  EXPECT_EQ(map.out, "#93bd62 100.0% minecraft:plains\n");
  EXPECT_THAT(frontend::readFile(folder.path() / "b.png"), HasSubstr(map.out));

  const std::string board = writeWorld(
      folder,
      "final_density = 0, biomes = { type = 'checkerboard', scale = 1, biomes = { 'desert', 'ocean', 'river' } }");
  EXPECT_EQ(runTuff({"biome", board, "--at=16,0,16", "--at=48,0,16", "--at=-16,0,16"}).out,
            "minecraft:desert\nminecraft:ocean\nminecraft:river\n");
}

TEST(Worlds, ExportKeepsBlocksAndBiomes) {
  const TempFolder folder;
  const std::string world = writeWorld(folder, kHills +
                                                   "surface_rule = rule.when({ rule.floor(), rule.near_ground(), "
                                                   "rule.is_not(rule.biome 'desert') }, 'snow_block')");
  for (const auto& [game, output] : {std::pair{"26.2", "old.zip"}, {"26.3", "new"}, {"26.2", "again.lua"}}) {
    const Outcome exported = runTuff({"export", world, "--game", game, "-o", folder.path() / output});
    ASSERT_EQ(exported.status, 0) << exported.err;
    const auto chunkOf = [&, version = game](const fs::path& source) {
      return generateNames({planOf({.paths = {source}, .game = version, .usesGameData = false}, {}, Reach::Surface),
                            {.backend = Backend::Interpreter}},
                           5, 1, 2);
    };
    EXPECT_EQ(countDifferences(chunkOf(world), chunkOf(folder.path() / output)), 0) << output;
  }
}

TEST(Worlds, ThreadsAndScriptsGiveTheSame) {
  const TempFolder folder;
  const auto picture = [&](const std::string& threads, const std::string& scale) {
    runTuff({"render", "--layer", "terrain", "--size", "150,70", "--scale", scale, "--threads", threads, "-o",
             folder.path() / "t.png"},
            "", folder.path());
    return frontend::readFile(folder.path() / "t.png");
  };
  EXPECT_EQ(picture("1", "1"), picture("3", "1"));
  EXPECT_EQ(picture("1", "20"), picture("3", "20"));

  const std::string script = folder.write("s.lua", R"(local df = require "tuff"
    local world = df.generator(nil, { seed = 3 })
    local blocks = world:chunk(-1, 2, 5)
    for x = 1, 16 do for y = 1, world.height do print(world.palette[blocks:get(17, 64 + x, y)]:match "[^[]*" .. "*1") end end
    print(world:biome(5, 70, 9)))");
  const std::string desert = kSourceFolder / "examples/desert.lua";
  const Outcome outcome = runTuff({"run", script, "--source", desert}, "", folder.path());
  BlockNames expected =
      namesInRuns(runTuff({"chunk", "--stage", "surface", "--seed", "3", "--at=3,3"}, "", folder.path()).out);
  expected.resize(size_t{16} * 192);
  EXPECT_EQ(countDifferences(namesInRuns(outcome.out), expected), 0) << outcome.err;
  EXPECT_THAT(expected, testing::Contains("minecraft:sand"));
  EXPECT_THAT(outcome.out, testing::EndsWith(runTuff({"biome", "--seed", "3", "--at=5,70,9"}).out));
}

TEST(Worlds, FaultsAreLocated) {
  for (const auto& [fields, message] : std::vector<std::pair<std::string, std::string>>{
           {"surface_rule = { type = 'blok' }", "did you mean 'block'"},
           {"surface_rule = '{ sand }'", "surface_rule"},
           {"surface_rule = rule.first('sand', 'dirt')", "in braces"},
           {"surface_rule = rule.first { 'sand', misspelt, 'dirt' }", "found nil"},
           {"surface_rule = rule.when(rule.hole(), 'sand', 'dirt')", "takes one rule"},
           {"surface_rule = 'basalt[axis]'", "not a property"},
           {"surface_rule = rule.block 'Sand'", "'Sand'"},
           {"surface_rule = rule.when(rule.noise('t:none', 0), 'sand')", "noise 't:none' is not defined"},
           {"surface_rule = rule.when(rule.above { high = 3 }, 'sand')", "a height needs"},
           {"surface_rule = rule.when(rule.floor(1, { deep = 1 }), 'sand')", "no option 'deep'"},
           {"biomes = { { 'dessert' } }", "did you mean 'minecraft:desert'"},
           {"biomes = { { 'desert', humidity = { 1, 0 } } }", "humidity starts above its end"},
           {"biomes = 'moon'", "unknown biome preset"},
           {"biomes = df.biome_grid { rows = { 'depth', 0 }, columns = { 'erosion' }, { 'desert' } }",
            "2 rows, each of 1"}}) {
    EXPECT_THAT(errorOf([&, text = fields] { planOfScript("final_density = 1, " + text); }),
                AllOf(HasSubstr("f.lua:1"), HasSubstr(message)));
  }
}

TEST(Worlds, AFaultInARuleIsAtItsOwnLine) {
  for (const std::string fault :
       {"rule.block 'Sand'", "rule.when(rule.floor(1.5), 'sand')", "rule.when(rule.biome 'no!', 'sand')",
        "rule.when(rule.noise('t:none', 0), 'sand')"}) {
    EXPECT_THAT(errorOf([&] {
                  planOfScript("final_density = 1, surface_rule = rule.first {\nrule.when(rule.hole(), 'mud'),\n" +
                               fault + ",\n}");
                }),
                HasSubstr("f.lua:3"));
  }
}

TEST(Worlds, ExportStopsAtFaultsAndPassesWhatAModMayHave) {
  const TempFolder folder;
  const auto exported = [&](const std::string& fields) {
    return runTuff({"export", writeWorld(folder, "final_density = 1, " + fields), "--game", "1.21.4", "-o",
                    folder.path() / "pack"});
  };
  EXPECT_EQ(exported("surface_rule = rule.when(rule.above(99999), 'sand')").status, 1);
  EXPECT_FALSE(fs::exists(folder.path() / "pack"));
  for (const auto& [fields, warning] :
       {std::pair{"surface_rule = { type = 'mod:rule' }", "unknown type of rule"},
        {"surface_rule = rule.when(rule.biome 'dessert', 'sand')", "did you mean"},
        {"aquifers_enabled = true, preliminary_surface_level = 60", "ignores preliminary_surface_level"}}) {
    const Outcome outcome = exported(fields);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, AllOf(HasSubstr("warning"), HasSubstr(warning)));
  }
}

TEST(Worlds, RulesByIdHaveLimitsAndTagsAddUp) {
  const TempFolder folder;
  const auto packWith = [&](const std::string& name, FileSet files) {
    files["pack.mcmeta"] = R"({"pack": {"description": "", "min_format": 121, "max_format": 121}})";
    return folder.writeFolder(name, files);
  };
  const std::string rules = "data/t/worldgen/material_rule/";
  const std::string tag = "data/t/tags/worldgen/biome/dry.json";
  FileSet files{
      {rules + "loop.json", R"({"type": "sequence", "sequence": ["t:loop", "t:loop"]})"},
      {rules + "dry.json",
       R"({"type": "condition", "if_true": {"type": "biome", "biome_is": "#t:dry"}, "then_run": {"type": "block", "result_state": "sand"}})"},
      {tag, R"({"values": ["desert"]})"}};
  const fs::path base = packWith("base", files);
  const auto blockWith = [&](const std::string& rule, const std::string& values) {
    const fs::path world = writeWorld(
        folder, "min_y = 0, height = 16, final_density = 1, biome = 'desert', material_rule = 't:" + rule + "'");
    return generateNames({planOf({{base, packWith("top", {{tag, values}}), world}}, {}, Reach::Surface),
                          {.backend = Backend::Interpreter}},
                         0, 0, 0)[0];
  };
  EXPECT_EQ(blockWith("dry", R"({"values": ["ocean"]})"), "minecraft:sand");
  EXPECT_EQ(blockWith("dry", R"({"values": ["ocean"], "replace": true})"), "minecraft:stone");
  EXPECT_THAT(errorOf([&] { blockWith("loop", "{}"); }),
              AllOf(HasSubstr("loop.json:1"), HasSubstr("leads back to itself")));
  EXPECT_THAT(runTuff({"check", base}).out, HasSubstr("leads back to itself"));
}

}  // namespace

}  // namespace tuff::test
