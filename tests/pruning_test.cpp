// Worlds that are built to make pruning go wrong, each against the same world with nothing pruned.
#include "tests/support/dice.h"
#include "tests/support/fixtures.h"

namespace tuff::test {
namespace {

struct Hostile {
  std::string name;
  std::string script;
};

std::ostream& operator<<(std::ostream& stream, const Hostile& world) { return stream << world.name; }

const std::string kPrelude = R"(
  local a = df.noise("t:a", { first_octave = -5, amplitudes = { 1, 1 } })
  local b = df.noise("t:b", { first_octave = -6, amplitudes = { 1 }, y_scale = 0 })
  local rough = df.old_blended_noise(0.25, 0.125, 80, 160, 8)
  local slope = df.y_clamped_gradient(-64, 320, 2, -4)
  local I = df.interpolated
)";

class HostileWorlds : public testing::TestWithParam<Hostile> {};

TEST_P(HostileWorlds, KeepEveryBlock) {
  const Loaded world = loadLua(GetParam().name.ends_with("_26_3") ? "df.game '26.3'" + kPrelude + GetParam().script
                                                                  : kPrelude + GetParam().script);
  const Engine pruned = compiled(world.graph, Goal::Solid);
  const Engine unpruned = compiled(world.graph, Goal::Solid, /*optimise=*/false);
  Dice dice(5);
  size_t solid = 0;
  size_t all = 0;
  for (int round = 0; round < rounds(4); ++round) {
    const int64_t seed = dice.seed();
    const Box box = world.shape.chunks(dice.coordinate() / 16, dice.coordinate() / 16, 2, 1);
    const std::vector<uint64_t> expected = solidOf(unpruned, box, seed);
    ASSERT_EQ(expected, solidOf(pruned, box, seed)) << "round " << round;
    ASSERT_EQ(heightsOf(unpruned, box, seed), heightsOf(pruned, box, seed)) << "round " << round;
    const Box column{box.x.slice(5, 1), box.y, box.z.slice(3, 2)};
    ASSERT_EQ(solidOf(interpreted(world.graph), column, seed), solidOf(pruned, column, seed)) << "round " << round;
    for (uint64_t mask : expected) solid += std::popcount(mask);
    all += box.volume();
  }
  EXPECT_GT(solid, 0);
  EXPECT_LT(solid, all);
}

INSTANTIATE_TEST_SUITE_P(
    , HostileWorlds,
    testing::Values(
        Hostile{"rounding_alone", "return I(slope + a) - (I(slope) + I(a))"},
        Hostile{"subnormal", "return df.squeeze(I(rough + slope) * 1e-300 * 1e-23)"},
        Hostile{"level_with_zero", "return I(df.max(df.min(slope + rough, 1), 0))"},
        Hostile{"sign_of_zero", "return df.invert(I(df.min(slope + a, 0)) * 0)"},
        Hostile{"nan_corners", "return I(slope + rough + df.range_choice(a, 0, 0.3, df.invert(b * 0) * 0, 0))"},
        Hostile{"infinite_corners", "return df.min(I(df.invert(df.max(slope + a, 0))), I(slope + 1))"},
        Hostile{"overflowing_corners", "return I(df.clamp(a * 9, -1, 1) * 1.7e308)"},
        Hostile{"wrong_square", "return I(df.min(slope + rough, df.square(df.clamp(a, 0.6, 0.9))) - 0.5)"},
        Hostile{"wrong_product",
                "return df.max(I(slope + rough), I(df.clamp(a, 0.1, 2) * df.clamp(b, -2, -0.1))) + 0.005"},
        Hostile{"negative_amplitude",
                "return df.min(I(slope), I(df.noise('t:c', { first_octave = -4, amplitudes = { 1, -2 } }))) + 0.1"},
        Hostile{"huge_scale", "return I(slope + df.noise('t:a', { xz_scale = 2 ^ 68, y_scale = 2 ^ 88 }))"},
        Hostile{"steep_spline",
                "return I(df.spline(slope + rough, { { 0, -1, slope = 900 }, { 0.1, -1, slope = 900 }, { -3, a } }))"},
        Hostile{"end_rings", "return I(df.end_islands() * 0.1 + slope + rough)"},
        Hostile{"no_interpolation", "return df.min(slope + b, df.abs(a) - 0.05)"},
        Hostile{"wild_spline",
                "return I(slope + df.spline(df.invert(a) * df.invert(b * 0), { { -1, -1 }, { 1, 1 } }))"},
        Hostile{"warped_cache", "return I(slope + df.warp(df.flat_cache(b), { x = df.x + df.truncate(a * 30) }))"},
        Hostile{"drift_26_3", "return I(1 + slope * 4e-6 + a * 1e-6, 4, 64) - 1"},
        Hostile{"two_lattices_26_3", "return df.min(I(slope + rough, 8, 4), I(a, 3, 12) + 0.2)"},
        Hostile{"nan_26_3", "return df.max(I(slope + df.log(a + 0.3)), df.sqrt(I(b)) - 0.6)"},
        Hostile{"tall",
                "return df.world { id = 't:w', min_y = -1008, height = 2048, size_horizontal = 2, size_vertical = 3, "
                "final_density = I(rough - df.y / 900) }"}),
    [](const auto& test) { return test.param.name; });

}  // namespace
}  // namespace tuff::test
