#include <fmt/color.h>
#include <unistd.h>

#include <sstream>

#include "tools/commands.h"
#include "tools/layers.h"
#include "tools/stopwatch.h"

namespace tuff::tools {
namespace {

/// Each line starts with its colour, which a terminal can also show.
void printLegend(const std::string& legend) {
  std::istringstream lines(legend);
  for (std::string line; std::getline(lines, line);) {
    if (isatty(STDOUT_FILENO) != 0) fmt::print(fmt::bg(fmt::rgb(std::stoul(line.substr(1), nullptr, 16))), "   ");
    fmt::print("{}{}\n", isatty(STDOUT_FILENO) != 0 ? " " : "", line);
  }
}

}  // namespace

void renderCommand(const CommonOptions& common, const RenderOptions& options) {
  const std::filesystem::path& output = options.map.output;
  const bool isDevice = exists(output) && !is_regular_file(output);
  if (frontend::extensionOf(output) != ".png" && !isDevice) {
    throw UsageError("the picture is a PNG, so the name after -o must end in .png");
  }
  if (options.y && options.layer == Layer::Height) throw UsageError("--y is for --layer terrain or biomes");
  const Stopwatch stopwatch;
  if (options.layer == Layer::Height) {
    Session session(common, Query::Solid);
    renderHeights(session.samplers(), session.world(), options.map, [] {});
  } else if (options.layer == Layer::Terrain) {
    const WorldSession session(common, Reach::Surface);
    renderTerrain(*session.world, session.seed, options.y, options.map, [] {});
  } else {
    const WorldSession session(common, Reach::Biomes);
    const std::string legend = renderBiomes(*session.world, session.seed, options.y, options.map, [] {});
    // The picture itself may be going there.
    if (!isDevice) printLegend(legend);
  }
  fmt::print(stderr, "wrote {} in {:.1f} s\n", absolute(output).lexically_normal().string(), stopwatch.seconds());
}

}  // namespace tuff::tools
