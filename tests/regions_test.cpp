// `generate` and `search`, alone and under mpirun.
#include <gmock/gmock.h>
#include <re2/re2.h>

#include <fstream>

#include "frontend/files.h"
#include "tests/support/dice.h"
#include "tests/support/fixtures.h"
#include "tools/stopwatch.h"

namespace tuff::test {
namespace {

using testing::HasSubstr;
using Words = std::vector<std::string>;

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

class Regions : public testing::Test {
 protected:
  std::string at(const std::string& name) const { return folder.path() / name; }
  Outcome attempt(const Words& command) const { return run(command, "", at("cache")); }
  std::string succeed(const Words& command) const {
    const Outcome outcome = attempt(command);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.out;
  }
  Words generate(const std::string& name, const Words& options) const {
    return Words{TUFF_PROGRAM, "generate", "-o", at(name)} + options;
  }
  Words search(const std::string& script, const Words& options) const {
    return Words{TUFF_PROGRAM, "search", folder.write("test.lua", "local df = require 'tuff'\n" + script)} + options;
  }
  /// Whether all that a run has left under a final name is as in the whole.
  static testing::AssertionResult isPartOf(const FileSet& whole, const FileSet& left) {
    for (const auto& [name, bytes] : left) {
      if (name.ends_with(".npy") && whole.at(name) != bytes) return testing::AssertionFailure() << name;
    }
    return testing::AssertionSuccess();
  }

  TempFolder folder;
};

TEST_F(Regions, NumPyFindsEachLayerAsScriptsSampleIt) {
  const Words area{"--center=-7,1003", "--size", "70,45", "--tile", "32", "--seed", "oasis"};
  for (const std::string layer : {"heights", "solid", "blocks"})
    succeed(generate(layer, area + Words{"--layer", layer}));
  succeed(generate("function", area + Words{"--function", "final_density", "--y", "90,92", "--scale", "3"}));
  succeed(generate("biomes", area + Words{"--layer", "biomes", "--y", "64"}));
  succeed({"env", "-C", at(""), TUFF_PROGRAM, "run", "--source", kDesert, "--seed", "oasis", folder.write("s.lua", R"(
    local df = require "tuff"
    local terrain, world, box = df.compile(), df.generator(), { x = { -42, 70 }, z = { 981, 45 } }
    terrain:heights(box):save_npy "heights.npy"
    terrain:solid(box):save_npy "solid.npy"
    terrain:grid { x = { -42, 24, step = 3 }, y = { 90, 3 }, z = { 981, 15, step = 3 } }:save_npy "function.npy"
    world:chunk(-3, 61, 5):save_npy "blocks.npy"
    df.write_file("biome", world:biome(-42, 64, 981)))")});
  EXPECT_EQ(succeed({"env", "-C", at(""), "/usr/bin/python3", "-c", R"(
import json, sys, numpy as np
sys.dont_write_bytecode = True
sys.path.append(sys.argv[1])
from pathlib import Path
from read_tiles import read_tiles
tiles = lambda name: read_tiles(Path(name))
print(np.array_equal(tiles("heights"), np.load("heights.npy")),
      np.array_equal(np.unpackbits(tiles("solid"), axis=2, bitorder="little"), np.load("solid.npy")),
      np.array_equal(tiles("function"), np.load("function.npy")),
      np.array_equal(tiles("blocks") + 1, np.load("blocks.npy")[5:50, 6:76]))
manifest = json.load(open("biomes/manifest.json"))
print(manifest["palette"][tiles("biomes")[0, 0, 0]] == open("biome").read(), manifest["complete"], manifest["format"]))",
                     kSourceFolder / "examples"}),
            "True True True True\nTrue True 1\n");
}

TEST_F(Regions, FiftyKillsLeaveNoPartialTile) {
  const Words area{"--layer", "solid", "--size", "768", "--tile", "64"};
  succeed(generate("warm", {"--size", "1"}));
  const auto secondsOf = [&](const Words& command) {
    const tools::Stopwatch stopwatch;
    succeed(command);
    return stopwatch.seconds();
  };
  const double all = secondsOf(generate("whole", area));
  const double start = secondsOf(generate("whole", area));
  const FileSet whole = filesIn(at("whole"));
  Dice dice(1);
  int midway = 0;
  for (int kills = 0, tries = 0; kills < 50 && tries < 500; ++tries) {
    const std::string delay = fmt::format("{:.4f}", dice.real(start / 2, start + all / 3));
    const bool isKilled = attempt(Words{"timeout", "-s", "KILL", delay} + generate("killed", area)).status != 0;
    const FileSet left = filesIn(at("killed"));
    ASSERT_TRUE(isKilled ? isPartOf(whole, left) : testing::AssertionResult(left == whole));
    kills += isKilled ? 1 : 0;
    midway += left.size() > 1 && left.size() < whole.size() ? 1 : 0;
    if (!isKilled) fs::remove_all(at("killed"));
  }
  EXPECT_GT(midway, 5);
  succeed(generate("killed", area));
  EXPECT_TRUE(filesIn(at("killed")) == whole);
}

TEST_F(Regions, ARunThatCannotWriteSaysSoAndResumes) {
  const Words area{"--size", "200", "--tile", "64", "--threads", "1"};
  succeed(generate("whole", area));
  const Outcome cramped = attempt(Words{"prlimit", "--fsize=12000"} + generate("cramped", area));
  EXPECT_EQ(cramped.status, 1);
  EXPECT_THAT(cramped.err, HasSubstr("cannot write the file"));
  EXPECT_TRUE(isPartOf(filesIn(at("whole")), filesIn(at("cramped"))));
  EXPECT_THAT(frontend::readFile(at("cramped/manifest.json")), HasSubstr(R"("complete": false)"));
  fs::resize_file(at("cramped/z-100/x-100.npy"), 50);
  EXPECT_THAT(attempt(generate("cramped", area)).err, HasSubstr("wrote 12 of the 16 tiles"));
  EXPECT_TRUE(filesIn(at("whole")) == filesIn(at("cramped")));
}

TEST_F(Regions, TilesOfOtherWorkAreNeverMixed) {
  const std::string script =
      folder.write("w.lua", "return require 'level' - require 'deep.level' - require('tuff').y\n");
  folder.write("deep/level.lua", "return 41\n");
  folder.write("level.lua", "return 40\n");
  succeed(generate("tiles", {script, "--size", "8"}));
  const FileSet first = filesIn(at("tiles"));
  const auto refusal = [&](const Words& options) { return attempt(generate("tiles", options)).err; };
  EXPECT_THAT(refusal({script, "--size", "8", "--seed", "1"}), HasSubstr(R"(has seed "0", and this run has "1")"));
  EXPECT_THAT(refusal({script, "--size", "9"}), HasSubstr("another area"));
  EXPECT_THAT(refusal({script, "--size", "8", "--layer", "solid"}), HasSubstr("layer"));
  EXPECT_THAT(refusal({"--size", "8", "--y", "0,63"}), HasSubstr("the work so far"));
  EXPECT_THAT(attempt(Words{"flock", at("tiles")} + generate("tiles", {script, "--size", "8"})).err,
              HasSubstr("another run"));
  folder.write("level.lua", "return 41\n");
  folder.write("deep/level.lua", "return 40\n");
  EXPECT_THAT(refusal({script, "--size", "8"}), HasSubstr("other sources"));
  folder.write("deep/level.lua", "return 41\n");
  folder.write("level.lua", "\xEF\xBB\xBFreturn 40\r\n");
  EXPECT_THAT(refusal({script, "--size", "8", "--backend", "interp"}), HasSubstr("wrote 0 of the 4"));
  EXPECT_EQ(filesIn(at("tiles")), first);
  fs::remove(at("tiles/z0/x0.npy"));
  std::string changed = first.at("z-4/x-4.npy");
  ++changed.back();
  folder.write("tiles/z-4/x-4.npy", changed);
  EXPECT_THAT(refusal({script, "--size", "8"}), HasSubstr("would make another tile"));
  EXPECT_FALSE(fs::exists(at("tiles/z0/x0.npy")));
  EXPECT_THAT(attempt(generate("", {"--size", "8"})).err, HasSubstr("other files"));
}

TEST_F(Regions, TilesOfFormat1AreResumed) {
  const FileSet pack{{"pack.mcmeta", R"({"pack": {"pack_format": 61}})"}, {functionFile("f"), "1.5"}};
  folder.write("tiles/manifest.json", R"({"format": 1,
    "source_digest": "9cefa4590d888b8aace98fbcdf358f7514de71064792524dfc3919ed00264906", "game": "1.21.4", "settings": null,
    "dimension": null, "preset": null, "function": "t:f", "seed": "0", "layer": "function", "stage": null, "tile": 512,
    "area": {"x": {"origin": 0, "size": 1, "step": 1}, "y": {"origin": 0, "size": 1, "step": 1},
             "z": {"origin": 0, "size": 1, "step": 1}}, "dtype": "<f8", "palette": [], "complete": false})");
  for (const fs::path& source : {folder.writeFolder("pack", pack), folder.writeZip("pack.zip", pack)})
    succeed(generate("tiles", {source, "--function", "t:f", "--size", "1"}));
  EXPECT_THAT(frontend::readFile(at("tiles/z0/x0.npy")), testing::EndsWith("\xF8\x3F"));
}

const std::string kPeaks = R"(local terrain = df.compile(df.noise("t:n", { first_octave = -4, amplitudes = { 1 } }))
  local pinned = df.compile(df.noise "t:n", { seed = 7 })
  local function test(seed)
    local value = terrain:value(1, 2, 3)
    return value > 0.5, value, pinned:value(1, 2, 3)
  end
)";

TEST_F(Regions, ASearchFindsWhatALoopDoesInTheSameOrder) {
  const std::string looped =
      succeed({TUFF_PROGRAM, "run", folder.write("loop.lua", "local df = require 'tuff'\n" + kPeaks + R"(
    for seed = -500, 1500 do
      terrain:reseed(seed)
      if test(seed) then print(seed, select(2, test(seed))) end
    end)")});
  EXPECT_GT(std::ranges::count(looped, '\n'), 50);
  for (const std::string threads : {"1", "5"})
    EXPECT_EQ(succeed(search(kPeaks + "print 'aside' return test", {"--seeds=-500..1500", "--threads", threads})),
              looped);
  const std::string limited =
      succeed(search(kPeaks + "return test", {"--seeds=-500..9223372036854775807", "--limit", "3"}));
  EXPECT_EQ(std::ranges::count(limited, '\n'), 3);
  EXPECT_TRUE(looped.starts_with(limited));
  EXPECT_EQ(succeed(search("return math.abs", {"--seeds=9223372036854775807..9223372036854775807"})),
            "9223372036854775807\t9223372036854775807\n");
}

TEST_F(Regions, AFaultInASearchNamesItsLineAndItsSeed) {
  EXPECT_THAT(attempt(search("return function(seed) return seed == 12 and seed.x end", {"--seeds", "0..99"})).err,
              testing::ContainsRegex("test.lua:2.*with seed 12"));
  const std::string late = "return function(seed) assert(seed < 1000) return seed == 990 end";
  EXPECT_EQ(succeed(search(late, {"--seeds", "0..2000", "--limit", "1"})), "990\n");
  const Outcome faulty = attempt(search(late, {"--seeds", "0..2000"}));
  EXPECT_EQ(std::pair(faulty.status, faulty.out), std::pair(1, std::string("990\n")));
  EXPECT_THAT(faulty.err, HasSubstr("with seed 1000"));
  EXPECT_THAT(attempt(search("return df.y", {"--seeds", "0..9"})).err, HasSubstr("must return a Lua function"));
  for (const std::string seeds : {"5", "5..4", "1...2", "0..9223372036854775808", "..", "0..1x"})
    EXPECT_EQ(attempt(search("return math.abs", {"--seeds", seeds})).status, 2) << seeds;
}

/// Takes at least a millisecond for each seed, and with HALT ends its process at the first seed from that one up.
const std::string kHalting = R"(return function(seed)
    local start = df.clock()
    while df.clock() < start + 0.001 do end
    if seed >= tonumber(os.getenv "HALT" or 1e9) then os.exit(9) end
    return seed % 7 == 0
  end)";

std::string sevensUpTo(int last) {
  std::string lines;
  for (int seed = 0; seed <= last; seed += 7) lines += fmt::format("{}\n", seed);
  return lines;
}

TEST_F(Regions, ASearchResumesFromItsJournal) {
  const Words command = search(kHalting, {"--trust", "--seeds", "0..1100", "--threads", "1", "-o", at("found")});
  EXPECT_NE(attempt(Words{"env", "HALT=1000"} + command).status, 0);
  EXPECT_FALSE(fs::exists(at("found")));
  std::ofstream(at("found.unfinished"), std::ios::app) << "1001\n#10";
  EXPECT_THAT(attempt(command + Words{"more"}).err, HasSubstr("another list of arguments"));
  EXPECT_THAT(attempt(command).err, testing::ContainsRegex("tried [0-9]{3} seeds"));
  EXPECT_EQ(frontend::readFile(at("found")), sevensUpTo(1100));
  EXPECT_FALSE(fs::exists(at("found.unfinished")));
}

TEST_F(Regions, ASearchResumesOnlyWithAllThatItRead) {
  const auto with = [&](const std::string& script) {
    return attempt(Words{"env", "-C", at("")} + search(script, {"--seeds", "0..9", "-o", "found"})).err;
  };
  folder.write("wanted", "1");
  EXPECT_THAT(with("return function() return df.read_file 'wanted' end"), HasSubstr("after the search has begun"));
  fs::remove(at("found.unfinished"));
  const std::string early = "local wanted = df.read_file 'wanted' return function() assert(wanted == '2') end";
  EXPECT_THAT(with(early), HasSubstr("with seed 0"));
  folder.write("wanted", "2");
  EXPECT_THAT(with(early), HasSubstr("other sources"));
  fs::remove(at("found.unfinished"));
  EXPECT_THAT(with(early), HasSubstr("found 0"));
  EXPECT_THAT(with(early), HasSubstr("exists already"));
}

class Ranks : public Regions {
 protected:
  void SetUp() override {
    if (HAS_MPI == 0) GTEST_SKIP() << "this build has no MPI";
  }
  /// A process for each command.
  static Words together(const std::vector<Words>& commands) {
    Words words{"mpirun", "--allow-run-as-root", "--oversubscribe", "--mca", "btl", "self,vader"};
    for (const Words& command : commands) words = words + Words{"-n", "1"} + command + Words{"--threads", "1", ":"};
    words.pop_back();
    return words;
  }
};

TEST_F(Ranks, WriteTheFilesOfOneProcessAndResumeAfterOneIsLost) {
  const Words area{"--size", "2048", "--tile", "128"};
  succeed(generate("alone", area));
  const Words shared = generate("shared", area);
  const auto in = [&](const std::string& place) {
    return Words{"env", "-C", at(place), TUFF_PROGRAM, "generate", "-o", "shared"} + area;
  };
  EXPECT_THAT(attempt(together({in(""), in("cache")})).err, HasSubstr("every machine must share this folder"));
  EXPECT_TRUE(isPartOf(filesIn(at("alone")), filesIn(at("shared"))));
  succeed(together({shared, shared, shared}));
  EXPECT_TRUE(filesIn(at("alone")) == filesIn(at("shared")));
  EXPECT_THAT(attempt(together({shared, shared + Words{"--seed", "1"}})).err, HasSubstr("other sources or options"));
}

TEST_F(Ranks, ShareASearchAndResumeAfterOneIsLost) {
  const Words command = search(kHalting, {"--trust", "--seeds", "0..2500", "-o", at("found")});
  EXPECT_NE(attempt(together({command, Words{"env", "HALT=1800"} + command})).status, 0);
  EXPECT_FALSE(fs::exists(at("found")));
  succeed(together({command, command, command}));
  EXPECT_EQ(frontend::readFile(at("found")), sevensUpTo(2500));
}

TEST_F(Regions, TheExampleFindsAMountainBesideTheSea) {
  REQUIRE_SHARED();
  const Words game{"--game", vanillaFolder("26.2")};
  const std::string found = succeed(Words{TUFF_PROGRAM, "search", kSourceFolder / "examples/mountain_by_the_sea.lua",
                                          "--seeds", "0..100000", "--limit", "1"} +
                                    game);
  std::string seed;
  std::string x;
  std::string z;
  ASSERT_TRUE(RE2::FullMatch(found, R"((\d+)\tpeak at y = [12]\d\d, sea at (\S+),(\S+)\n)", &seed, &x, &z)) << found;
  EXPECT_THAT(succeed(Words{TUFF_PROGRAM, "biome", "--seed", seed, fmt::format("--at={},62,{}", x, z)} + game),
              HasSubstr("ocean"));
}

}  // namespace
}  // namespace tuff::test
