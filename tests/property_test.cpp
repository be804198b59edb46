// Random graphs must give the interpreter's bits however they are evaluated. A failure names its round.
#include <gmock/gmock.h>

#include <set>

#include "ir/passes/fold.h"
#include "ir/passes/markers.h"
#include "ir/printer.h"
#include "runtime/column_bits.h"
#include "tests/support/fixtures.h"
#include "tests/support/guard_pages.h"
#include "tests/support/random_graph.h"

namespace tuff::test {
namespace {

std::vector<Position> randomPositions(Dice& dice, int count) {
  std::vector<Position> positions(count);
  for (Position& position : positions) position = dice.position();
  return positions;
}

TEST(RandomGraphs, ReachEveryOpAndEveryStage) {
  std::set<ir::Op> ops;
  std::set<Stage> stages;
  const auto note = [&](const ir::Graph& graph) {
    for (ir::Id id : graph.ids()) ops.insert(graph[id].op);
  };
  for (int round = 0; round < 60; ++round) {
    Dice dice(round);
    const ir::Graph graph = randomGraph(dice);
    note(graph);
    for (Goal goal : {Goal::Points, Goal::Solid}) {
      const ir::Schedule schedule = ir::runPasses(graph, {.goal = goal});
      for (Stage stage : ir::allStages()) {
        note(schedule.stages[stage]);
        if (!schedule.stages[stage].results.empty()) stages.insert(stage);
      }
    }
  }
  // Only `Sampler::evaluate` supplies this, as the tests of surface rules do.
  ops.insert(ir::Op::Input);
  for (const ir::OpInfo& info : ir::kOps) EXPECT_TRUE(ops.contains(info.op)) << info.name;
  for (Stage stage : ir::allStages()) EXPECT_TRUE(stages.contains(stage)) << ir::nameOf(stage);
}

TEST(RandomGraphs, KeepTheirBitsThroughMarkersAndFolding) {
  for (int round = 0; round < rounds(600); ++round) {
    Dice dice(round);
    const ir::Graph graph = randomGraph(dice);
    const std::vector<Position> positions = randomPositions(dice, 8);

    const ir::Graph folded = ir::fold(ir::resolveMarkers(graph));
    ASSERT_TRUE(sameBits(pointsOf(interpreted(graph), positions), pointsOf(interpreted(folded), positions)))
        << "round " << round;
  }
}

TEST(RandomGraphs, StayWithinTheirRanges) {
  int tameNodes = 0;
  for (int round = 0; round < rounds(150); ++round) {
    Dice dice(round);
    ir::Graph graph = randomGraph(dice);
    const std::vector<Position> positions = randomPositions(dice, 12);
    for (ir::Id id : graph.ids()) {
      const ir::Node& node = graph[id];
      if (!node.isTame() || node.op == ir::Op::Constant) continue;
      ++tameNodes;
      graph.results = {id};
      for (double value : pointsOf(interpreted(graph), positions, round)) {
        ASSERT_TRUE(node.range.lo <= value && value <= node.range.hi) << "round " << round << ": " << value << " from\n"
                                                                      << ir::print(graph);
      }
    }
  }
  EXPECT_GT(tameNodes, 2000);
}

struct Machine {
  std::string name;
  std::string cpu;
  /// 0 for the processor's own.
  int lanes = 0;
  /// Each machine plays other rounds, to cover more graphs in the same time.
  int firstRound = 0;
  Backend backend = Backend::Jit;
};

std::ostream& operator<<(std::ostream& stream, const Machine& machine) { return stream << machine.name; }

class CompiledGraphs : public testing::TestWithParam<Machine> {
 protected:
  void SetUp() override {
    try {
      target_ = jit::Target::runnable(GetParam().cpu);
    } catch (const std::invalid_argument& error) {
      GTEST_SKIP() << error.what();
    }
    if (GetParam().backend == Backend::Cuda) simulateGpu();
    if (GetParam().lanes != 0) target_.lanes = GetParam().lanes;
  }

  Engine compile(const ir::Graph& graph, Goal goal, bool optimise = true) const {
    return {graph, {GetParam().backend, {goal, optimise}, target_}};
  }

  void checkGraph(const ir::Graph& graph, Dice& dice) {
    const int64_t seed = dice.seed();

    const bool optimise = !dice.oneIn(4);
    const Engine reference = interpreted(graph);

    const GuardPages guards(dice.among({GuardPages::Side::Before, GuardPages::Side::After}));

    const std::vector<Position> positions = randomPositions(dice, dice.among({1, 5, 67, 530}));
    ASSERT_TRUE(sameBits(pointsOf(reference, positions, seed),
                         pointsOf(compile(graph, Goal::Points, optimise), positions, seed)));

    // One sampler serves several boxes, so that it meets its own stale data.
    const Engine forValues = compile(graph, Goal::Values, optimise);
    const Engine forSolid = compile(graph, Goal::Solid, optimise);
    const std::unique_ptr<Sampler> valueSampler = forValues.makeSampler(seed);
    const std::unique_ptr<Sampler> solidSampler = forSolid.makeSampler(seed);
    for (int i = 0; i < 3; ++i) {
      const Box box = randomBox(dice);
      const std::vector<double> expected = valuesOf(reference, box, seed);
      std::vector<uint64_t> expectedSolid(box.columns() * box.wordsPerColumn());
      std::vector<int32_t> expectedHeights(box.columns(), kNoHeight);
      for (size_t block = 0; block < expected.size(); ++block) {
        const size_t column = block / box.y.size;
        const auto row = static_cast<int32_t>(block % box.y.size);
        if (!(expected[block] > 0)) continue;
        expectedSolid[column * box.wordsPerColumn() + row / 64] |= uint64_t{1} << (row % 64);
        expectedHeights[column] = box.y[row];
      }

      std::vector<double> values(expected.size());
      std::vector<uint64_t> solid(expectedSolid.size());
      std::vector<int32_t> heights(expectedHeights.size());
      std::vector<uint64_t> wanted(expectedSolid.size());
      const auto block = static_cast<size_t>(dice.between(0, static_cast<int>(expected.size()) - 1));
      setRow(std::span(wanted).subspan(block / box.y.size * box.wordsPerColumn()),
             static_cast<int>(block % box.y.size));
      valueSampler->wantedValues(box, wanted, values);
      ASSERT_TRUE(sameBits(std::span(expected).subspan(block, 1), std::span(values).subspan(block, 1)));
      valueSampler->values(box, values);
      solidSampler->solid(box, solid);
      solidSampler->heights(box, heights);
      ASSERT_TRUE(sameBits(expected, values));
      ASSERT_EQ(expectedSolid, solid);
      ASSERT_EQ(expectedHeights, heights);
    }
    EXPECT_TRUE(guards.allocations() > 0 || GetParam().backend == Backend::Cuda);
  }

 private:
  jit::Target target_;
};

TEST_P(CompiledGraphs, GiveTheInterpretersBits) {
  const int first = GetParam().firstRound;
  for (int round = first; round < first + rounds(first == 0 ? 60 : 20); ++round) {
    Dice dice(round);
    const ir::Graph graph = randomGraph(dice);
    ASSERT_NO_FATAL_FAILURE(checkGraph(graph, dice)) << "round " << round;
  }
}

// Each sum lies a hair from halfway between two numbers, or on it, where rounding twice would differ.
TEST_P(CompiledGraphs, RoundAProductAndASumOnce) {
  const ir::Graph graph = loadLua(R"(local terms = require "tuff.terms"
    local at = terms.position()
    local function near_one(steps) return (steps * 2 ^ -23 + 1):to "f32" end
    return (near_one(at.x) * 2 ^ -24):mul_add(near_one(-at.z) * at.y:clamp(-1, 1):to "f32", near_one(at.y)):finish "f")")
                              .graph;
  std::vector<Position> positions;
  std::vector<double> expected;
  int roundedTwice = 0;
  const auto nearOne = [](int steps) { return static_cast<float>(steps * 0x1p-23 + 1); };
  for (int32_t y = -4; y <= 4; ++y) {
    forEachColumn({-3, 7}, {-3, 7}, [&](int32_t x, int32_t z) {
      const std::array factors{nearOne(x) * 0x1p-24F, nearOne(-z) * static_cast<float>(std::clamp(y, -1, 1))};
      positions.push_back({x, y, z});
      expected.push_back(std::fma(factors[0], factors[1], nearOne(y)));
      roundedTwice += static_cast<float>(double{factors[0]} * factors[1] + nearOne(y)) != expected.back() ? 1 : 0;
    });
  }
  EXPECT_GT(roundedTwice, 0);
  EXPECT_TRUE(sameBits(expected, pointsOf(interpreted(graph), positions)));
  EXPECT_TRUE(sameBits(expected, pointsOf(compile(graph, Goal::Points), positions)));
}

TEST_P(CompiledGraphs, FindCellsWithIntegersAtAnyCoordinate) {
  const ir::Graph graph = loadLua(R"(local noise = require "tuff.noise"
    local function at(frequency) return noise.value("t:a", { frequency = frequency, dimensions = 3 }) end
    return at(0.01) + at(0.4999999) + at(0.5) + at(7e-5) + at(1e-6) + noise.fbm(at(0.1)))")
                              .graph;
  EXPECT_THAT(ir::print(ir::runPasses(graph, {Goal::Points})), testing::HasSubstr("int_mul_high"));
  Dice dice(GetParam().firstRound);
  std::vector<Position> positions = randomPositions(dice, 200);
  for (int32_t far : {INT32_MIN, INT32_MAX, -1, 0}) positions.push_back({far, ~far, static_cast<int32_t>(dice.seed())});
  EXPECT_TRUE(sameBits(pointsOf(interpreted(graph), positions), pointsOf(compile(graph, Goal::Points), positions)));
}

// Cells of a few blocks, so that lanes leave them at different rows, and a slope, so that pruning leaves gaps in those.
TEST_P(CompiledGraphs, KeepTheBitsOfWarpedNoise) {
  const std::array<std::string, 4> fields{
      "warp(noise.simplex('t:a', solid) + noise.value('t:b', { frequency = 0.05 }), solid)",
      "warp(warp(noise.perlin('t:a', flat), flat) + noise.cellular('t:b', { frequency = 0.1, feature = 'id' }), flat)",
      "noise.displace(warp(noise.value('t:a', solid), flat), { x = df.spline(warp(noise.value('t:b', solid), solid), "
      "{ { -1, -9 }, { 1, 9 } }) })",
      "df.interpolated(warp(noise.perlin('t:a', solid), solid))"};
  for (int round = 0; round < rounds(GetParam().firstRound == 0 ? 4 : 1); ++round) {
    Dice dice(GetParam().firstRound + round);
    const std::string& field = fields[(GetParam().firstRound / 10000 + round) % fields.size()];
    const ir::Graph graph = loadLua(dice.among<std::string>({"", "df.game '26.3' "}) + R"(
      local noise = require "tuff.noise"
      local flat, solid = { frequency = 0.07 }, { frequency = 0.04, dimensions = 3 }
      local function warp(f, spec) return noise.warp(f, "t:w", { dimensions = spec.dimensions, amplitude = 20 }) end
      return )" + field + (field.find("solid") != std::string::npos ? " + df.sin(df.y / 5) * 3" : ""))
                                .graph;
    ASSERT_NO_FATAL_FAILURE(checkGraph(graph, dice)) << field << ", round " << round;
  }
}

// Groups of positions span from one cell of a layer to more than a patch holds, some where coordinates start to wrap.
TEST_P(CompiledGraphs, KeepTheBitsOfNoiseOnALevel) {
  for (const std::string game : {"26.2", "26.3"}) {
    const ir::Graph graph = loadLua("df.game '" + game + R"('
      local octaves = { first_octave = -7, amplitudes = { 1, 1, 0, 1, 1, 0, 1, 1 }, y_scale = 0 }
      local plain = df.noise("t:a", octaves)
      octaves.xz_scale = -0.3
      return plain + df.noise("t:b", octaves) + df.shift_b "t:a")",
                                    frontend::View::Point)
                                .graph;
    const Engine engine = compile(graph, Goal::Points);
    Dice dice(GetParam().firstRound);
    for (int round = 0; round < rounds(30); ++round) {
      const Position centre{dice.among({dice.coordinate(), 1 << 23, -(1 << 24)}), 0, dice.coordinate()};
      const int32_t reach = dice.among({0, 3, 9, 17, 70, 300});
      std::vector<Position> positions(dice.among({1, 30, 256, 530}));
      for (Position& position : positions)
        position = {centre.x + dice.between(-reach, reach), 0, centre.z + dice.between(-reach, reach)};
      ASSERT_TRUE(sameBits(pointsOf(interpreted(graph), positions), pointsOf(engine, positions)))
          << game << " round " << round;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, CompiledGraphs,
                         testing::Values(Machine{"native", ""}, Machine{"two_lanes", "", 2, 10000},
                                         Machine{"eight_lanes", "", 8, 20000}, Machine{"sse2", "x86-64", 0, 30000},
                                         Machine{"sse4", "x86-64-v2", 0, 40000}, Machine{"avx2", "x86-64-v3", 0, 50000},
                                         Machine{"avx512", "x86-64-v4", 0, 60000},
                                         Machine{"simulated_gpu", "", 0, 70000, Backend::Cuda}),
                         [](const auto& test) { return test.param.name; });

}  // namespace
}  // namespace tuff::test
