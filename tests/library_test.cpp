// The noises, shapes and landforms of the Lua library.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <complex>
#include <numbers>
#include <numeric>

#include "frontend/files.h"
#include "tests/support/dice.h"
#include "tests/support/fixtures.h"

namespace tuff::test {
namespace {

using testing::HasSubstr;

/// On one line, so that a script's own lines keep their numbers.
const std::string kModules =
    "local noise, shapes, land = require 'tuff.noise', require 'tuff.shapes', require 'tuff.landforms' "
    "local climate, scatter, tiles = require 'tuff.climate', require 'tuff.scatter', require 'tuff.tiles' ";

ir::Graph libraryGraph(const std::string& expression, const std::string& game = "") {
  return loadLua((game.empty() ? "" : "df.game '" + game + "' ") + kModules + "return " + expression,
                 frontend::View::Point)
      .graph;
}

double libraryValue(const std::string& expression, Position position) {
  return pointsOf(interpreted(libraryGraph(expression)), {&position, 1})[0];
}

/// What a script prints under `tuff run`, in the given folder.
std::string printedBy(const TempFolder& folder, const std::string& script) {
  folder.write("s.lua", "local df = require 'tuff' " + kModules + script);
  return outputOf({"env", "-C", folder.path(), TUFF_PROGRAM, "run", "s.lua"});
}

double meanOf(std::span<const double> values) {
  return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

double meanProduct(std::span<const double> a, std::span<const double> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0) / static_cast<double>(a.size());
}

struct NoiseCase {
  std::string name;
  std::string kind;
  std::string options;
  /// The most that it changes across a cell.
  double steepness = 0;
  double greatest = 1;

  std::string call(int dimensions, const std::string& more) const {
    return fmt::format("noise.{}('t:n', {{ dimensions = {}, {} {} }})", kind, dimensions, options, more);
  }
};

std::ostream& operator<<(std::ostream& stream, const NoiseCase& noise) { return stream << noise.name; }

class LibraryNoises : public testing::TestWithParam<NoiseCase> {};

TEST_P(LibraryNoises, HaveOneSetOfBitsAndStaySmoothFarOut) {
  const NoiseCase& noise = GetParam();
  for (int dimensions : {2, 3}) {
    SCOPED_TRACE(dimensions);
    const ir::Graph graph = libraryGraph(noise.call(dimensions, "frequency = 1 / 64"), "26.3");
    EXPECT_TRUE(graph[graph.results[0]].isTame()) << "without a range, nothing near it is pruned";
    const Engine engine = compiled(graph, Goal::Values);
    const Box small{{-37, 11, 9}, {-70, dimensions == 2 ? 1 : 7, 30}, {29'999'950, 9, 20}};
    ASSERT_TRUE(sameBits(valuesOf(interpreted(graph), small, 5), valuesOf(engine, small, 5)));
    EXPECT_NE(valuesOf(engine, small, 5), valuesOf(engine, small, 6));

    for (int axis = 0; axis < 3; ++axis) {
      std::array<Extent, 3> line{{{30'000'000}, {100}, {-30'000'000}}};
      line[axis].size = 20'000;
      const std::vector<double> values = valuesOf(engine, {line[0], line[1], line[2]});
      double steepest = 0;
      int repeats = 0;
      for (size_t i = 1; i < values.size(); ++i) {
        steepest = std::max(steepest, std::abs(values[i] - values[i - 1]) * 64);
        repeats += values[i] == values[i - 1] ? 1 : 0;
      }
      const auto [least, greatest] = std::ranges::minmax(values);
      EXPECT_GE(least, noise.kind == "cellular" ? 0 : -1);
      EXPECT_LE(greatest, noise.greatest);
      if (dimensions == 2 && axis == 1) {
        EXPECT_EQ(least, greatest);
        continue;
      }
      EXPECT_GT(greatest - least, 0.3);
      if (noise.steepness == 0) continue;
      EXPECT_LE(steepest, noise.steepness);
      // A coordinate in binary32 would move in steps of two blocks.
      EXPECT_LT(repeats, noise.name == "chebyshev" ? 20000 : 3000);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(
    , LibraryNoises,
    testing::Values(NoiseCase{"perlin", "perlin", "", 4}, NoiseCase{"simplex", "simplex", "", 7},
                    NoiseCase{"value", "value", "", 3.76}, NoiseCase{"wavelet", "wavelet", "", 9},
                    NoiseCase{"binary64", "simplex", "precision = 'binary64',", 7},
                    NoiseCase{"f1", "cellular", "", 1.001, 1.1001},
                    NoiseCase{"f2", "cellular", "feature = 'f2', jitter = 0.5,", 1.001, 1.25},
                    NoiseCase{"edge", "cellular", "feature = 'edge',", 1.01, 0.75},
                    NoiseCase{"id", "cellular", "feature = 'id',"},
                    NoiseCase{"manhattan", "cellular", "metric = 'manhattan', jitter = 1,", 1.001, 2},
                    NoiseCase{"chebyshev", "cellular", "metric = 'chebyshev',", 1.001, 1.1001},
                    NoiseCase{"minkowski", "cellular", "metric = 'minkowski', power = 2.5,", 1.001, 1.1001}),
    [](const auto& test) { return test.param.name; });

constexpr int kSpectrumSide = 128;

/// The share of a map's power at each frequency, which is that along the axis where it is higher, in waves for the map.
std::vector<double> spectrumOf(const std::string& expression) {
  std::vector<double> power(kSpectrumSide / 2 + 1);
  const Engine engine = compiled(libraryGraph(expression), Goal::Values);
  const auto turn = [](int steps) { return std::polar(1.0, 2 * std::numbers::pi * steps / kSpectrumSide); };
  const std::vector<double> values = valuesOf(engine, {{0, kSpectrumSide}, {0}, {0, kSpectrumSide}});
  std::vector<std::complex<double>> data(values.begin(), values.end());
  // Each pass windows and transforms the rows, and makes them columns.
  for (int pass = 0; pass < 2; ++pass) {
    std::vector<std::complex<double>> next(data.size());
    for (int wave = 0; wave < kSpectrumSide; ++wave) {
      for (int i = 0; i < kSpectrumSide; ++i) {
        const std::complex<double> factor = turn(wave * i) * (1 - turn(i).real());
        for (int row = 0; row < kSpectrumSide; ++row)
          next[wave * kSpectrumSide + row] += data[row * kSpectrumSide + i] * factor;
      }
    }
    data = std::move(next);
  }
  const auto folded = [](size_t wave) { return std::min(wave, kSpectrumSide - wave); };
  for (size_t i = 0; i < data.size(); ++i)
    power[std::max(folded(i / kSpectrumSide), folded(i % kSpectrumSide))] += std::norm(data[i]);
  const double total = std::reduce(power.begin(), power.end());
  for (double& share : power) share /= total;
  return power;
}

double shareBetween(const std::vector<double>& spectrum, int from, int to) {
  return std::reduce(spectrum.begin() + from, spectrum.begin() + to);
}

TEST(LibrarySpectra, WaveletNoiseKeepsToAnOctaveAndOthersLeakBelowIt) {
  // The lattice has 32 cells across the map.
  const auto of = [](const std::string& kind) { return spectrumOf("noise." + kind + "('t:n', { frequency = 0.25 })"); };
  const std::vector<double> wavelet = of("wavelet");
  EXPECT_GT(shareBetween(wavelet, 16, 40), 0.8);
  EXPECT_LT(shareBetween(wavelet, 0, 8), 0.002);
  EXPECT_THAT(shareBetween(of("perlin"), 0, 8), testing::AllOf(testing::Gt(0.005), testing::Lt(0.1)));
  EXPECT_GT(shareBetween(of("value"), 0, 8), 0.15);
}

TEST(LibrarySpectra, GainSetsHowPowerFallsFromOctaveToOctave) {
  for (double gain : {0.5, 0.8}) {
    const std::vector<double> spectrum = spectrumOf(
        fmt::format("noise.fbm(noise.wavelet('t:n', {{ frequency = 1 / 16 }}), {{ octaves = 4, gain = {} }})", gain));
    EXPECT_NEAR(shareBetween(spectrum, 16, 32) / shareBetween(spectrum, 8, 16), gain * gain, gain * gain * 0.3);
  }
}

TEST(LibraryHashes, LeaveCellsSeedsAndIdsUnrelated) {
  for (const std::string kind : {"noise.value(ID, { frequency = 1 })",
                                 "noise.cellular(ID, { feature = 'id', frequency = 1, jitter = 0 }) * 2 - 1"}) {
    const auto engineFor = [&](const std::string& id) {
      return compiled(libraryGraph("(function(ID) return " + kind + " end)('" + id + "')"), Goal::Values);
    };
    const Engine engine = engineFor("t:a");
    const auto from = [](int32_t x, int32_t z) { return Box{{x, 300}, {0}, {z, 300}}; };
    const std::vector<double> values = valuesOf(engine, from(0, 0));
    EXPECT_NEAR(meanOf(values), 0, 0.02) << kind;
    EXPECT_NEAR(meanProduct(values, values), 1.0 / 3, 0.02) << kind;
    forEachColumn({0, 4}, {-3, 7}, [&](int32_t x, int32_t z) {
      EXPECT_NEAR(meanProduct(values, valuesOf(engine, from(x, z))), x == 0 && z == 0 ? 1.0 / 3 : 0, 0.02)
          << kind << x << z;
    });
    EXPECT_NEAR(meanProduct(values, valuesOf(engine, from(0, 0), 1)), 0, 0.02) << kind;
    EXPECT_NEAR(meanProduct(values, valuesOf(engineFor("t:b"), from(0, 0))), 0, 0.02) << kind;
  }
}

// Worlds are made of these numbers, so they may not change from release to release.
TEST(LibraryHashes, KeepTheirValues) {
  const std::vector<std::pair<std::string, std::array<double, 2>>> pinned{
      {"perlin", {0.16277052462100983, -0.2388269603252411}},
      {"simplex", {0.009936710819602013, -0.013973060064017773}},
      {"value", {0.31582382321357727, -0.22400768101215363}},
      {"wavelet", {-0.32606321573257446, -0.31273600459098816}},
      {"cellular", {0.6132164597511292, 0.47522684931755066}}};
  for (const auto& [kind, values] : pinned) {
    for (int dimensions : {2, 3}) {
      EXPECT_EQ(libraryValue(fmt::format("noise.fbm(noise.{}('t:n', {{ dimensions = {} }}))", kind, dimensions),
                             {1234, 56, -7890}),
                values[dimensions - 2])
          << kind;
    }
  }
  EXPECT_EQ(libraryValue("noise.warp(noise.fbm(noise.simplex('t:n', { dimensions = 3 }) + noise.perlin 't:n'), 't:w', "
                         "{ dimensions = 3 })",
                         {1234, 56, -7890}),
            -0.22573290765285492);
}

TEST(LibraryCells, AgreeOnTheirCentresAndDistances) {
  const Box box{{-900, 14, 131}, {-50, 3, 41}, {29'000'000, 14, 97}};
  const std::string apart = R"((function()
    local c = noise.cell_centre('t:n', { dimensions = 3, jitter = 0.3 })
    local squared = df.square(c.x - df.x) + df.square(c.y - df.y) + df.square(c.z - df.z)
    return df.sqrt(squared) / 100 - noise.cellular('t:n', { dimensions = 3, jitter = 0.3 }) end)())";
  EXPECT_THAT(valuesOf(interpreted(libraryGraph(apart)), box), testing::Each(testing::DoubleNear(0, 1e-6)));
  // With no jitter the points are the middles of cells: this position is (0.3, 0.4) from one.
  const auto regular = [](const std::string& options) {
    return libraryValue("noise.cellular('t:n', { jitter = 0, " + options + " })", {20, 0, 10});
  };
  EXPECT_NEAR(regular(""), 0.5, 1e-6);
  EXPECT_NEAR(regular("feature = 'f2'"), std::hypot(0.3, 0.6), 1e-6);
  EXPECT_NEAR(regular("feature = 'edge'"), 0.1, 1e-6);
  EXPECT_NEAR(regular("metric = 'manhattan'"), 0.7, 1e-6);
  EXPECT_NEAR(regular("metric = 'chebyshev'"), 0.4, 1e-6);
  EXPECT_NEAR(regular("metric = 'minkowski'"), std::cbrt(0.027 + 0.064), 1e-6);
}

TEST(LibraryFractals, AreWeightedMeansOfAnySource) {
  EXPECT_NEAR(libraryValue("noise.fbm(df.y, { octaves = 3, frequency = 2, lacunarity = 3, gain = 0.5 })", {0, 1, 0}),
              (2 + 3 + 4.5) / 1.75, 1e-6);
  EXPECT_NEAR(libraryValue("noise.ridged(-0.25)", {}), 0.5, 1e-6);
  EXPECT_NEAR(libraryValue("noise.billow(-0.25)", {}), -0.5, 1e-6);
  EXPECT_NEAR(libraryValue("noise.fbm(0.5, { octaves = 2, weighted_strength = 1 })", {}), (0.5 + 0.25 * 0.75) / 1.5,
              1e-6);
  EXPECT_EQ(libraryValue("noise.displace(df.x * df.z, { x = df.y, z = -0.5 })", {3, 4, 5}), 7 * 4.5);
}

TEST(LibraryWarps, MoveNoiseAsADisplacementDoesEvenFarOut) {
  const Box box{{29'999'900, 9, 7}, {-20, 5, 9}, {-29'999'900, 40, 3}};
  const auto valuesFor = [&](const std::string& body, const std::string& field) {
    return valuesOf(interpreted(libraryGraph(fmt::format(R"((function(f, spec)
      local function warp(g, id) return noise.warp(g, id, spec) end
      local function displace(g, id)
        local function along(axis) return noise.perlin(id .. '/' .. axis, spec) * 50 end
        return noise.displace(g, {{ x = along 'x', y = along 'y', z = along 'z' }})
      end
      local move = {} return move({}, 't:w') end)(noise.simplex('t:n', {{ dimensions = 3 }}), {{ dimensions = 3 }}))",
                                                         body, field))),
                    box);
  };
  for (const char* field : {"noise.fbm(f)", "noise.fbm(move(f, 't:v'), { octaves = 2, lacunarity = 1.7 })",
                            "noise.gradient(f).z * 10", "noise.displace(f, { x = df.z * 0.5 })", "(df.x - df.z) / 10",
                            "noise.cellular('t:n') + noise.cell_centre('t:n').z / 10"}) {
    const std::vector<double> expected = valuesFor("displace", field);
    EXPECT_NE(std::ranges::min(expected), std::ranges::max(expected)) << field;
    EXPECT_THAT(valuesFor("warp", field), testing::Pointwise(testing::DoubleNear(1e-5), expected)) << field;
  }
}

TEST(LibraryWarps, KeepARangeAtTheLimitsOfAllOptions) {
  const ir::Graph graph = libraryGraph(
      "noise.warp(noise.fbm(noise.simplex('t:n', { frequency = 64 }), { octaves = 24, lacunarity = 16, frequency = 1e6 "
      "}), "
      "'t:w', { amplitude = 1e9 })");
  EXPECT_TRUE(graph[graph.results[0]].isTame());
}

TEST(LibraryGradients, MatchFiniteDifferences) {
  const std::string wide = "{ dimensions = 3, precision = 'binary64' }";
  const std::string game = "df.noise('t:g', { first_octave = -6, amplitudes = { 1, 0.5 } })";
  const std::vector<std::string> fields{
      "noise.perlin('t:n', W)",
      "noise.simplex('t:n', W)",
      "noise.value('t:n', W)",
      "noise.wavelet('t:n', W)",
      "noise.cellular('t:n', W)",
      "noise.warp(noise.ridged(noise.perlin('t:n', W), { precision = 'binary64', octaves = 2 }), 't:w', W)",
      "shapes.union { shapes.torus { radius = 90, tube = 9 }, shapes.cone { radius = 70, height = 80 }, smoothness = "
      "50 }",
      "G",
      "df.interpolated(df.squeeze(G) / (2 + df.abs(G)))",
      "df.sin(df.x / 20) * df.exp(G) + df.sqrt(G + 9)",
      "df.max(df.y_clamped_gradient(-50, 50, 1, -1), G) + df.x % 1000.5 / 100",
      "noise.gradient(noise.perlin('t:n', W)).x * 100"};
  Dice dice(1);
  std::vector<Position> positions(40);
  for (Position& position : positions)
    position = {dice.between(-200, 200), dice.between(-45, 45), dice.between(-200, 200)};
  for (const std::string& field : fields) {
    for (const char* axis : {"x", "y", "z"}) {
      const auto sample = [&](const std::string& body) {
        return pointsOf(interpreted(libraryGraph(fmt::format("(function(W, G) local f = {} return {} end)({}, {})",
                                                             field, body, wide, game))),
                        positions);
      };
      const std::vector<double> measured = sample(
          fmt::format("(noise.displace(f, {{ {0} = 1e-4 }}) - noise.displace(f, {{ {0} = -1e-4 }})) * 5e3", axis));
      EXPECT_GT(meanProduct(measured, measured), 1e-8) << field;
      EXPECT_THAT(sample(fmt::format("noise.gradient(f).{}", axis)),
                  testing::Pointwise(testing::DoubleNear(1e-6), measured))
          << field << axis;
    }
  }
}

TEST(LibraryGradients, GiveSlopesAndNormalsInEitherGame) {
  for (const char* game : {"", "26.3"}) {
    const auto at = [&](const std::string& expression, Position position) {
      return pointsOf(compiled(libraryGraph(expression, game), Goal::Points), {&position, 1})[0];
    };
    EXPECT_NEAR(at("noise.slope(3 * df.x - 4 * df.z)", {0, 0, 0}), 5, 1e-6);
    EXPECT_NEAR(at("noise.normal(shapes.sphere { radius = 2 }).y", {0, 3, 4}), 0.6, 1e-6);
    const std::string warped = "noise.warp(noise.perlin 't:n', 't:w')";
    EXPECT_NEAR(at("noise.gradient(" + warped + ").z * 2", {40, 0, 30}),
                at(warped, {40, 0, 31}) - at(warped, {40, 0, 29}), 2e-4);
    EXPECT_NEAR(at("noise.gradient(df.spline(df.x, { { 0, 0 }, { 8, 8 } })).x", {4, 0, 0}), 1.5, 1e-6);
  }
}

TEST(LibraryShapes, GiveDistancesThatArePositiveInside) {
  const std::vector<std::tuple<std::string, Position, double>> cases{
      {"sphere { center = { 30000000, 0, 0 }, radius = 2 }", {30'000'003, 4, 0}, -3},
      {"box { size = { 10, 4, 6 } }", {4, 0, 0}, 1},
      {"box { size = { 10, 4, 6 } }", {8, 6, 0}, -5},
      {"box { size = { 10, 4, 6 }, rounding = 1 }", {7, 5, 0}, -4},
      {"cylinder { radius = 5, height = 4 }", {0, -6, 8}, -5},
      {"cone { radius = 3, height = 4 }", {0, 1, 0}, 1},
      {"cone { radius = 3, height = 4 }", {4, 7, 0}, -5},
      {"capsule { from = { 0, 0, 0 }, to = { 9, 0, 0 }, radius = 1 }", {5, 3, 4}, -4},
      {"torus { radius = 10, tube = 2 }", {0, 4, 13}, -3},
      {"plane { point = { 0, 5, 0 }, normal = { 0, 3, 4 } }", {7, 0, 0}, 3},
      {"union { 1, 3, 2 }", {}, 3},
      {"intersection { 3, 1, 2 }", {}, 1},
      {"subtraction { 3, -1, -2 }", {}, 1},
      {"union { 1, 1, smoothness = 4 }", {}, 2},
      {"subtraction { 1, -1, smoothness = 4 }", {}, 0}};
  for (const auto& [shape, position, expected] : cases)
    EXPECT_NEAR(libraryValue("shapes." + shape, position), expected, 1e-9) << shape;
}

TEST(LibraryLandforms, FillTheirRangesWithoutAJump) {
  for (const char* kind : {"plains", "swamp", "mountains", "dunes", "lava_field", "glacier", "canyon", "cracked"}) {
    const Engine engine = compiled(
        libraryGraph(fmt::format("land.{}('t:n', {{ base = 10, relief = 100, size = 20000 }})", kind)), Goal::Values);
    const auto [least, greatest] = std::ranges::minmax(valuesOf(engine, {{0, 200, 1999}, {0}, {0, 200, 1999}}));
    EXPECT_TRUE(least >= 10 && least < 30 && greatest > 75 && greatest <= 110)
        << kind << ": " << least << " to " << greatest;
    const std::vector<double> line = valuesOf(engine, {{29'900'000, 100'000}, {0}, {77}});
    EXPECT_EQ(std::ranges::adjacent_find(line, [](double a, double b) { return std::abs(a - b) > 1.5; }), line.end())
        << kind;
  }
}

TEST(LibraryLandforms, BlendRegionsByWeightsThatAddUpToOne) {
  const auto engineOf = [](const std::string& part) {
    return compiled(
        libraryGraph("(function(r) return " + part +
                     " end)(land.regions('t:n', { 10, 20, 40, shares = { 1, 2, 5 }, size = 1000, blend = 0.7 }))"),
        Goal::Values);
  };
  const Box wide{{0, 150, 1013}, {0}, {0, 150, 1013}};
  const std::vector<double> kinds = valuesOf(engineOf("r.kind"), wide);
  for (const auto& [kind, share] : {std::pair(1, 0.125), {2, 0.25}, {3, 0.625}})
    EXPECT_NEAR(static_cast<double>(std::ranges::count(kinds, kind)) / 22500, share, 0.02);
  EXPECT_THAT(valuesOf(engineOf("r.weights[1] + r.weights[2] + r.weights[3]"), wide),
              testing::Each(testing::DoubleNear(1, 1e-6)));
  const std::vector<double> line = valuesOf(engineOf("r.value"), {{0, 400'000}, {0}, {5}});
  EXPECT_EQ(std::ranges::adjacent_find(line, [](double a, double b) { return std::abs(a - b) > 0.3; }), line.end());
  EXPECT_NEAR(std::ranges::max(line), 40, 1e-4);
}

TEST(LibraryLandforms, CutRiversAndCavesAndOverhang) {
  const auto shareOf = [](const std::string& expression, const Box& box) {
    return meanOf(valuesOf(compiled(libraryGraph("df.select(" + expression + ", 1, 0)"), Goal::Values), box));
  };
  const Box map{{0, 300, 23}, {0}, {0, 300, 23}};
  const Box volume{{0, 80, 11}, {0, 128}, {0, 80, 11}};
  EXPECT_NEAR(shareOf("land.rivers(90, 't:n'):lt(63)", map), 0.03, 0.02);
  EXPECT_GT(shareOf("land.rivers(90, 't:n'):eq(90)", map), 0.6);
  EXPECT_EQ(shareOf("land.rivers(40, 't:n'):eq(40)", map), 1);
  EXPECT_NEAR(shareOf("land.caves('t:n'):lt(0)", volume), 0.025, 0.02);
  EXPECT_NEAR(shareOf("land.classic_height('t:n'):gt(64)", map), 0.5, 0.1);
  EXPECT_GT(
      shareOf("(function(d) return d:gt(0) & noise.displace(d, { y = -1 }):lt(0) end)(land.classic_density 't:n')",
              volume),
      1e-4);
}

TEST(LibraryClimate, IsColderHighUpAndDampBesideWater) {
  const auto temperature = [](int32_t y) { return libraryValue("climate.temperature 't:n'", {500, y, 900}); };
  EXPECT_EQ(temperature(0), temperature(64));
  EXPECT_NEAR(temperature(64) - temperature(364), 0.5, 1e-9);
  EXPECT_EQ(libraryValue("climate.temperature('t:n', { height = 364 })", {500, 0, 900}), temperature(364));
  EXPECT_EQ(libraryValue("climate.humidity('t:n', { to_water = 0 })", {500, 0, 900}), 1);
  EXPECT_LT(libraryValue("climate.humidity 't:n'", {500, 0, 900}), 1);
}

TEST(LibraryTiles, HaveNineBiomesInWholeSubChunksWithTheirOwnShares) {
  const TempFolder folder;
  EXPECT_EQ(printedBy(folder, R"(
    local map = tiles.map('t:n', { biomes = { desert = { water = 0.3 } } })
    local area, desert = map:area { chunk = { -20, -20 }, chunks = { 48, 48 } }, { 0, 0, 0, 0, 0 }
    for _, name in ipairs(map.biome_names) do assert(math.abs(area.biome_counts[name] / #area.tiles - 1 / 9) < 0.04, name) end
    for index = 0, #area.tiles - 1, 97 do
      local z, x = index // 3072, index % 3072
      local biome = area.biomes[index + 1]
      assert(biome == area.biomes[z // 16 * 16 * 3072 + x // 16 * 16 + 1])
      if map.biome_names[biome] == 'desert' then desert[area.tiles[index + 1]] = desert[area.tiles[index + 1]] + 97 end
    end
    for kind, share in ipairs { 0.3, 0.4, 0.15, 0.05, 0.1 } do assert(math.abs(desert[kind] / area.biome_counts.desert - share) < 0.04, kind) end
    local one = map:area()
    one:save_png 'map.png'
    print(#one:text(), select(2, one:text():gsub('~', '')) == one.kind_counts.water, one:text(true):sub(1, 2) == '\27['))"),
            "4160\ttrue\ttrue\n");
  EXPECT_TRUE(frontend::readFile(folder.path() / "map.png").starts_with("\x89PNG"));
}

TEST(LibraryScattering, HasTheSamePointsHoweverTheAreaIsCut) {
  EXPECT_EQ(printedBy(TempFolder(), R"(
    local trees = scatter.by_density('t:n', df.select(df.x:lt(0), 0.25, 1), { spacing = 7, gap = 3 })
    local whole, seen, west = trees:points { x = { -350, 700 }, z = { -100, 350 } }, {}, 0
    for _, p in ipairs(whole) do seen[p[1] .. ',' .. p[2]], west = true, west + (p[1] < 0 and 1 or 0) end
    local count = 0
    for x = -350, 349, 100 do for z = -100, 249, 35 do
      for _, p in ipairs(trees:points { x = { x, 100 }, z = { z, 35 } }) do count = count + 1 assert(seen[p[1] .. ',' .. p[2]]) end
    end end
    local mask, distance = df.compile(trees.mask), df.compile(trees.distance)
    for _, p in ipairs(whole) do
      assert(mask:grid({ x = { p[1] - 2, 5 }, y = 0, z = { p[2] - 2, 5 } }):stats().above_zero == 1)
      assert(distance:value(p[1] + 1, 0, p[2]) == 1)
    end
    print(count == #whole, mask:grid({ x = { -350, 700 }, y = 0, z = { -100, 350 } }):stats().above_zero == #whole,
      math.abs(west / (#whole - west) - 0.25) < 0.03))"),
            "true\ttrue\ttrue\n");
}

TEST(LibraryImages, AreMixedBilinearlyAndTravelInACompiledLibrary) {
  const TempFolder folder;
  printedBy(folder, R"(local ramp = df.compile(df.x + 10 * df.z):grid { x = { 0, 3 }, y = 0, z = { 0, 2 } }
    ramp:save_npy 'h.npy' ramp:save_png('h.png', 0, 255))");
  const auto valuesWith = [&](const std::string& arguments) {
    const fs::path script = folder.write("f.lua", kModules + "return noise.image(" + arguments + ")");
    return runTuff({"eval", script, "--at=1,0,1", "--at=-9,0,99", "--at=10,0,4"});
  };
  EXPECT_EQ(valuesWith("'h.npy', { scale = 4 }").out, "2.75\n10\n12\n");
  EXPECT_EQ(valuesWith("'h.npy', { scale = 4, edge = 'repeat', origin = { 1, 1 } }").out, "0\n5.5\n9\n");
  EXPECT_NEAR(std::stod(valuesWith("'h.png', { scale = 4 }").out), 2.75 / 255, 1e-7);

  outputOf({TUFF_PROGRAM, "compile", folder.path() / "f.lua", "-o", folder.path() / "libh.so"});
  EXPECT_EQ(runTuff({"eval", folder.path() / "libh.so", "--at=1,0,1"}).out,
            runTuff({"eval", folder.path() / "f.lua", "--at=1,0,1"}).out);

  folder.write("cut.npy", frontend::readFile(folder.path() / "h.npy").substr(0, 140));
  folder.write("text.png", "text");
  for (const char* bad : {"'cut.npy'", "'text.png'", "'none.png'", "'../h.png'"}) {
    const Outcome outcome = valuesWith(bad);
    EXPECT_EQ(outcome.status, 1) << bad;
    EXPECT_THAT(outcome.err, HasSubstr("f.lua:1")) << bad;
  }
}

TEST(LibraryErrors, NameTheLineAndTheParameter) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"noise.perlin()", "expects an id"},
      {"noise.perlin('t:n', { frequency = 0 })", "frequency must be a number from"},
      {"noise.simplex('t:n', { frequncy = 1 })", "no option 'frequncy'"},
      {"noise.cellular('t:n', { metric = 'taxi' })", "metric must be one of"},
      {"noise.fbm(1, { octaves = 2.5 })", "octaves must be a whole number"},
      {"noise.fbm(nil)", "the source must be a density function"},
      {"noise.warp(1, 't:n', { amplitude = 0 / 0 })", "amplitude must be"},
      {"shapes.sphere {}", "radius must be"},
      {"shapes.box { size = { 2, 2, 2 }, rounding = 2 }", "rounding must be a number from 0 to 1"},
      {"shapes.union { 1, nil, 2 }", "number 2 of the list is missing"},
      {"land.regions('t:n', { 1, 2, shares = { 1 } })", "shares must be a list of 2"},
      {"land.regions('t:n', { 1, 2 }) - df.y", "write its .value"},
      {"land.dunes('t:n', { relief = -1 })", "relief must be"},
      {"climate.temperature('t:n', { height = {} })", "height must be"},
      {"tiles.map('t:n', { biomes = { desert = { sand = 0.01 } } })", "in desert: sand must be a number from 0.1"},
      {"tiles.map('t:n', { biomes = { dessert = {} } })", "no option 'dessert'"},
      {"scatter.by_density('t:n', 1, { spacing = 4, gap = 5 })", "gap must be a whole number from 1 to 4"},
      {"scatter.by_density('t:n', 1):points { x = { 0, 9 }, z = { 0, 9 } }", "use 'tuff run'"}};
  for (const auto& [call, message] : cases) {
    EXPECT_THAT(errorOf([&] { loadLua(kModules + "\n\nreturn " + call); }),
                testing::AllOf(HasSubstr("f.lua:3"), HasSubstr(message)));
  }
}

TEST(LibraryExport, NamesEachFunctionThatNoGameHas) {
  const TempFolder folder;
  const fs::path script = folder.write("w.lua", "local df = require 'tuff' " + kModules + R"(
    local height = land.dunes 't:a'
    return df.world { id = 't:w', final_density = df.min(height - df.y, shapes.sphere { radius = 90 }) })");
  const Outcome outcome = runTuff({"export", script, "--game", "1.21.4", "-o", folder.path() / "w.zip"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("w.lua:2"), HasSubstr("landforms.dunes"), HasSubstr("w.lua:3"),
                                          HasSubstr("shapes.sphere")));
  EXPECT_FALSE(exists(folder.path() / "w.zip"));
}

TEST(Gallery, IsWhatItsScriptWrites) {
  const TempFolder folder;
  const fs::path script = folder.write("docs/gallery.lua", frontend::readFile(kSourceFolder / "docs/gallery.lua"));
  create_directory(folder.path() / "docs/gallery");
  outputOf({"env", "-C", folder.path(), TUFF_PROGRAM, "run", script});
  EXPECT_EQ(frontend::readFile(folder.path() / "docs/gallery.md"),
            frontend::readFile(kSourceFolder / "docs/gallery.md"));
}

}  // namespace
}  // namespace tuff::test
