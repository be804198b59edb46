#include "frontend/world.h"

#include <fmt/format.h>

#include <cmath>

#include "frontend/resource_id.h"

namespace tuff::frontend {
namespace {

constexpr int32_t kLowestY = -2032;
constexpr int32_t kMaxHeight = 4064;

WorldShape readShape(const JsonCursor& noise) {
  const WorldShape shape{
      .minY = noise["min_y"].integer(kLowestY, kLowestY + kMaxHeight - 1),
      .height = noise["height"].integer(kChunkWidth, kMaxHeight),
      .cell = {4 * noise["size_horizontal"].integer(1, 4), 4 * noise["size_vertical"].integer(1, 4)}};
  for (const char* key : {"min_y", "height"}) {
    if (std::fmod(noise[key].number(), kChunkWidth) != 0) {
      noise[key].fail(fmt::format("{} must be a multiple of 16", key));
    }
  }
  if (shape.minY + shape.height > kLowestY + kMaxHeight) {
    noise["height"].fail(fmt::format("min_y plus height may not be above {}", kLowestY + kMaxHeight));
  }
  if (kChunkWidth % shape.cell.width != 0) {
    noise["size_horizontal"].fail("cells 12 blocks wide do not fit a chunk, and the game mishandles them",
                                  "use 1, 2 or 4");
  }
  if (shape.minY % shape.cell.height != 0) {
    noise["min_y"].fail(fmt::format("{} is not a multiple of the cell height {}, which the game mishandles", shape.minY,
                                    shape.cell.height),
                        "change min_y or size_vertical");
  }
  return shape;
}

}  // namespace

World readWorld(const std::string& id, const Document& settings) {
  const JsonCursor root(settings);
  return {.id = id,
          .shape = readShape(root["noise"]),
          .seaLevel = root["sea_level"].integer(-kCoordinateLimit, kCoordinateLimit),
          .algorithm = root["legacy_random_source"].boolean() ? RandomAlgorithm::Legacy : RandomAlgorithm::Xoroshiro,
          .defaultBlock = readId(root["default_block"]["Name"]),
          .defaultFluid = readId(root["default_fluid"]["Name"]),
          .router = root["noise_router"]};
}

std::span<const std::string> routerFields() {
  static const std::vector<std::string> kFields{"barrier",
                                                "continents",
                                                "depth",
                                                "erosion",
                                                "final_density",
                                                "fluid_level_floodedness",
                                                "fluid_level_spread",
                                                "initial_density_without_jaggedness",
                                                "lava",
                                                "preliminary_surface_level",
                                                "ridges",
                                                "temperature",
                                                "vegetation",
                                                "vein_gap",
                                                "vein_ridged",
                                                "vein_toggle"};
  return kFields;
}

}  // namespace tuff::frontend
