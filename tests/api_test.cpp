#include <dlfcn.h>
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <md5.h>
#include <sha2.h>

#include <cfenv>
#include <future>

#include "runtime/digests.h"
#include "runtime/handles.h"
#include "tests/support/dice.h"
#include "tests/support/worlds.h"
#include "tuff/tuff.hpp"

namespace tuff::test {
namespace {

using host::World;
using testing::HasSubstr;

/// A compiled library, for as long as it is loaded.
class LoadedLibrary {
 public:
  explicit LoadedLibrary(const fs::path& path) : handle_(dlopen(path.c_str(), RTLD_NOW), dlclose) {}
  World open() const {
    return World(
        reinterpret_cast<tuff_status (*)(tuff_world**, tuff_error*)>(dlsym(handle_.get(), "tuff_compiled_open")));
  }

 private:
  std::unique_ptr<void, int (*)(void*)> handle_;
};

struct Region {
  std::vector<uint16_t> blocks;
  std::vector<int32_t> worldSurface;
  std::vector<int32_t> oceanFloor;
  std::vector<uint16_t> biomes;

  bool operator==(const Region&) const = default;
};

Region regionOf(host::Sampler& sampler, const tuff_info& info, tuff_stage stage, const tuff_area& area) {
  const size_t columns = size_t{256} * area.size_x * area.size_z;
  Region region{std::vector<uint16_t>(columns * info.height), std::vector<int32_t>(columns),
                std::vector<int32_t>(columns), std::vector<uint16_t>(columns * info.height / 64)};
  sampler.chunks(stage, area,
                 {region.blocks.data(), region.blocks.size(), region.worldSurface.data(), region.oceanFloor.data(),
                  columns, stage == TUFF_STAGE_SURFACE ? region.biomes.data() : nullptr, region.biomes.size()});
  return region;
}

template <class Action>
std::string failureOf(tuff_status expected, Action action) try {
  action();
  return "no error";
} catch (const host::Error& error) {
  EXPECT_EQ(error.status, expected) << error.what();
  return error.what();
}

tuff_options uncached() { return {.no_cache = 1}; }

/// Low, with aquifers, two biomes and a rule. `extra` is added to its density, and `game` starts the script.
std::string smallWorld(const std::string& extra = "0", const std::string& game = "26.2") {
  return "local df = require 'tuff' df.game '" + game + R"('
    local function noise(id, y_scale) return df.noise(id, { first_octave = -4, amplitudes = { 1, 1 }, y_scale = y_scale }) end
    local ground = df.squeeze(df.interpolated(noise("t:a", 1) + (40 - df.y) / 128))
    return df.world { id = "t:w", min_y = 0, height = 96, sea_level = 50, aquifers_enabled = true,
      final_density = ground + )" +
         extra + R"(, temperature = noise("t:t", 0), barrier = noise("t:b", 1),
      fluid_level_floodedness = noise("t:f", 1), fluid_level_spread = noise("t:s", 1), preliminary_surface_level = 70,
      biomes = { { "plains", temperature = { -2, 0 } }, { "desert", temperature = { 0, 2 } } },
      surface_rule = df.rule.when(df.rule.biome "desert", "sand") })";
}

TEST(Digests, AreThoseOfLibmd) {
  std::string text;
  for (Dice dice(1); text.size() < 200; text += static_cast<char>(dice.between(0, 255))) {
    const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
    std::array<char, SHA256_DIGEST_STRING_LENGTH> expected{};
    EXPECT_EQ(fmt::format("{:02x}", fmt::join(md5(text), "")), MD5Data(bytes, text.size(), expected.data()));
    EXPECT_EQ(fmt::format("{:02x}", fmt::join(sha256(text), "")), SHA256Data(bytes, text.size(), expected.data()));
  }
}

/// Runs on a world from `tuff_open`, and on the same one from a library.
class Api : public testing::TestWithParam<bool> {
 protected:
  void SetUp() override {
    if (!GetParam()) return;
    outputOf({TUFF_PROGRAM, "compile", "--threads=1", script, "--with", "temperature", "--cpu", "x86-64", "-o", path});
    library.emplace(path);
  }
  World open() const {
    const std::array<const char*, 1> with{"temperature"};
    return library ? library->open() : World({{script.c_str(), nullptr}}, {.with = {with.data(), 1}, .no_cache = 1});
  }

  TempFolder folder;
  const fs::path script = folder.write("w.lua", smallWorld());
  const fs::path path = folder.path() / "libw.so";
  std::optional<LoadedLibrary> library;
};
INSTANTIATE_TEST_SUITE_P(, Api, testing::Bool(), [](const auto& test) { return test.param ? "library" : "jit"; });

TEST_P(Api, SamplesWhatTheInterpreterDoes) {
  host::Sampler sampler = open().seed(-7);
  const Box box{{-9, 70, 1}, {-3, 66, 2}, {5, 3, 7}};
  const auto given = std::bit_cast<tuff_box>(box);
  for (const char* function : {"final_density", "temperature"}) {
    const Engine reference = interpreted(load({{{script}}, {}, function}).graph);
    std::vector<double> values(box.volume());
    std::vector<uint64_t> words(box.columns() * 2);
    std::vector<int32_t> heights(box.columns());
    sampler.grid(given, values, function);
    sampler.solid(given, words, function);
    sampler.heights(given, heights, function);
    EXPECT_TRUE(sameBits(valuesOf(reference, box, -7), values));
    EXPECT_EQ(solidOf(reference, box, -7), words);
    EXPECT_EQ(heightsOf(reference, box, -7), heights);
  }
  for (const auto& [view, own] :
       {std::pair(TUFF_VIEW_POINT, frontend::View::Point), {TUFF_VIEW_CHUNK, frontend::View::Chunk}}) {
    std::array<double, 1> value{};
    sampler.points({{{1, 43, -6}}}, value, view);
    EXPECT_TRUE(sameBits(pointsOf(interpreted(load({{{script}}, {}, {}, {own}}).graph), {{{1, 43, -6}}}, -7), value));
  }
}

TEST_P(Api, GivesTheChunksAndBiomesOfTheGenerator) {
  const World world = open();
  host::Sampler sampler = world.seed(3);
  for (Reach reach : {Reach::Solid, Reach::Noise, Reach::Surface}) {
    const WorldEngine engine(planOf({{script}}, {}, reach), {});
    const Region region = regionOf(sampler, world.info(), stageOf(reach), {-2, 3, 5, 2});
    Region expected;
    for (const Chunk& chunk : chunksOf(engine, 3, engine.facts().shape.chunks(-2, 3, 5, 2))) {
      for (int block = 0; block < 256 * 96; ++block) {
        ASSERT_EQ(world.info().blocks.items[region.blocks[expected.worldSurface.size() * 96 + block]],
                  engine.facts().blocks[chunk.at(block / 96, block % 96)].describe());
      }
      std::ranges::copy(chunk.worldSurface, std::back_inserter(expected.worldSurface));
      std::ranges::copy(chunk.oceanFloor, std::back_inserter(expected.oceanFloor));
      std::ranges::copy(chunk.biomes, std::back_inserter(expected.biomes));
    }
    EXPECT_EQ(region.worldSurface, expected.worldSurface);
    EXPECT_EQ(region.oceanFloor, expected.oceanFloor);
    if (reach == Reach::Surface) {
      EXPECT_EQ(region.biomes, expected.biomes);
    }
  }

  std::vector<tuff_position> cells;
  forEachColumn({-20, 37}, {4, 35}, [&](int32_t x, int32_t z) { cells.push_back({x, 5, z}); });
  std::vector<uint16_t> expected(cells.size());
  sampler.biomeCells(cells, expected);
  EXPECT_EQ(std::set(expected.begin(), expected.end()).size(), 2);
  for (int32_t rows : {1, 2}) {
    std::vector<uint16_t> grid(cells.size() * rows);
    sampler.biomeGrid({{-20, 37, 1}, {5, rows, 1}, {4, 35, 1}}, grid);
    for (size_t i = 0; i < cells.size(); ++i) ASSERT_EQ(grid[i * rows], expected[i]);
  }
}

TEST_P(Api, RefusesBadArgumentsAndCarriesOn) {
  const World world = open();
  host::Sampler sampler = world.seed(0);
  const Region before = regionOf(sampler, world.info(), TUFF_STAGE_SURFACE, {0, 0, 2, 1});
  std::vector<double> values(8);
  std::vector<uint16_t> blocks(8);
  const tuff_extent two{0, 2, 1};
  const auto refusal = [](auto action) { return failureOf(TUFF_BAD_ARGUMENT, action); };
  EXPECT_THAT(refusal([&] { sampler.grid({two, {0, 3, 1}, two}, values); }), HasSubstr("room for 8"));
  EXPECT_THAT(refusal([&] { sampler.grid({{0, 1 << 29, 1}, {0, 1 << 19, 1}, {0, 1 << 29, 1}}, values); }),
              HasSubstr("room"));
  EXPECT_THAT(refusal([&] { sampler.grid({two, two, {0, 2, 0}}, values); }), HasSubstr("positive"));
  EXPECT_THAT(refusal([&] { sampler.grid({two, two, {0, 2, INT32_MAX}}, values); }), HasSubstr("beyond"));
  EXPECT_THAT(refusal([&] { sampler.points({{{0, INT32_MIN, 0}}}, values); }), HasSubstr("beyond"));
  EXPECT_THAT(refusal([&] { sampler.points({{{0, 0, 0}}}, values, 9); }), HasSubstr("no view"));
  EXPECT_THAT(refusal([&] { sampler.chunks(9, {0, 0, 1, 1}, tuff_chunk_buffers{}); }), HasSubstr("no stage"));
  EXPECT_THAT(refusal([&] { sampler.chunks(1, {0, 0, 1, 1}, blocks); }), HasSubstr("blocks has room"));
  EXPECT_THAT(refusal([&] { sampler.chunks(1, {INT32_MAX, 0, 9, 1}, blocks); }), HasSubstr("beyond"));
  EXPECT_THAT(refusal([&] { sampler.setBeardifier({two, two, {0, 2, 2}}, values); }), HasSubstr("steps of 1"));
  EXPECT_THAT(refusal([&] {
                sampler.visitChunks(3, {0, 0, 2, 2}, [&](const tuff_chunk&) { sampler.grid({two, two, two}, values); });
              }),
              HasSubstr("another call"));
  EXPECT_THAT(failureOf(TUFF_UNAVAILABLE, [&] { sampler.grid({two, two, two}, values, "depth"); }),
              HasSubstr("final_density temperature"));
  EXPECT_EQ(tuff_grid(sampler.get(), nullptr, nullptr, values.data(), 8, nullptr), TUFF_BAD_ARGUMENT);
  EXPECT_EQ(tuff_points(sampler.get(), nullptr, 0, nullptr, 1, values.data(), nullptr), TUFF_BAD_ARGUMENT);
  EXPECT_EQ(tuff_points(nullptr, nullptr, 0, nullptr, 0, nullptr, nullptr), TUFF_BAD_ARGUMENT);
  EXPECT_EQ(tuff_points(sampler.get(), nullptr, 0, nullptr, 0, nullptr, nullptr), TUFF_OK);
  EXPECT_TRUE(regionOf(sampler, world.info(), TUFF_STAGE_SURFACE, {0, 0, 2, 1}) == before);
}

TEST_P(Api, IgnoresTheHostsRounding) {
  const auto sample = [&] {
    std::vector<double> values(64);
    open().seed(1).grid({{1, 4, 3}, {30, 4, 3}, {2, 4, 3}}, values);
    return values;
  };
  const std::vector<double> expected = sample();
  std::fesetround(FE_UPWARD);
  const std::vector<double> actual = sample();
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
  std::fesetround(FE_TONEAREST);
  EXPECT_TRUE(sameBits(expected, actual));
}

TEST_P(Api, ThreadsShareAWorld) {
  const World world = open();
  const auto generate = [&](int number) {
    host::Sampler sampler = world.seed(number % 2);
    return regionOf(sampler, world.info(), TUFF_STAGE_SURFACE, {number, 0, 2, 2});
  };
  std::vector<std::future<Region>> regions;
  for (int number = 0; number < 16; ++number) regions.push_back(std::async(std::launch::async, generate, number));
  for (int number = 0; number < 16; ++number) {
    const Region concurrent = regions[number].get();
    EXPECT_TRUE(concurrent == generate(number));
  }
}

/// What this finds, the sanitizers report. A cycle of the JIT takes a tenth of a second.
TEST_P(Api, OpensAndClosesOverAndOver) {
  std::optional<double> first;
  for (int cycle = 0; cycle < (library ? 1000 : rounds(10)); ++cycle) {
    if (library) library.emplace(path);
    std::array<double, 1> value{};
    open().seed(0).points({{{1, 2, 3}}}, value, TUFF_VIEW_POINT);
    ASSERT_EQ(value[0], first.emplace(first.value_or(value[0])));
  }
  library.reset();
  EXPECT_EQ(dlopen(path.c_str(), RTLD_NOW | RTLD_NOLOAD), nullptr);
}

TEST(Hosts, GetMessagesInsteadOfOutput) {
  testing::internal::CaptureStderr();
  const World world = World::fromLua("local df = require 'tuff' print('hello') return df.cache_2d(df.y)", uncached());
  EXPECT_THAT(world.info().messages,
              testing::AllOf(testing::StartsWith("hello\n"), HasSubstr("script.lua:1: warning")));
  EXPECT_THAT(failureOf(TUFF_BAD_SOURCE, [] { World::fromLua("\nos.exit(3)"); }), HasSubstr("script.lua:2"));
  EXPECT_THAT(failureOf(TUFF_BAD_SOURCE, [] { World::fromJson(R"({"type": "sqare"})"); }),
              HasSubstr("function.json:1:10"));
  EXPECT_THAT(failureOf(TUFF_BAD_SOURCE, [] { World({{"absent.zip", nullptr}}); }), HasSubstr("no such file"));
  std::string letters;
  while (letters.size() < 5000) letters += "é";
  for (const std::string start : {"error('", "error('a"})
    EXPECT_THAT(failureOf(TUFF_BAD_SOURCE, [&] { World::fromLua(start + letters + "')"); }), testing::EndsWith("é"));
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");

  std::array<double, 1> value{};
  host::Sampler sampler =
      World::fromJson(R"({"type": "square", "argument": 3})", {.last_stage = TUFF_STAGE_SOLID, .no_cache = 1}).seed(0);
  sampler.points({{{0, 0, 0}}}, value);
  EXPECT_EQ(value[0], 9);
  failureOf(TUFF_UNAVAILABLE, [&] { sampler.chunks(TUFF_STAGE_NOISE, {0, 0, 1, 1}, tuff_chunk_buffers{}); });
}

/// The reference has the same values written into its density. They cross a chunk's edge, and dig and build.
TEST(Hosts, FitTerrainToStructures) {
  const tuff_box box{{10, 12, 1}, {20, 50, 1}, {-4, 9, 1}};
  const std::string written =
      "df.range_choice(df.x, 10, 22, df.range_choice(df.z, -4, 5, df.range_choice(df.y, 20, 70, (df.x - 16) * 0.125, "
      "0), 0), 0)";
  std::vector<double> values;
  forEachColumn({10, 12}, {-4, 9}, [&](int32_t x, int32_t) { values.insert(values.end(), 50, (x - 16) * 0.125); });
  const auto everything = [](host::Sampler& sampler, const World& world) {
    std::vector<double> grid(size_t{20} * 30 * 20);
    std::vector<int32_t> heights(400);
    sampler.grid({{0, 20, 2}, {5, 30, 3}, {-9, 20, 1}}, grid);
    sampler.points({{{11, 20, 4}, {21, 69, -4}, {22, 30, 0}}}, grid);
    sampler.heights({{0, 20, 2}, {0, 96, 1}, {-9, 20, 1}}, heights);
    return std::tuple(grid, heights, regionOf(sampler, world.info(), TUFF_STAGE_SURFACE, {0, -1, 2, 2}));
  };
  // Before 26.3 the game adds it to whatever the function does with it.
  for (const auto& [game, extra, same] : std::vector<std::array<std::string, 3>>{
           {"26.2", "0", written},
           {"26.3", "0", written},
           {"26.2", "df.max(df.beardifier(), ground)", "df.max(" + written + ", ground) + " + written}}) {
    const World world = World::fromLua(smallWorld(extra, game), uncached());
    const World reference = World::fromLua(smallWorld(same, game), uncached());
    host::Sampler sampler = world.seed(5);
    host::Sampler expected = reference.seed(5);
    const auto plain = everything(sampler, world);
    sampler.setBeardifier(box, values);
    EXPECT_TRUE(everything(sampler, world) == everything(expected, reference)) << game << " " << extra;
    EXPECT_FALSE(everything(sampler, world) == plain);
    sampler.clearBeardifier();
    EXPECT_TRUE(everything(sampler, world) == plain);
  }
  const World smoothed = World::fromLua(smallWorld("df.interpolated(df.beardifier())"), uncached());
  EXPECT_THAT(failureOf(TUFF_UNAVAILABLE, [&] { smoothed.seed(0).setBeardifier(box, values); }),
              HasSubstr("interpolated"));
}

}  // namespace
}  // namespace tuff::test
