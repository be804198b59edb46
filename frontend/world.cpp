#include "frontend/world.h"

#include <fmt/format.h>

#include "frontend/block_palette.h"
#include "frontend/resource_id.h"

namespace tuff::frontend {
namespace {

constexpr int32_t kLowestY = -2032;
constexpr int32_t kMaxHeight = 4064;

int32_t readChunkMultiple(const JsonCursor& noise, std::string_view key, int32_t least, int32_t greatest) {
  const int32_t value = noise[key].integer(least, greatest);
  if (value % kChunkWidth != 0) noise[key].fail(fmt::format("{} must be a multiple of 16", key));
  return value;
}

WorldShape readShape(const JsonCursor& noise, const Game& game) {
  WorldShape shape{.fillsWholeCells = !game.isBinary32};
  const bool hasCells = game.format < kFormat26_3 || !noise.isStrict();
  const auto readCellWidth = [&] {
    if (hasCells) shape.cell.width = 4 * noise["size_horizontal"].integer(1, 4);
    if (!game.isBinary32 && kChunkWidth % shape.cell.width != 0) {
      noise["size_horizontal"].fail("cells 12 blocks wide do not fit a chunk, and the game mishandles them",
                                    "use 1, 2 or 4");
    }
  };
  attemptEach([&] { shape.minY = readChunkMultiple(noise, "min_y", kLowestY, kLowestY + kMaxHeight - 1); },
              [&] { shape.height = readChunkMultiple(noise, "height", kChunkWidth, kMaxHeight); }, readCellWidth,
              [&] {
                if (hasCells) shape.cell.height = 4 * noise["size_vertical"].integer(1, 4);
              });
  if (shape.minY + shape.height > kLowestY + kMaxHeight) {
    noise["height"].fail(fmt::format("min_y plus height may not be above {}", kLowestY + kMaxHeight));
  }
  if (!game.isBinary32 && shape.minY % shape.cell.height != 0) {
    noise["min_y"].fail(fmt::format("{} is not a multiple of the cell height {}, which the game mishandles", shape.minY,
                                    shape.cell.height),
                        "change min_y or size_vertical");
  }
  return shape;
}

}  // namespace

std::optional<JsonCursor> World::findField(std::string_view name) const {
  const std::optional<JsonCursor> aquifers = settings->find("aquifers");
  const std::optional<JsonCursor> field = (*settings)["noise_router"].find(name);
  return !field && aquifers ? aquifers->find(name) : field;
}

bool World::isEnabled(std::string_view flag) const {
  const std::optional<JsonCursor> value = settings ? settings->find(flag) : std::nullopt;
  return value && value->boolean();
}

std::optional<Document> parseCarriedText(const JsonCursor& settings, const std::string& key) {
  const JsonCursor value = settings[key];
  if (settings.isStrict() || !isCarriedAsText(key) || !value.is(Json::Kind::String) || normaliseId(value.string()))
    return std::nullopt;
  const Location script = value.location();
  Document document =
      parseJson(value.string(), fmt::format("{}:{}: {}", script.file ? *script.file : "", script.line, key));
  document.isStrict = false;
  return document;
}

World readWorld(const std::string& id, const JsonCursor& settings, const Game& game) {
  World world{.id = id, .settings = settings};
  attemptEach([&] { world.shape = readShape(settings["noise"], game); },
              [&] { world.seaLevel = settings["sea_level"].integer(-kCoordinateLimit, kCoordinateLimit); },
              [&] {
                world.algorithm =
                    settings["legacy_random_source"].boolean() ? RandomAlgorithm::Legacy : RandomAlgorithm::Xoroshiro;
              },
              [&] { world.defaultBlock = readBlockState(settings["default_block"], game).name; },
              [&] { world.defaultFluid = readBlockState(settings["default_fluid"], game).name; });
  return world;
}

std::span<const RouterField> routerFields() {
  constexpr int kAlways = std::numeric_limits<int>::max();
  static const std::vector<RouterField> kFields{
      {"barrier", 0, kAlways, true},
      {"chunk_surface_level", kFormat26_3},
      {"continents"},
      {"depth"},
      {"erosion"},
      {"exclusion", kFormat26_3, kAlways, true},
      {"final_density"},
      {"fluid_level_floodedness", 0, kAlways, true},
      {"fluid_level_spread", 0, kAlways, true},
      {"initial_density_without_jaggedness", 0, kFormat1_21_9 - 1},
      {"lava", 0, kAlways, true},
      {"preliminary_surface_level", kFormat1_21_9, kFormat26_3 - 1},
      {"ridges"},
      {"surface_level", kFormat26_3, kAlways, true},
      {"temperature"},
      {"vegetation"},
      {"vein_gap", 0, kFormat26_3 - 1},
      {"vein_ridged", 0, kFormat26_3 - 1},
      {"vein_toggle", 0, kFormat26_3 - 1},
  };
  return kFields;
}

std::span<const std::string> routerFieldNames() {
  static const auto kNames = [] {
    std::vector<std::string> names;
    for (const RouterField& field : routerFields()) names.push_back(field.name);
    return names;
  }();
  return kNames;
}

}  // namespace tuff::frontend
