// Blocks and biomes against the game's own, and against the reference evaluator.
#include <fmt/format.h>

#include <sstream>

#include "frontend/biome_source.h"
#include "tests/support/dice.h"
#include "tests/support/worlds.h"

namespace tuff::test {
namespace {

class BothBackends : public testing::TestWithParam<Backend> {
 protected:
  static WorldEngine engineOf(const std::string& game, const std::string& settings, Reach reach) {
    return {planOf({{}, vanillaFolder(game)}, {settings}, reach), {.backend = GetParam()}};
  }
};

INSTANTIATE_TEST_SUITE_P(, BothBackends, testing::Values(Backend::Jit, Backend::Interpreter),
                         [](const auto& test) { return test.param == Backend::Jit ? "jit" : "interp"; });

TEST_P(BothBackends, GiveTheGamesChunks) {
  REQUIRE_SHARED();
  std::map<std::string, std::unique_ptr<WorldEngine>> engines;
  for (const auto& [stage, settings, seed, at, blocks, tied] : gameChunks()) {
    std::unique_ptr<WorldEngine>& engine = engines[stage + settings];
    if (!engine)
      engine =
          std::make_unique<WorldEngine>(engineOf("26.2", settings, stage == "noise" ? Reach::Noise : Reach::Surface));
    EXPECT_EQ(countDifferences(generateNames(*engine, seed, at.x, at.z), blocks), tied) << stage << settings << at.x;
  }
}

TEST_P(BothBackends, GiveTheGamesClimateAndBiomes) {
  REQUIRE_SHARED();
  const WorldEngine engine = engineOf("26.2", "overworld", Reach::Biomes);
  const BiomeRecipe& recipe = engine.recipe().biomes.value();
  const auto cellOf = [](const TableRow& row) {
    return Position{std::stoi(row[0]), std::stoi(row[1]), std::stoi(row[2])};
  };
  const std::unique_ptr<Sampler> climate = engine.samplers(0)(recipe.climateAtPoints);
  const std::vector<TableRow> climates = gameValues("climate.tsv");
  ASSERT_GT(climates.size(), 100);
  for (const TableRow& row : climates) {
    const Position cell = cellOf(row);
    std::array<double, kClimateAxes> values{};
    climate->points(std::array{Position{4 * cell.x, 4 * cell.y, 4 * cell.z}}, values);
    for (size_t column = 3;
         ClimateAxis axis : {kTemperature, kHumidity, kContinentalness, kErosion, kDepth, kWeirdness})
      ASSERT_EQ(quantiseClimate(values[axis]), std::stoi(row[column++])) << testing::PrintToString(row);
  }

  BiomeCells cells(recipe, engine.samplers(0));
  const Box chunk{{20, 4}, cellRowsOf(engine.recipe().shape), {20, 4}};
  std::vector<BiomeId> inBox(chunk.volume());
  cells.box(chunk, inBox);
  const std::vector<TableRow> biomes = gameValues("biomes.tsv");
  ASSERT_EQ(biomes.size(), chunk.volume());
  for (const TableRow& row : biomes) {
    const Position cell = cellOf(row);
    BiomeId alone = 0;
    cells.points({&cell, 1}, {&alone, 1});
    ASSERT_EQ(recipe.names[alone], row[3]);
    ASSERT_EQ(inBox[chunk.columnOf(cell.x, cell.z) * chunk.y.size + cell.y - chunk.y.origin], alone);
  }
}

TEST_P(BothBackends, GiveTheSubstancesOf26_3) {
  REQUIRE_SHARED();
  std::map<std::string, std::unique_ptr<WorldEngine>> engines;
  const std::vector<TableRow> rows = gameValues("26.3/chunks.tsv");
  ASSERT_EQ(rows.size(), 31);
  for (const TableRow& row : rows) {
    const int32_t width = std::stoi(row[4]);
    std::unique_ptr<WorldEngine>& engine = engines[width == kChunkWidth ? row[0] : row[2]];
    const auto boxIn = [&](const WorldShape& shape) {
      return Box{{std::stoi(row[2]), width}, shape.filledRows(), {std::stoi(row[3]), width}};
    };
    if (!engine) {
      frontend::WorldPlan plan = planOf({{}, vanillaFolder("26.3")}, {row[0]}, Reach::Noise);
      // The game filled a single column as a volume of its own.
      for (FunctionId id : width == kChunkWidth ? std::vector<FunctionId>()
                                                : std::vector{plan.recipe.solid, plan.recipe.aquifers->density})
        plan.functions[id].graph =
            load({{{}, vanillaFolder("26.3")}, row[0], {}, {frontend::View::Volume, boxIn(plan.recipe.shape)}}).graph;
      engine = std::make_unique<WorldEngine>(std::move(plan), EngineOptions{.backend = GetParam()});
    }
    const WorldRecipe& world = engine->recipe();
    const Box box = boxIn(world.shape);
    const Chunk chunk = chunksOf(*engine, std::stoll(row[1]), box).at(0);
    uint64_t hash = 0xcbf29ce484222325;
    forEachColumn(box.x, box.z, [&](int32_t x, int32_t z) {
      for (int32_t y = box.y[box.y.size - 1]; y >= box.y.origin; --y)
        hash =
            (hash ^ "AWLD"[static_cast<size_t>(world.blocks[chunk.at(columnInChunk(x, z), y)].kind())]) * 0x100000001b3;
    });
    EXPECT_EQ(fmt::format("{:016x}", hash), row[6]) << testing::PrintToString(row);
  }
}

TEST(BiomePresets, AreTheGamesEntryForEntry) {
  REQUIRE_SHARED();
  for (const auto& [file, version] : {std::pair{"overworld-1.19", "1.19.4"},
                                      {"overworld-1.20", "1.21"},
                                      {"overworld-1.21.4", "1.21.4"},
                                      {"overworld-1.21.5", "26.1"},
                                      {"overworld-26.2", "26.2"},
                                      {"overworld-26.3-snapshot-9", "26.3"},
                                      {"nether", "26.2"}}) {
    frontend::Resources none;
    const auto read = [&, game = frontend::Game::ofVersion(version).value()](const std::string& text) {
      return frontend::readBiomeSource(frontend::JsonCursor(frontend::parseJson(text, "source")), none, game);
    };
    const frontend::BiomeSource expected =
        read(frontend::readFile(kShared / "biome-presets" / (std::string(file) + ".json")));
    const frontend::BiomeSource actual =
        read(fmt::format(R"({{"type": "multi_noise", "preset": "{}"}})", file[0] == 'n' ? "nether" : "overworld"));
    EXPECT_EQ(actual.recipe.names, expected.recipe.names) << file;
    EXPECT_TRUE(actual.recipe.choices == expected.recipe.choices) << file;
    const auto fields = [](const ClimateBox& box) { return std::tuple(box.least, box.greatest, box.offset); };
    EXPECT_TRUE(std::ranges::equal(actual.entries, expected.entries, {}, fields, fields)) << file;
  }
}

TEST(Cases, AnOffsetPushesABiomeAway) {
  REQUIRE_SHARED();
  const frontend::WorldPlan plan =
      planOf({{kShared / "cases/05-biome-offset"}, vanillaFolder("1.21.1")}, {.dimension = "case:d"}, Reach::Biomes);
  const BiomeRecipe& recipe = plan.recipe.biomes.value();
  EXPECT_EQ(recipe.names[recipe.choices[ClimateIndex::Cursor(*recipe.index).nearest({})]], "minecraft:swamp");
}

struct BlockWorld {
  std::string name;
  std::string game;
  std::string settings;
  std::string biomes;
  std::vector<fs::path> packs;
};

std::ostream& operator<<(std::ostream& stream, const BlockWorld& world) { return stream << world.name; }

class RealBlocks : public testing::TestWithParam<BlockWorld> {};

INSTANTIATE_TEST_SUITE_P(, RealBlocks,
                         testing::Values(BlockWorld{"v1_19_4", "1.19.4", "overworld", "overworld-1.19"},
                                         BlockWorld{"v1_21_4", "1.21.4", "overworld", "overworld-1.21.4"},
                                         BlockWorld{"v26_2", "26.2", "overworld", "overworld-26.2"},
                                         BlockWorld{"nether", "1.21.4", "nether", "nether"},
                                         BlockWorld{
                                             "tectonic",
                                             "1.21.4",
                                             "overworld",
                                             "overworld-1.21.4",
                                             {kShared / "packs/tectonic-2.4.3", kShared / "packs/tectonic-defaults"}}),
                         [](const auto& test) { return test.param.name; });

TEST_P(RealBlocks, MatchTheYardstickAloneAndInARegion) {
  REQUIRE_SHARED();
  const auto& [name, game, settings, biomes, packs] = GetParam();
  const WorldEngine engine(planOf({packs, vanillaFolder(game)}, {settings}, Reach::Surface), {});
  Dice dice(21);
  for (int round = 0; round < rounds(3); ++round) {
    // The first has aquifer cells that differ between the chunks that ask for them.
    const int64_t seed = round == 0 ? 0 : dice.seed();
    const int32_t x = round == 0 ? -73 : round == 1 ? -1'875'000 : dice.coordinate() / 16;
    const int32_t z = round == 0 ? 133 : round == 1 ? 1'874'999 : dice.coordinate() / 16;
    std::vector<std::string> command{kShared / "yardstick/run",
                                     "--settings",
                                     settings,
                                     "--seed",
                                     std::to_string(seed),
                                     "--pack",
                                     vanillaFolder(game),
                                     "--biomes",
                                     kShared / "biome-presets" / (biomes + ".json")};
    for (const fs::path& pack : packs) command.insert(command.end(), {"--pack", pack});
    command.insert(command.end(), {"chunk", "surface", std::to_string(x), std::to_string(z)});
    const BlockNames expected = namesInRuns(run(command).out);
    SCOPED_TRACE(testing::PrintToString(command));
    EXPECT_EQ(countDifferences(generateNames(engine, seed, x, z), expected), 0);
    EXPECT_EQ(countDifferences(namesIn(chunksOf(engine, seed, engine.recipe().shape.chunks(x - 1, z - 1, 3, 3)).at(4),
                                       engine.recipe()),
                               expected),
              0);
  }
}

TEST(Game26_3, PaintsNearlyWhat26_2Does) {
  REQUIRE_SHARED();
  const auto chunkOf = [](const std::string& game, Backend backend) {
    return generateNames({planOf({{}, vanillaFolder(game)}, {}, Reach::Surface), {.backend = backend}}, 0, -119, 183);
  };
  const BlockNames later = chunkOf("26.3", Backend::Jit);
  EXPECT_EQ(countDifferences(later, chunkOf("26.3", Backend::Interpreter)), 0);
  EXPECT_LT(countDifferences(later, chunkOf("26.2", Backend::Interpreter)), 20);
}

}  // namespace

}  // namespace tuff::test
