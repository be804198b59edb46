#include "frontend/schema.h"

#include <algorithm>

#include "frontend/game.h"

namespace tuff::frontend {
namespace {

std::vector<Schema> makeSchemas() {
  using enum FunctionType;
  using Kind = Field::Kind;
  const auto number = [](std::string_view key) { return Field{key, Kind::Number}; };
  const auto scale = [](std::string_view key) { return Field{key, Kind::Number, 0.001, 1000}; };
  const Field noise{"noise", Kind::Noise};
  const std::vector<Field> one{{"argument"}};
  const std::vector<Field> two{{"argument1"}, {"argument2"}};
  const std::vector<Field> shifting{{"argument", Kind::Noise}};
  return {
      {Constant, "constant", {{"argument", Kind::Literal}}},
      {Add, "add", two},
      {Mul, "mul", two},
      {Min, "min", two},
      {Max, "max", two},
      {Abs, "abs", one},
      {Square, "square", one},
      {Cube, "cube", one},
      {Invert, "invert", one, kFormat1_21_9},
      {HalfNegative, "half_negative", one},
      {QuarterNegative, "quarter_negative", one},
      {Squeeze, "squeeze", one},
      {Clamp, "clamp", {{"input"}, number("min"), number("max")}},
      {RangeChoice,
       "range_choice",
       {{"input"}, number("min_inclusive"), number("max_exclusive"), {"when_in_range"}, {"when_out_of_range"}}},
      {IntervalSelect,
       "interval_select",
       {{"input"}, {"thresholds", Kind::Numbers}, {"functions", Kind::Functions}},
       kFormat26_2},
      {YClampedGradient,
       "y_clamped_gradient",
       {number("from_y"), number("to_y"), number("from_value"), number("to_value")}},
      {Spline, "spline", {{"spline", Kind::Spline}}},
      {FindTopSurface,
       "find_top_surface",
       {{"density"},
        {"upper_bound"},
        {"lower_bound", Kind::Integer, -4064, 4062},
        {"cell_height", Kind::Integer, 1, 1'000'000}},
       kFormat1_21_9},
      {Noise, "noise", {noise, number("xz_scale"), number("y_scale")}},
      {ShiftedNoise,
       "shifted_noise",
       {noise, number("xz_scale"), number("y_scale"), {"shift_x"}, {"shift_y"}, {"shift_z"}}},
      {Shift, "shift", shifting},
      {ShiftA, "shift_a", shifting},
      {ShiftB, "shift_b", shifting},
      {WeirdScaledSampler,
       "weird_scaled_sampler",
       {{"input"}, noise, {"rarity_value_mapper", Kind::Rarity}},
       0,
       kFormat26_2 - 1},
      {OldBlendedNoise,
       "old_blended_noise",
       {scale("xz_scale"),
        scale("y_scale"),
        scale("xz_factor"),
        scale("y_factor"),
        {"smear_scale_multiplier", Kind::Number, 1, 8}}},
      {EndIslands, "end_islands", {}},
      {BlendAlpha, "blend_alpha", {}},
      {BlendOffset, "blend_offset", {}},
      {BlendDensity, "blend_density", one},
      {Beardifier, "beardifier", {}},
      {Interpolated, "interpolated", one},
      {FlatCache, "flat_cache", one},
      {Cache2d, "cache_2d", one},
      {CacheOnce, "cache_once", one},
      {CacheAllInCell, "cache_all_in_cell", one},
      {BlockX, "x", {}, kNoFormat},
      {BlockZ, "z", {}, kNoFormat},
      {Sqrt, "sqrt", one, kNoFormat},
      {At, "at", {{"argument"}, {"x"}, {"y"}, {"z"}}, kNoFormat},
  };
}

}  // namespace

std::span<const Schema> schemas() {
  static const std::vector<Schema> kSchemas = makeSchemas();
  return kSchemas;
}

const Schema& schemaOf(FunctionType type) { return *std::ranges::find(schemas(), type, &Schema::type); }

}  // namespace tuff::frontend
