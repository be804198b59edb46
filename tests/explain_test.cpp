#include <gmock/gmock.h>
#include <re2/re2.h>

#include <nlohmann/json.hpp>

#include "frontend/files.h"
#include "tests/support/fixtures.h"

namespace tuff::test {
namespace {

using Report = nlohmann::json;

Report explained(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {TUFF_PROGRAM, "explain", "--json"});
  return Report::parse(outputOf(arguments));
}

/// A world of 32 rows, and so of 8,192 blocks and 125 corners in a chunk. Each noise takes two samples.
Report explainedScript(const std::string& density) {
  const TempFolder folder;
  return explained({folder.write("f.lua", R"(local df = require "tuff"
    local deep = df.noise("t:deep", { first_octave = -5, amplitudes = { 1 } })
    local flat = df.noise("t:flat", { first_octave = -5, amplitudes = { 1 }, y_scale = 0 })
    return df.world { id = "t:w", min_y = 0, height = 32, final_density = )" +
                                              density + " }")});
}

TEST(Explain, CountsWhatTheGameWouldSample) {
  for (const auto& [density, samples] :
       std::map<std::string, double>{{"deep", 2 * 8192},
                                     {"deep + df.abs(deep)", 4 * 8192},
                                     {"df.cache_once(deep) + df.abs(df.cache_once(deep))", 2 * 8192},
                                     {"df.interpolated(deep)", 2 * 125},
                                     {"df.flat_cache(flat)", 2 * 25},
                                     {"df.interpolated(df.cache_2d(flat) + deep)", 2 * 25 + 2 * 125},
                                     {"df.range_choice(df.y, 0, 8, deep, 0)", 2 * 2048}}) {
    EXPECT_EQ(explainedScript(density)["in_game"]["samples_per_chunk"], samples) << density;
  }
}

TEST(Explain, AdviceSaysWhatItSavesAndWhetherValuesChange) {
  const Report twice = explainedScript("deep + df.abs(deep)")["in_game"]["advice"];
  ASSERT_EQ(twice.size(), 2);
  EXPECT_EQ(twice[0]["marker"], "cache_once");
  EXPECT_EQ(twice[0]["at"]["places"][0]["line"], 2);
  EXPECT_EQ(twice[0]["changes_values"], false);
  EXPECT_EQ(twice[0]["predicted_saving"], 2 * 8192);
  EXPECT_EQ(twice[1]["marker"], "interpolated");
  EXPECT_EQ(twice[1]["changes_values"], true);
  EXPECT_EQ(twice[1]["counted_saving"], 2 * (8192 - 125));

  const Report hoisted = explainedScript("df.interpolated(flat + deep)")["in_game"]["advice"];
  ASSERT_EQ(hoisted.size(), 1);
  EXPECT_EQ(hoisted[0]["marker"], "cache_2d");
  EXPECT_EQ(hoisted[0]["counted_saving"], 2 * (125 - 25));
}

TEST(Explain, EachLineHasItsAxesStageAndShare) {
  const Report report = explainedScript("df.interpolated(flat + deep + df.max(df.abs(flat), -1) * 0)");
  std::map<int, Report> noises;
  for (const Report& line : report["lines"]) noises[line["place"]["line"]] = line;
  EXPECT_EQ(noises[2]["axes"], "xyz");
  EXPECT_EQ(noises[2]["stage"], "corners");
  EXPECT_EQ(noises[3]["axes"], "xz");
  EXPECT_EQ(noises[3]["stage"], "corner_columns");
  EXPECT_LT(noises[3]["samples_per_chunk"], noises[2]["samples_per_chunk"]);
  EXPECT_EQ(noises[3]["range"][0], -noises[3]["range"][1].get<double>());
  EXPECT_FALSE(report["folded"].empty());
  double total = 0;
  for (const Report& stage : report["stages"]) total += stage["share"].get<double>();
  EXPECT_NEAR(total, 1, 1e-9);
}

TEST(Explain, GraphvizDrawsTheGraphWithNamesAsText) {
  const TempFolder folder;
  const fs::path script = folder.write("a\"]\\N.lua", "return require('tuff').y / 3");
  const Outcome drawn = run({"/usr/bin/dot", "-Tsvg"}, outputOf({TUFF_PROGRAM, "explain", "--graphviz", script}));
  EXPECT_EQ(drawn.err, "");
  EXPECT_THAT(drawn.out, testing::HasSubstr("a&quot;]\\N.lua:1"));
}

TEST(Explain, TheArticlesOuterCacheNeverHits) {
  REQUIRE_SHARED();
  const Report game = explained({kShared / "packs/desert-oasis"})["in_game"];
  EXPECT_EQ(game["markers"].size(), 4);
  EXPECT_EQ(game["advice"][0]["action"], "delete");
  EXPECT_THAT(game["advice"][0]["at"]["places"][0]["file"], testing::EndsWith("final.json"));
  EXPECT_EQ(game["advice"][1]["marker"], "interpolated");
  EXPECT_NEAR(game["advice"][1]["predicted_saving"].get<double>() / game["advice"][1]["counted_saving"].get<double>(),
              1, 0.02);
}

/// Writes each file that advice which keeps the values would change, as a pack.
void takeNeutralAdvice(const Report& advice, const TempFolder& folder) {
  std::map<std::string, Report> files;
  // Inner places come first, so that no edit moves the place of a later one.
  std::multimap<std::string, std::pair<std::string, std::string>, std::greater<>> edits;
  const auto note = [&](const Report& node, const std::string& marker) {
    for (const Report& place : node["places"]) edits.insert({place["path"], {place["file"], marker}});
  };
  for (const Report& step : advice) {
    if (step["changes_values"]) continue;
    note(step["at"], step["action"] == "delete" ? "" : step["marker"]);
    if (step["action"] == "move") note(step["from"], "");
  }
  for (const auto& [path, edit] : edits) {
    const auto& [file, marker] = edit;
    std::string pointer = path.substr(1);
    RE2::GlobalReplace(&pointer, R"([.[]([^].[]+)\]?)", R"(/\1)");
    Report& node = files.try_emplace(file, Report::parse(frontend::readFile(file)))
                       .first->second.at(Report::json_pointer(pointer));
    node = marker.empty() ? Report(node["argument"]) : Report{{"type", marker}, {"argument", node}};
  }
  for (const auto& [file, json] : files) folder.write(file.substr(file.rfind("data/")), json.dump());
}

TEST(Explain, NeutralAdviceOnTectonicKeepsEveryBitAndSavesWhatItSays) {
  REQUIRE_SHARED();
  const TempFolder edited;
  std::vector<std::string> packs{kShared / "packs/tectonic-2.4.3", kShared / "packs/tectonic-defaults"};
  const auto observe = [&] {
    std::vector<std::string> sources = packs;
    sources.insert(sources.end(), {"--game", vanillaFolder("1.21.4")});
    // The reference evaluator acts on markers, which Tuff drops.
    std::vector<std::string> reference{kShared / "yardstick/run", "--pack", vanillaFolder("1.21.4")};
    for (const std::string& pack : packs) reference.insert(reference.end(), {"--pack", pack});
    reference.insert(reference.end(), {"block", "final_density"});
    std::string positions;
    for (int i = 0; i < 400; ++i) positions += fmt::format("{} {} {}\n", i * 977 - 99999, i % 250 - 50, i * i);
    const Loaded loaded = load({{{packs.begin(), packs.end()}, vanillaFolder("1.21.4")}});
    return std::tuple(explained(sources)["in_game"], run(reference, positions).out,
                      valuesOf(compiled(loaded.graph, Goal::Values), loaded.shape.chunks(40, -9, 2, 2)));
  };
  const auto [before, text, values] = observe();
  takeNeutralAdvice(before["advice"], edited);
  packs.push_back(edited.path());
  const auto [after, textAfter, valuesAfter] = observe();

  EXPECT_EQ(std::ranges::count(text, '\n'), 400);
  EXPECT_EQ(text, textAfter);
  EXPECT_TRUE(sameBits(values, valuesAfter));
  EXPECT_LT(after["samples_per_chunk"], before["samples_per_chunk"]);
  EXPECT_EQ(after["samples_per_chunk"], before["samples_after_neutral_advice"]);
  for (const Report& step : before["advice"])
    EXPECT_NEAR(step["predicted_saving"], step["counted_saving"], 0.01 * step["counted_saving"].get<double>());
}

}  // namespace
}  // namespace tuff::test
