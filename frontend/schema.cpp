#include "frontend/schema.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "frontend/input_limits.h"

namespace tuff::frontend {
namespace {

using enum FunctionType;
using Kind = Field::Kind;

constexpr int kLowestHeight = -4064;
constexpr int kGreatestHeight = 4062;
constexpr int kLastBinary64 = kFormat26_3 - 1;

Field number(std::string_view key) { return {key, Kind::Number}; }
Field literal(std::string_view key) { return {key, Kind::Literal}; }
Field integer(std::string_view key, double least = INT32_MIN, double greatest = INT32_MAX) {
  return {key, Kind::Integer, least, greatest};
}
Field choice(std::string_view key, std::vector<std::string_view> choices, std::optional<double> fallback = {}) {
  return {.key = key, .kind = Kind::Choice, .choices = std::move(choices), .fallback = fallback};
}
Field optional(std::string_view key, double fallback) { return {.key = key, .fallback = fallback}; }
Field noise() { return {"noise", Kind::Noise}; }

std::vector<Schema> lastingSchemas() {
  const auto scale = [](std::string_view key) { return Field{key, Kind::Number, 0.001, 1000}; };
  return {
      {Clamp, "clamp", {{"input"}, literal("min"), literal("max")}},
      {RangeChoice,
       "range_choice",
       {{"input"}, literal("min_inclusive"), literal("max_exclusive"), {"when_in_range"}, {"when_out_of_range"}}},
      {IntervalSelect,
       "interval_select",
       {{"input"}, {"thresholds", Kind::Literals}, {"functions", Kind::Functions}},
       kFormat26_2},
      {Spline, "spline", {{"spline", Kind::Spline}}},
      {FindTopSurface,
       "find_top_surface",
       {{"density"},
        {"upper_bound"},
        integer("lower_bound", kLowestHeight, kGreatestHeight),
        integer("cell_height", 1, 1'000'000)},
       kFormat1_21_9},
      {OldBlendedNoise,
       "old_blended_noise",
       {scale("xz_scale"),
        scale("y_scale"),
        scale("xz_factor"),
        scale("y_factor"),
        {"smear_scale_multiplier", Kind::Number, 1, 8}}},
      {BlendAlpha, "blend_alpha", {}},
      {BlendOffset, "blend_offset", {}},
      {Beardifier, "beardifier", {}},
  };
}

/// Those that 26.3 kept, under its own keys or the earlier ones.
std::vector<Schema> renamedSchemas(std::string_view value, std::string_view input, const std::vector<Field>& two,
                                   std::string_view noise) {
  const std::vector<Field> one{{input}};
  const std::vector<Field> shifting{{noise, Kind::Noise}};
  return {
      {Constant, "constant", {literal(value)}},
      {Add, "add", two},
      {Mul, "mul", two},
      {Min, "min", two},
      {Max, "max", two},
      {Abs, "abs", one},
      {Square, "square", one},
      {Cube, "cube", one},
      {HalfNegative, "half_negative", one},
      {QuarterNegative, "quarter_negative", one},
      {Squeeze, "squeeze", one},
      {Shift, "shift", shifting},
      {ShiftA, "shift_a", shifting},
      {ShiftB, "shift_b", shifting},
      {BlendDensity, "blend_density", one},
  };
}

std::vector<Schema> binary64Schemas() {
  const std::vector<Field> one{{"argument"}};
  return {
      {Invert, "invert", one, kFormat1_21_9},
      {YClampedGradient,
       "y_clamped_gradient",
       {{"from_y", Kind::Height}, {"to_y", Kind::Height}, literal("from_value"), literal("to_value")}},
      {Noise, "noise", {noise(), number("xz_scale"), number("y_scale")}},
      {ShiftedNoise,
       "shifted_noise",
       {noise(), number("xz_scale"), number("y_scale"), {"shift_x"}, {"shift_y"}, {"shift_z"}}},
      {WeirdScaledSampler,
       "weird_scaled_sampler",
       {{"input"}, noise(), choice("rarity_value_mapper", {"type_1", "type_2"})},
       0,
       kFormat26_2 - 1},
      {EndIslands, "end_islands", {}},
      {Interpolated, "interpolated", one},
      {FlatCache, "flat_cache", one},
      {Cache2d, "cache_2d", one},
      {CacheOnce, "cache_once", one},
      {CacheAllInCell, "cache_all_in_cell", one},
  };
}

std::vector<Schema> binary32Schemas() {
  const std::vector<Field> one{{"input"}};
  const std::vector<Field> two{{"left"}, {"right"}};
  const std::vector<Field> rounding{{"input"}, optional("multiple", 1)};
  const Field axis = choice("axis", {"x", "y", "z"});
  return {
      {Sub, "sub", two},
      {Div, "div", two},
      {Negate, "negate", one},
      {Invert, "reciprocal", one},
      {Sqrt, "sqrt", one},
      {Log, "log", one},
      {Sign, "sign", one},
      {Pow, "pow", {{"base"}, {"exponent"}}},
      {Lerp, "lerp", {{"alpha"}, {"first"}, {"second"}}},
      {Floor, "floor", rounding},
      {Ceil, "ceil", rounding},
      {Truncate, "truncate", rounding},
      {Round, "round", rounding},
      {Gradient,
       "gradient",
       {axis, integer("from_coordinate"), integer("to_coordinate"), literal("from_value"), literal("to_value"),
        choice("tiling", {"clamp_to_edge", "repeat", "mirrored_repeat"}, 0)}},
      {DistanceToPoint,
       "distance_to_point",
       {{"point", Kind::Point}, choice("metric", {"euclidean", "euclidean_squared", "manhattan", "chebyshev"})}},
      {Slice, "slice", {{"input"}, axis, integer("coordinate")}},
      {ShiftedNoise,
       "noise",
       {noise(), number("xz_scale"), number("y_scale"), optional("shift_x", 0), optional("shift_y", 0),
        optional("shift_z", 0)}},
      {EndOuterIslands, "end_outer_islands", {}},
      {Interpolated,
       "interpolated",
       {{"input"}, integer("cell_size_xz", 1, kMaxCellSize), integer("cell_size_y", 1, kMaxCellSize)}},
      {CacheOnce, "cache", one},
  };
}

std::vector<Schema> scriptSchemas() {
  const std::vector<Field> moved{{"argument"}, {"x"}, {"y"}, {"z"}};
  return {{BlockX, "x", {}}, {BlockZ, "z", {}},    {Sqrt, "sqrt", {{"argument"}}}, {Div, "div", {{"left"}, {"right"}}},
          {At, "at", moved}, {Warp, "warp", moved}};
}

std::vector<Schema> allSchemas() {
  std::vector<Schema> all;
  const auto add = [&](std::vector<Schema> group, int firstFormat, int lastFormat) {
    for (Schema& schema : group) {
      schema.firstFormat = std::max(schema.firstFormat, firstFormat);
      schema.lastFormat = std::min(schema.lastFormat, lastFormat);
      all.push_back(std::move(schema));
    }
  };
  add(renamedSchemas("argument", "argument", {{"argument1"}, {"argument2"}}, "argument"), 0, kLastBinary64);
  add(binary64Schemas(), 0, kLastBinary64);
  add(lastingSchemas(), 0, kNoFormat);
  add(scriptSchemas(), kNoFormat, kNoFormat);
  add(renamedSchemas("value", "input", {{"left"}, {"right"}}, "noise"), kFormat26_3, kNoFormat);
  add(binary32Schemas(), kFormat26_3, kNoFormat);
  return all;
}

std::optional<std::string> objectionTo(const Field& field, double value) {
  if (field.kind == Kind::Height && (value != std::floor(value) || value < kLowestHeight || value > kGreatestHeight)) {
    return fmt::format("the game needs {} to be a whole number from {} to {}, and it is {}", field.key, kLowestHeight,
                       kGreatestHeight, value);
  }
  if ((field.kind == Kind::Literal || field.kind == Kind::Literals) && std::abs(value) > kMaxLiteral) {
    return fmt::format("the game limits {} to ±{}, and it is {}", field.key, kMaxLiteral, value);
  }
  return std::nullopt;
}

}  // namespace

std::span<const Schema> schemas() {
  static const std::vector<Schema> kSchemas = allSchemas();
  return kSchemas;
}

const Schema& schemaOf(FunctionType type, int format) {
  const auto found =
      std::ranges::find_if(schemas(), [&](const Schema& schema) { return schema.type == type && schema.isIn(format); });
  return found != schemas().end() ? *found : *std::ranges::find(schemas(), type, &Schema::type);
}

std::vector<FieldValue> fieldValues(const SourceNode& node, const Schema& schema) {
  std::span<const SourceId> operands = node.operands;
  std::span<const double> numbers = node.numbers;
  const auto take = [](auto& rest, size_t count) { return std::exchange(rest, rest.subspan(count)).first(count); };
  std::vector<FieldValue> values;
  for (const Field& field : schema.fields) {
    switch (field.kind) {
      case Kind::Function: values.push_back({field, take(operands, 1)}); break;
      case Kind::Functions: values.push_back({field, take(operands, operands.size())}); break;
      case Kind::Literals: values.push_back({field, {}, take(numbers, numbers.size())}); break;
      case Kind::Noise: values.push_back({field}); break;
      default: values.push_back({field, {}, take(numbers, field.kind == Kind::Point ? 3 : 1)});
    }
  }
  return values;
}

std::vector<std::string> objectionsTo(const Field& field, std::span<const double> numbers) {
  std::vector<std::string> objections;
  if (field.kind == Kind::Literals && (numbers.empty() || !std::ranges::is_sorted(numbers)))
    objections.emplace_back("the game needs at least one threshold, and needs them in order");
  for (double number : numbers) {
    if (auto objection = objectionTo(field, number)) objections.push_back(*objection);
  }
  return objections;
}

std::optional<std::string> objectionTo(const SourceNode& node, const Schema& schema) {
  for (const FieldValue& value : fieldValues(node, schema)) {
    if (const auto objections = objectionsTo(value.field, value.numbers); !objections.empty()) return objections[0];
  }
  return std::nullopt;
}

}  // namespace tuff::frontend
