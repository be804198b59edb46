#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>

#include "tests/support/fixtures.h"

namespace tuff::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Modded : public testing::Test {
 protected:
  Loaded loadWith(const std::string& script, const std::string& json, frontend::View view = frontend::View::Chunk) {
    return load({{{folder.write("f.json", json), folder.write("types.lua", "local df = require 'tuff'\n" + script)}},
                 {},
                 {},
                 {view}});
  }

  TempFolder folder;
};

TEST_F(Modded, AScriptTeachesTheLoaderAType) {
  const std::string script = "df.define_type('m:gap', function(f) return (f.a - f.b) * (f.scale or 1) end)";
  const Loaded gap = loadWith(
      script,
      R"({"type": "m:gap", "scale": 2, "a": {"type": "m:gap", "a": 9, "b": "zero"}, "b": {"type": "moredfs:x"}})");
  const Position at{4, 0, 0};
  EXPECT_EQ(pointsOf(compiled(gap.graph, Goal::Points), {&at, 1})[0], 10);
  EXPECT_EQ(valueAt(loadWith("df.define_type('moredfs:x', function() return 5 end)", R"({"type": "moredfs:x"})")), 5);
}

TEST_F(Modded, ADeclaredRangeTakesEffect) {
  const std::string json = R"({"type": "min", "argument1": 1, "argument2": {"type": "m:t"}})";
  EXPECT_EQ(valueAt(loadWith("df.define_type('m:t', function() return df.y end)", json)), 0);
  EXPECT_EQ(valueAt(loadWith("df.define_type('m:t', function() return df.y, 2, 3 end)", json)), 1);
}

TEST_F(Modded, FaultsNameTheFileAndTheDefinition) {
  const auto errorWith = [&](const std::string& body, const std::string& json = R"({"type": "m:t", "a": "t:lost"})") {
    return errorOf([&] { loadWith(fmt::format("df.define_type('m:t', function(f) {} end)", body), json); });
  };
  EXPECT_THAT(errorWith("return df.abs(f.b)"),
              AllOf(HasSubstr("f.json:1:1: error: m:t: 'argument' is nil"), HasSubstr("types.lua:2")));
  EXPECT_THAT(errorWith("return f.a"), HasSubstr("f.json:1:22: error: density function 't:lost' is not defined"));
  EXPECT_THAT(errorWith(""), HasSubstr("returns nothing"));
  EXPECT_THAT(errorWith("return { type = 'm:t' }"), HasSubstr("overflow"));
  EXPECT_THAT(errorWith("return 1", R"({"type": "m:other"})"),
              AllOf(HasSubstr("'m:other'"), HasSubstr("df.define_type")));
  EXPECT_THAT(errorWith("return 1", R"({"type": "larion:div", "argument1": 1})"),
              HasSubstr("missing field 'argument2'"));
}

TEST_F(Modded, TheKnownTypesFollowTheirMods) {
  const Position at{-3, 10, 4};
  const auto typed = [](const std::string& type, const std::string& fields = "") {
    return fmt::format(R"({{"type": "{}"{}{}}})", type, fields.empty() ? "" : ", ", fields);
  };
  const std::string x = typed("moredfs:x");
  for (const auto& [json, expected] : std::vector<std::pair<std::string, double>>{
           {typed("moredfs:radius"), 5},
           {typed("moredfs:radius_3d"), std::sqrt(125)},
           {typed("moredfs:div", R"("numerator": 10, "denominator": 3)"), 10 / 3.0},
           {typed("moredfs:div", R"("numerator": 10, "denominator": 3, "min_output": 0, "max_output": 2)"), 2},
           {typed("moredfs:reciprocal", R"("denominator": 0, "error_argument": 7)"), 7},
           {typed("moredfs:sqrt", R"("error_argument": 7, "argument": )" + x), 7},
           {typed("moredfs:subtract", R"("argument1": 1, "argument2": )" + x), 4},
           {typed("moredfs:round", R"("argument": -2.5)"), -2},
           {typed("moredfs:signum", R"("argument": )" + x), -1},
           {typed("moredfs:x_clamped_gradient", R"("from_x": -4, "to_x": 0, "from_value": 0, "to_value": 8)"), 2},
           {typed("moredfs:shift", R"("shift_x": 1.9, "shift_y": 0, "shift_z": 0, "argument": )" + x), -2},
           {typed("more_dfs:sqrt", R"("argument": -4)"), 0},
           {typed("more_dfs:negate", R"("argument": )" + typed("more_dfs:z")), -4},
           {typed("more_dfs:div", R"("dividend": -9, "divisor": 2)"), -1},
           {typed("larion:div", R"("argument1": 1, "argument2": 0)"), 0},
           {typed("larion:flat_domain_warp", R"("warp_x": -1.9, "warp_z": 0, "input": )" + typed("larion:x")), -4},
           {typed("tectonic:config", R"("option": "ocean_depth")"), -0.15},
           {typed("lithostitched:axis", R"("axis": "y")"), 10},
           {typed("lithostitched:mix", R"("input": 0.25, "argument1": 4, "argument2": 8)"), 5},
           {typed("lithostitched:sqrt", R"("argument": 9)"), 3},
           {typed("lithostitched:shift", R"("shift_x": 1.9, "shift_y": 0, "shift_z": 0, "input": )" + x), -1},
           {typed("lithostitched:select", R"("input": 2, "fallback": 0, "selections": [{"range": 1, "function": 5},
               {"range": {"max_inclusive": 2}, "function": 6}, {"range": [0, 9], "function": 7}])"),
            6}}) {
    EXPECT_EQ(valueAt(loadJson(json), at), expected) << json;
  }
  const Loaded sine = loadJson(typed("larion:sine", R"("argument": 2)"));
  EXPECT_NEAR(valueAt(sine), std::sin(2), 1e-15);
  EXPECT_THAT(sine.warnings.at(0).message, HasSubstr("may not have the mod's own bits"));
}

TEST_F(Modded, AWarpSeesTheCacheOfTheChunkThatAsks) {
  const std::string script = "return df.warp(df.flat_cache(df.x + df.y), { x = df.x + 6 })";
  for (const auto& [x, expected] : {std::pair{0, 4}, {13, 16}, {14, 120}, {16, 20}})
    EXPECT_EQ(valueAt(loadLua(script), {x, 100, 0}), expected) << x;
  EXPECT_EQ(valueAt(loadLua(script, frontend::View::Point), {0, 100, 0}), 106);
  // The corner at x = 16 is 122 to the chunk before it, and 20 to its own.
  const Box box{{14, 3}, {0}, {0}};
  const ir::Graph graph =
      loadLua("return df.interpolated(df.warp(df.flat_cache(df.x + df.y), { x = df.x + 6, y = 100 }))").graph;
  EXPECT_EQ(valuesOf(compiled(graph, Goal::Values), box), (std::vector{69.0, 95.5, 20.0}));
  EXPECT_EQ(valuesOf(interpreted(graph), box), (std::vector{69.0, 95.5, 20.0}));
}

}  // namespace

}  // namespace tuff::test
