#include <gmock/gmock.h>
#include <png.h>

#include <nlohmann/json.hpp>

#include "tests/support/fixtures.h"

namespace tuff::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class Command : public testing::Test {
 protected:
  std::string script(const std::string& text) {
    return folder.write("f.lua", "local df = require 'tuff' return " + text);
  }

  TempFolder folder;
};

TEST_F(Command, EvalPrintsRoundTripNumbers) {
  const std::string file = script("df.interpolated(df.y ^ 2) * 0.1");
  EXPECT_EQ(runTuff({"eval", file, "--at=0,-3,0", "--at", "0,010,0"}).out, "2.4000000000000004\n11.200000000000001\n");
  EXPECT_EQ(runTuff({"eval", file, "--view", "point"},
                    "\xEF\xBB\xBF"
                    "0 -3 0\r\n\n# a note\n0,\t1,0")
                .out,
            "0.9\n0.1\n");
  const Outcome bad = runTuff({"eval", file}, "0 0 0\n1 2.5 3\n");
  EXPECT_EQ(bad.status, 1);
  EXPECT_EQ(bad.out, "0\n");
  EXPECT_THAT(bad.err, StartsWith("<stdin>:2: error: expected x y z"));
}

TEST_F(Command, ChunkLeavesRowsAboveTheLastCellAsAir) {
  const std::string file =
      script("df.world { id = 't:w', min_y = 0, height = 32, size_vertical = 3, final_density = df.y - 2 }");
  const std::string text = runTuff({"chunk", file, "--stage", "solid", "--at=-3,4"}).out;
  EXPECT_THAT(text, StartsWith("0 0 minecraft:air*3 minecraft:stone*21 minecraft:air*8\n1 0 "));
  EXPECT_EQ(std::ranges::count(text, '\n'), 256);
}

TEST_F(Command, BenchCountsTheSameBlocksInEveryWay) {
  const auto count = [](std::vector<std::string> options) {
    options.insert(options.begin(), {"bench", "--side", "5", "--json"});
    const auto report = nlohmann::json::parse(runTuff(options).out);
    EXPECT_GT(report.at("us_per_chunk"), 0);
    EXPECT_GT(report.at("compile_ms"), 0);
    return report.at("non_air_blocks").get<int64_t>();
  };
  const int64_t expected = count({"--backend", "interp"});
  EXPECT_GT(expected, 0);
  EXPECT_EQ(count({"--threads", "1"}), expected);
  EXPECT_EQ(count({"--threads", "3", "--stage", "density"}), expected);
  // The desert has no overhangs.
  EXPECT_EQ(count({"--stage", "heights"}), expected);
}

TEST_F(Command, IrShowsEachLevel) {
  EXPECT_THAT(runTuff({"ir", "--after", "lower"}).out, HasSubstr("= cache"));
  EXPECT_THAT(runTuff({"ir", "--after", "guards", "--stage", "solid"}).out, HasSubstr("stage coarse_cells"));
  EXPECT_THAT(runTuff({"ir", "--llvm"}).out, HasSubstr("define void @tuff_blocks("));
  EXPECT_THAT(runTuff({"ir", "--asm"}).out, HasSubstr("tuff_blocks:"));
}

TEST_F(Command, RenderDrawsLandAndWaterTheSameOnAnyThreads) {
  const std::string file = script(
      "df.world { id = 't:w', final_density = 63 - df.y + 60 * df.noise('t:n', { first_octave = -6, amplitudes = { 1 "
      "}, y_scale = 0 }) }");
  const auto render = [&](const std::string& threads) {
    const fs::path output = folder.path() / (threads + ".png");
    EXPECT_THAT(runTuff({"render", file, "-o", output, "--size", "300,131", "--center=-9,5", "--threads", threads}).err,
                HasSubstr(output.string()));
    return frontend::readFile(output);
  };
  const std::string bytes = render("1");
  EXPECT_EQ(bytes, render("3"));

  png_image image{.version = PNG_IMAGE_VERSION};
  ASSERT_NE(png_image_begin_read_from_memory(&image, bytes.data(), bytes.size()), 0);
  std::vector<std::array<uint8_t, 3>> pixels(size_t{image.width} * image.height);
  ASSERT_NE(png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr), 0);
  ASSERT_EQ(image.width, 300);
  ASSERT_EQ(image.height, 131);
  const std::vector<int32_t> heights =
      heightsOf(compiled(load({{{file}}}).graph, Goal::Solid), {{-159, 300}, {-64, 384}, {-60, 131}});
  EXPECT_LT(std::ranges::min(heights), 62);
  EXPECT_GT(std::ranges::max(heights), 62);
  for (size_t i = 0; i < pixels.size(); ++i) ASSERT_EQ(pixels[i][2] > pixels[i][1], heights[i] < 62) << "pixel " << i;
}

TEST_F(Command, AFailedRenderLeavesTheOldPicture) {
  const fs::path output = folder.write("out/old.png", "precious");
  EXPECT_EQ(runTuff({"render", script("df.ref 't:missing'"), "-o", output}).status, 1);
  const Outcome full = run({"sh", "-c", R"(trap "" XFSZ; ulimit -f 4; exec "$0" render --no-cache --size 300 -o "$1")",
                            TUFF_PROGRAM, output});
  EXPECT_THAT(full.err, HasSubstr("cannot write the file"));
  EXPECT_EQ(frontend::readFile(output), "precious");
  EXPECT_EQ(std::distance(fs::directory_iterator(output.parent_path()), {}), 1);
}

TEST_F(Command, ExitStatusTellsInputFromUsage) {
  EXPECT_EQ(runTuff({"--help"}).status, 0);
  EXPECT_EQ(runTuff({"eval", "missing.lua"}).status, 1);
  const std::vector<std::vector<std::string>> misuses{{},
                                                      {"frobnicate"},
                                                      {"eval", "--at=1,2"},
                                                      {"eval", "--at=1,2,99999999999"},
                                                      {"eval", "--cpu", "z80"},
                                                      {"bench", "--side", "0"},
                                                      {"bench", "--stride", "999999999"},
                                                      {"chunk", "--at=99999999,0"},
                                                      {"render", "--size", "999999"},
                                                      {"ir", "--after", "nothing"}};
  for (const std::vector<std::string>& misuse : misuses) {
    EXPECT_EQ(runTuff(misuse).status, 2) << testing::PrintToString(misuse);
  }
}

}  // namespace
}  // namespace tuff::test
