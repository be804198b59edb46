#include <gmock/gmock.h>
#include <png.h>

#include <cstring>

#include "frontend/files.h"
#include "tests/support/fixtures.h"

namespace tuff::test {
namespace {

class Render : public testing::Test {
 protected:
  /// Its ground rises by a block for each along x, from 20 at x = 0.
  std::string slope(const std::string& name, const std::string& extra = "0") const {
    return folder_.write(name,
                         "local df = require 'tuff' return df.world { id = 't:w', min_y = -16, height = 64, "
                         "sea_level = 0, final_density = 20.5 + df.x - df.y + " +
                             extra + " }");
  }

  Outcome render(std::vector<std::string> arguments, const std::string& name = "a.png") const {
    arguments.insert(arguments.begin(), {"render", slope("slope.lua"), "-o", folder_.path() / name});
    return runTuff(arguments);
  }

  template <class Pixel>
  std::vector<Pixel> pixels(uint32_t format, uint32_t width, uint32_t height) const {
    png_image image{.version = PNG_IMAGE_VERSION};
    EXPECT_NE(png_image_begin_read_from_file(&image, (folder_.path() / "a.png").c_str()), 0);
    EXPECT_EQ(std::pair(image.width, image.height), std::pair(width, height));
    image.format = format;
    std::vector<Pixel> all(size_t{image.width} * image.height);
    png_image_finish_read(&image, nullptr, all.data(), 0, nullptr);
    return all;
  }
  using Rgb = std::array<uint8_t, 3>;

  TempFolder folder_;
};

TEST_F(Render, SixteenBitsHoldEachHeightAsAPngAndRaw) {
  EXPECT_THAT(render({"--size", "100,2", "--16-bit"}).err, testing::HasSubstr("y = -17 + level / 1023"));
  const std::vector<uint16_t> levels = pixels<uint16_t>(PNG_FORMAT_LINEAR_Y, 100, 2);
  for (int x = -50; x < 50; ++x) EXPECT_EQ(levels[150 + x], (std::clamp(20 + x, -17, 47) + 17) * 1023) << x;
  render({"--size", "100,2"}, "a.raw");
  EXPECT_EQ(frontend::readFile(folder_.path() / "a.raw"),
            std::string(reinterpret_cast<const char*>(levels.data()), 400));
}

TEST_F(Render, ASliceHasTheSkyOnTop) {
  render({"--size", "16", "--slice", "z=5", "--layer", "terrain"});
  const std::vector<Rgb> blocks = pixels<Rgb>(PNG_FORMAT_RGB, 16, 64);
  for (int x = -8; x < 8; ++x) {
    for (int y = 0; y < 48; ++y) ASSERT_EQ(blocks[(47 - y) * 16 + x + 8] == blocks[0], y > 20 + x) << x << ' ' << y;
  }
}

TEST_F(Render, AHeatMapHasTheColoursOfItsLegend) {
  const Outcome outcome = render({"--size", "9,1", "--function", "final_density", "--y", "20", "--range=-3.5,4.5"});
  const std::vector<Rgb> row = pixels<Rgb>(PNG_FORMAT_RGB, 9, 1);
  for (int x : {0, 8})
    EXPECT_THAT(outcome.out, testing::HasSubstr(fmt::format("#{:02x} {}\n", fmt::join(row[x], ""), x - 3.5)));
}

TEST_F(Render, ADifferenceCountsWhatRoseAndFell) {
  const std::string other = slope("other.lua", "df.range_choice(df.z, 0, 2, 3, df.range_choice(df.z, 2, 5, -3, 0))");
  EXPECT_THAT(render({"--size", "10", "--diff", other}).out,
              testing::MatchesRegex(".* 20 pixels higher.* 30 lower.* 0 otherwise.* 50 the same\n"));
}

}  // namespace
}  // namespace tuff::test
