#include <gmock/gmock.h>

#include "frontend/input_limits.h"
#include "runtime/seed.h"
#include "tests/support/fixtures.h"

namespace tuff::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

std::string jsonError(const std::string& json) {
  return errorOf([&] { loadJson(json); });
}

TEST(Json, ErrorsGiveFileLineColumnPathAndRemedy) {
  const std::string error = jsonError(
      "\xEF\xBB\xBF{\"type\": \"add\", /* é */ \"argument1\": 1,\r\n // note\r\n  \"argument2\": {\"é\": 0, \"type\": "
      "\"sqare\"}}");
  EXPECT_THAT(error, testing::EndsWith("f.json:3:33: error: unknown density function type 'minecraft:sqare'\n"
                                       "    3 |   \"argument2\": {\"é\": 0, \"type\": \"sqare\"}}\n"
                                       "      |                                 ^\n"
                                       "  at $.argument2.type\n  hint: did you mean 'minecraft:square'?"));
}

TEST(Json, EachMistakeIsNamed) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "1:1: error: invalid JSON"},
      {"{\"type\": \"abs\",\n \"argument\": 1,}", "no comma may follow"},
      {std::string("\xFF\xFE"
                   "1\0",
                   4),
       "save it as UTF-8"},
      {"1e999", "invalid JSON: number overflow"},
      {"[]", "expected a density function"},
      {"{}", "missing field 'type'"},
      {"1000001", "beyond the game's limit"},
      {R"("")", "empty id"},
      {R"("t:../x")", "not a valid id"},
      {R"("t:\u001b[2J")", "t:\\x1b[2J"},
      {R"("overworld/depth")", "pass --game with its jar"},
      {R"({"type": "mod:ramp"})", "comes from a mod"},
      {R"({"type": "add", "left": 1, "right": 2})", "left and right are the names from 26.3"},
      {R"({"type": "abs", "argumnet": 1})", "did you mean 'argument'?"},
      {R"({"type": "clamp", "input": 1, "min": "0", "max": 1})", "expected a number, found a string"},
      {R"({"type": "shift", "argument": {"firstOctave": 0, "amplitudes": [1]}})", "its id is what seeds it"},
      {R"({"type": "shift", "argument": "ofset"})", "did you mean 'minecraft:offset'?"},
      {R"({"type": "spline", "spline": {"coordinate": 0, "points": []}})", "at least one point"},
      {R"({"type": "interval_select", "input": 0, "thresholds": [0], "functions": [1]})",
       "1 thresholds need 2 functions"},
      {R"({"type": "find_top_surface", "density": 0, "upper_bound": 0, "lower_bound": 0, "cell_height": 0})",
       "outside the range"},
      {std::string(100000, '['), "nested more than 512 deep"}};
  for (const auto& [json, message] : cases) EXPECT_THAT(jsonError(json), HasSubstr(message));
}

TEST(Json, ReadsNumbersFromTheirText) {
  EXPECT_TRUE(std::signbit(valueAt(loadJson("-0"))));
  // By way of a double this would round to the neighbouring float.
  EXPECT_EQ(valueAt(loadJson(R"({"type": "spline", "spline": 7.038531e-26})")), 7.038531e-26F);
  EXPECT_NE(static_cast<float>(7.038531e-26), 7.038531e-26F);
  EXPECT_EQ(valueAt(loadJson(R"({"type": "constant", "argument": 1, "note": null, "argument": 2/**/})")), 2);
}

TEST(Json, LoadsAtTheNestingLimit) {
  std::string json;
  for (size_t i = 0; i < frontend::kMaxNesting; ++i) json += R"({"type": "add", "argument1": 1, "argument2": )";
  EXPECT_EQ(valueAt(loadJson(json + "0" + std::string(frontend::kMaxNesting, '}'))), frontend::kMaxNesting);
}

TEST(Markers, WarnWhereTheGameDependsOnOrder) {
  const auto warnings = [](const std::string& script) {
    std::string all;
    for (const frontend::Diagnostic& warning : loadLua(script).warnings) all += warning.format();
    return all;
  };
  EXPECT_THAT(warnings("\nreturn df.cache_2d(df.y)"),
              AllOf(HasSubstr("f.lua:2: warning"), HasSubstr("cache_2d of a function of y")));
  EXPECT_THAT(warnings("return df.interpolated(df.abs(df.interpolated(df.y)))"),
              HasSubstr("interpolated inside interpolated"));
  EXPECT_EQ(warnings("return df.flat_cache(df.cache_2d(df.y)) + df.cache_2d(df.flat_cache(df.y))"), "");
}

TEST(Seeds, AreReadAsTheGameReadsThem) {
  EXPECT_EQ(parseSeed("010"), 10);
  EXPECT_EQ(parseSeed(" +7 "), 7);
  EXPECT_EQ(parseSeed("9007199254740993"), 9007199254740993);
  EXPECT_EQ(parseSeed("-9223372036854775808"), INT64_MIN);
  EXPECT_EQ(parseSeed("hello"), 99162322);
  EXPECT_EQ(parseSeed("9223372036854775808"), javaHash(u"9223372036854775808"));
  EXPECT_EQ(parseSeed("😀"), 0xD83D * 31 + 0xDE00);
  EXPECT_THROW(parseSeed(" "), BadArgument);
}

TEST(Random, LegacyIsJavas) {
  // The first double of new java.util.Random(0).
  EXPECT_EQ(Random(RandomAlgorithm::Legacy, 0).nextDouble(), 0.730967787376657);
}

}  // namespace
}  // namespace tuff::test
