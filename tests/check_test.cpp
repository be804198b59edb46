#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/support/fixtures.h"

namespace tuff::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

const std::string kRamp =
    R"({"type": "y_clamped_gradient", "from_y": -64, "to_y": 320, "from_value": 0, "to_value": 1})";

std::string unary(const std::string& type, const std::string& argument) {
  return fmt::format(R"({{"type": "{}", "argument": {}}})", type, argument);
}
std::string binary(const std::string& type, const std::string& a, const std::string& b) {
  return fmt::format(R"({{"type": "{}", "argument1": {}, "argument2": {}}})", type, a, b);
}

class Check : public testing::Test {
 protected:
  Outcome check(FileSet files, const std::vector<std::string>& options = {}) {
    files.try_emplace("pack.mcmeta", R"({"pack": {"pack_format": 88, "description": ""}})");
    std::vector<std::string> command{"check", folder.writeFolder(fmt::format("pack{}", ++count_), files)};
    command.insert(command.end(), options.begin(), options.end());
    return runTuff(command);
  }
  std::string reportOn(const std::string& function) { return check({{functionFile("f"), function}}).out; }

  TempFolder folder;

 private:
  int count_ = 0;
};

TEST_F(Check, ReportsEveryFaultInOneRun) {
  const FileSet files{
      {functionFile("a"),
       "{\r\n\t\"type\": \"add\",\r\n\t\"argument1\": \"t:nope\",\r\n\t\"argument2\": {\"type\": \"sqare\"}}"},
      {functionFile("b"),
       R"({"type": "range_choice", "input": "t:lost", "min_inclusive": "low", "when_in_range": 2e6})"},
      {functionFile("c"), "{"},
      {functionFile("d"), R"("t:e")"},
      {functionFile("e"), R"("t:d")"},
      {functionFile("g"), R"({"type": "noise", "noise": "t:n", "xz_scale": 1, "y_scale": 1} // note)"},
      {functionFile("h"), R"({"type": "clamp", "input": 0, "min": -1e7, "max": 1})"},
      {functionFile("Old"), "1"},
      {"data/t/worldgen/noise/n.json", R"({"firstOctave": 1})"},
      {"data/t/worldgen/noise_settings/w.json", R"({"noise_router": {}})"}};
  const Outcome outcome = check(files);
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("a.json:3:15: error: density function 't:nope' is not defined\n"
                                     "    3 |  \"argument1\": \"t:nope\",\n"
                                     "      |               ^\n"));
  for (const char* part :
       {"'minecraft:sqare'", "t:lost", "expected a number, found a string", "'max_exclusive' and 'when_out_of_range'",
        "2000000 is beyond", "c.json:1:2: error: invalid JSON", "depends on itself", "refuses comments", "limits min",
        "Old.json: warning", "missing field 'amplitudes'", "missing field 'vein_gap'",
        "missing field 'surface_rule'"}) {
    EXPECT_THAT(outcome.out, HasSubstr(part));
  }
  const auto report = nlohmann::json::parse(check(files, {"--json"}).out);
  EXPECT_THAT(outcome.out,
              HasSubstr(fmt::format("\n{} errors, 1 warning, for game 1.21.9\n", report.at("errors").get<int>())));
  EXPECT_EQ(report.at("problems").size(), report.at("errors").get<size_t>() + 1);
  EXPECT_EQ(report.at("problems").at(1).at("path"), "$.argument1");
}

TEST_F(Check, LetsNoFaultInAnObjectHideAnother) {
  const std::string later = R"({"pack": {"min_format": 121, "max_format": 121, "description": ""}})";
  const std::string rule =
      R"({"type": "condition", "if_true": {"type": "water", "offset": "a", "add_stone_depth": 1}})";
  const std::string entries =
      R"({"type": "overworld", "generator": {"type": "noise", "settings": "t:w", "biome_source": {"type": "multi_noise",
      "biomes": [{"biome": "A", "parameters": {"temperature": 3, "erosion": [1, 0]}}, {"biome": "t:b"}]}}})";
  for (
      const auto& [path, text, faults] : std::vector<std::tuple<std::string, std::string, std::vector<std::string>>>{
          {functionFile("f"),
           R"({"type": "noise", "noise": "t:none", "xz_scale": "1"})",
           {"1:28: error: noise 't:none'", "'y_scale'", "expected a number"}},
          {functionFile("f"),
           R"({"type": "gradient", "axis": "w", "from_coordinate": 1, "to_coordinate": 1, "from_value": 2e6, "to_value": -2e6})",
           {"found 'w'", "two different coordinates", "limits from_value", "limits to_value"}},
          {functionFile("f"),
           R"({"type": "spline", "spline": {"points": [{"location": "a", "value": {"coordinate": "t:none", "points": []}}]}})",
           {"'coordinate'", "expected a number", "'derivative'", "t:none", "at least one point"}},
          {functionFile("f"),
           R"({"type": "interval_select", "thresholds": ["a", []], "functions": [1]})",
           {"'input'", "found a string", "found a list", "need 3 functions"}},
          {"data/t/worldgen/noise/n.json",
           R"({"base_octave": 99, "octave_count": 3, "amplitude_modifiers": [-1, "a"], "normalize": 1})",
           {"99 is outside", "2 modifiers", "-1 is outside", "found a string", "legacy"}},
          {"data/t/worldgen/noise_settings/w.json",
           R"({"noise": {"min_y": 3, "height": 5000}, "sea_level": 0.5})",
           {"multiple of 16", "5000 is outside", "whole number", "'default_fluid'"}},
          {"data/t/worldgen/material_rule/r.json",
           rule,
           {"'then_run'", "found a string", "'surface_depth_multiplier'", "true or false"}},
          {"data/t/dimension/d.json",
           entries,
           {"'A'", "3 is outside", "erosion starts above", "'humidity'", "'parameters'"}}}) {
    const std::string report = check({{"pack.mcmeta", later}, {path, text}}).out;
    for (const std::string& fault : faults) EXPECT_THAT(report, HasSubstr(fault));
  }
}

TEST_F(Check, NamesFoldersThatAreMisspeltOrMisplaced) {
  const auto reportFor = [&](const std::string& path) { return check({{functionFile("f"), "1"}, {path, "1"}}).out; };
  for (const char* stray : {"worldgen/density_functions", "density_function", "world_gen/density_function"}) {
    EXPECT_THAT(reportFor(fmt::format("data/t/{}/g.json", stray)),
                HasSubstr("did you mean data/t/worldgen/density_function?"));
  }
  for (const char* other : {"function/noise", "tags/worldgen/biome", "worldgen/structure", "damage_type"}) {
    EXPECT_THAT(reportFor(fmt::format("data/t/{}/g.json", other)), HasSubstr("0 warnings"));
  }
}

TEST_F(Check, WarnsOfWhatSurprises) {
  const std::string noise = R"({"type": "noise", "noise": "ice", "xz_scale": 1, "y_scale": 1})";
  const std::string narrow =
      unary("square", fmt::format(R"({{"type": "clamp", "input": {}, "min": 0.6, "max": 0.9}})", noise));
  for (
      const auto& [function, warning] : std::vector<std::pair<std::string, std::string>>{
          {unary("flat_cache", noise), "flat_cache of a function of y"},
          {unary("cache_2d", kRamp), "cache_2d of a function of y"},
          {unary("interpolated", unary("abs", unary("interpolated", noise))), "interpolated inside interpolated"},
          {R"({"type": "spline", "spline": {"coordinate": "y", "points": [{"location": 1, "value": 0, "derivative": 0}, {"location": 0, "value": 1, "derivative": 0}]}})",
           "not in order"},
          {fmt::format(
               R"({{"type": "range_choice", "input": {}, "min_inclusive": 2, "max_exclusive": 3, "when_in_range": 1, "when_out_of_range": 0}})",
               kRamp),
           "when_in_range is never taken: the input is from"},
          {binary("max", kRamp, "2"), "max never takes its first operand"},
          {binary("min", kRamp, narrow), "not the true min"},
          {binary("mul", unary("invert", kRamp), noise), "may be NaN"}}) {
    EXPECT_THAT(reportOn(function), AllOf(HasSubstr(warning), HasSubstr("0 errors, 1 warning,")));
  }
  for (const std::string& function : {binary("min", kRamp, noise), binary("mul", noise, unary("invert", kRamp)),
                                      binary("min", R"({"type": "beardifier"})", "-1")}) {
    EXPECT_EQ(reportOn(function), "0 errors, 0 warnings, for game 1.21.9\n") << function;
  }
  EXPECT_THAT(reportOn(R"("overworld/depth")"), AllOf(HasSubstr("unless by the game"), HasSubstr("0 errors")));
}

TEST_F(Check, ShowsWhichPackAndOverlayWon) {
  const FileSet files{
      {"pack.mcmeta",
       R"({"pack": {"pack_format": 48, "description": ""}, "overlays": {"entries": [{"directory": "new", "formats": 48}]}})"},
      {functionFile("f"), "1"},
      {"new/" + functionFile("f"), "2"},
      {functionFile("g"), "3"}};
  EXPECT_THAT(check(files).out,
              AllOf(testing::ContainsRegex("t:f\n  from .*/new/data/.*\n  over .*pack1/data/"), Not(HasSubstr("t:g"))));
  EXPECT_THAT(check(files, {"--which", "t:g"}).out,
              testing::MatchesRegex("density function t:g\n  from [^\n]*g.json\n"));
}

TEST_F(Check, ObjectsToMetadataThatTheGameWouldNotFollow) {
  const auto reportFor = [&](int format, const std::string& entry) {
    return check({{"pack.mcmeta",
                   fmt::format(
                       R"({{"pack": {{"pack_format": {}}}, "overlays": {{"entries": [{{"directory": "a", {}}}]}}}})",
                       format, entry)}})
        .out;
  };
  EXPECT_THAT(reportFor(61, R"("min_format": 88, "max_format": 99)"),
              AllOf(HasSubstr("error: game 1.21.4 would use none"), HasSubstr("'description'")));
  EXPECT_THAT(reportFor(88, R"("formats": [48, 99])"), HasSubstr("lacks 'min_format'"));
  EXPECT_THAT(reportFor(88, R"("min_format": 88, "max_format": 99)"), Not(HasSubstr("none of the overlays")));
}

TEST_F(Check, QuotesScriptsAndKeepsPackTextOffTheTerminal) {
  const Outcome script =
      runTuff({"check", folder.write("f.lua", "local df = require 'tuff'\n  return df.flat_cache(df.y)")});
  EXPECT_THAT(script.out, HasSubstr("    2 |   return df.flat_cache(df.y)\n      |   ^"));
  EXPECT_THAT(reportOn("[\x1b[2J" + std::string(500, 'x')),
              AllOf(Not(HasSubstr("\x1b")), Not(HasSubstr(std::string(100, 'x')))));
}

}  // namespace

}  // namespace tuff::test
