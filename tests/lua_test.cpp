#include <gmock/gmock.h>

#include "frontend/schema.h"
#include "ir/printer.h"
#include "tests/support/fixtures.h"

namespace tuff::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

double atHeight(const std::string& expression, int32_t y) {
  return valueAt(loadLua("return " + expression), {0, y, 0});
}

TEST(Lua, HasEveryVanillaType) {
  for (const frontend::Schema& schema : frontend::schemas()) {
    if (schema.firstFormat == frontend::kNoFormat) continue;
    EXPECT_EQ(atHeight("type(df." + std::string(schema.name) + ") == 'function' and 1 or 0", 0), 1) << schema.name;
  }
}

TEST(Lua, OperatorsComputeWhatTheySay) {
  const std::vector<std::pair<std::string, double>> cases{{"df.y", 6},
                                                          {"df.y + 1", 7},
                                                          {"1 - df.y", -5},
                                                          {"df.y - 1", 5},
                                                          {"-df.y", -6},
                                                          {"2 * df.y * df.y", 72},
                                                          {"df.y / 4", 1.5},
                                                          {"12 / (df.y + 2)", 1.5},
                                                          {"df.y ^ 0", 1},
                                                          {"df.y ^ 2", 36},
                                                          {"df.y ^ 3", 216},
                                                          {"df.y ^ 7", 279936},
                                                          {"(df.y - 2) ^ -2", 0.0625},
                                                          {"df.y + 'zero'", 6},
                                                          {"df.y * 1e9", 6e9},
                                                          {"df.spline(df.y, { { 0, 0 }, { 12, df.y } })", 3}};
  for (const auto& [expression, expected] : cases) EXPECT_EQ(atHeight(expression, 6), expected) << expression;
}

TEST(Lua, FieldsGoByPlaceOrByName) {
  EXPECT_EQ(ir::print(loadLua("return df.clamp(df.y, 0, 5)").graph),
            ir::print(loadLua("return df.clamp { max = 5, min = 0, input = df.y }").graph));
}

TEST(Lua, SlideFadesToSolidAndToAir) {
  const std::string slide = "df.slide(3, { bottom = { 0, 8 }, top = { 16, 24 }, solid = 1, air = -1 })";
  EXPECT_EQ(atHeight(slide, -5), 1);
  EXPECT_EQ(atHeight(slide, 4), 2);
  EXPECT_EQ(atHeight(slide, 12), 3);
  EXPECT_EQ(atHeight(slide, 30), -1);
  EXPECT_EQ(atHeight("df.post_process(9)", 0), 0.5 - 1.0 / 24);
}

TEST(Lua, WorldsHaveDefaultsAndARouter) {
  const TempFolder folder;
  const fs::path script = folder.write("w.lua",
                                       "\xEF\xBB\xBFlocal df = require 'tuff'\r\nreturn df.world { id = 't:w', "
                                       "size_vertical = 1, final_density = 1, erosion = 2 }");
  const Loaded erosion = load({{{script}}, {}, "erosion"});
  EXPECT_EQ(valueAt(erosion), 2);
  EXPECT_EQ(erosion.shape.minY, -64);
  EXPECT_EQ(erosion.shape.height, 384);
  EXPECT_EQ(erosion.shape.cell, (CellShape{4, 4}));
}

TEST(Lua, MistakesAreReportedAtTheAuthorsLine) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"return df.add(1)", "'argument2' is nil in add"},
      {"return df.abs(1, 2)", "too many arguments for abs"},
      {"return df.abs(true)", "found a boolean"},
      {"return df.y + nil", "'argument2' is nil"},
      {"return df.y + 0 / 0", "finite number"},
      {"return df.noise('ice', { first_octave = 1 })", "give both"},
      {"return df.y < 3", "Lua cannot compare it"},
      {"return df.noise('t:n', { first_octve = 1 })", "no option 'first_octve'"},
      {"return df.noise('t:n')", "noise 't:n' is not defined"},
      {"return df.noise('t:n', { first_octave = 1, amplitudes = { 1 } }) + df.noise('t:n', { first_octave = 2, "
       "amplitudes = { 1 } })",
       "already defined with other parameters"},
      {"return df.ref 'overworld/depth'", "--game"},
      {"return df.spline(df.y, { 1, 2 })", "a spline's point is"},
      {"return df.world { id = 't:w', final_density = 1, height = 100 }", "multiple of 16"},
      {"local t = {} t[1] = t return df.interval_select(0, t, t)", "contains itself"},
      {"return df.nosie()", "attempt to call a nil value (field 'nosie')"},
      {"return +", "unexpected symbol"},
      {"return io.open('x')", "global 'io'"},
      {"local os = require 'os'", "no module 'os'"}};
  for (const auto& mistake : cases) {
    EXPECT_THAT(errorOf([&] { loadLua("\n\n" + mistake.first); }),
                AllOf(HasSubstr("f.lua:3: error: "), HasSubstr(mistake.second)));
  }
  EXPECT_THAT(errorOf([] { loadLua(""); }), HasSubstr("the script returns nothing"));
}

}  // namespace
}  // namespace tuff::test
