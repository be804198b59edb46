#include "frontend/dimensions.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "frontend/resource_id.h"

namespace tuff::frontend {
namespace {

const std::string kOverworld = "minecraft:overworld";
const std::string kUsualPreset = "minecraft:normal";

World worldOfSettings(Resources& resources, const Game& game, const std::string& id, const Location& user = {}) {
  return readWorld(id, JsonCursor(resources.get(kSettings, id, user)), game);
}

/// The game generates only the heights that the dimension's type has too.
void clipToType(WorldShape& shape, Resources& resources, const JsonCursor& given) {
  const bool isInline = given.is(Json::Kind::Object);
  if (!isInline && !resources.hasAllOfVanilla() && resources.find(kDimensionTypes, readId(given)) == nullptr) return;
  const JsonCursor type =
      isInline ? given : JsonCursor(resources.get(kDimensionTypes, readId(given), given.location()));
  const int32_t bottom = type["min_y"].integer(-kCoordinateLimit, kCoordinateLimit);
  const int32_t top = std::min(shape.minY + shape.height, bottom + type["height"].integer(0, kCoordinateLimit));
  attemptForEach(std::array{"min_y", "height"}, [&](const char* key) {
    if (std::fmod(type[key].number(), kChunkWidth) != 0)
      type[key].fail(fmt::format("{} must be a multiple of 16", key));
  });
  shape.minY = std::max(shape.minY, bottom);
  shape.height = top - shape.minY;
  if (shape.height <= 0 || shape.filledRows().size == 0)
    given.fail("the dimension's type and its noise settings have no heights in common");
  if (shape.fillsWholeCells && shape.minY % shape.cell.height != 0) {
    type["min_y"].fail(fmt::format("{} is not a multiple of the cell height {}, which the game mishandles", shape.minY,
                                   shape.cell.height));
  }
}

World worldOfChoice(Resources& resources, const Game& game, std::string id, std::optional<std::string> preset) {
  if (!preset && resources.find(kDimensions, id) == nullptr && resources.find(kPresets, id) != nullptr)
    preset = std::exchange(id, kOverworld);
  std::optional<JsonCursor> dimension;
  std::vector<std::string> known = resources.list(kDimensions);
  if (preset || resources.find(kPresets, kUsualPreset) != nullptr) {
    const JsonCursor all = JsonCursor(resources.get(kPresets, preset.value_or(kUsualPreset), {}))["dimensions"];
    const std::vector<JsonCursor> members = all.members();
    for (size_t i = 0; i < members.size(); ++i) {
      known.push_back(readId(all->keys[i], members[i].location()));
      if (known.back() == id) dimension = members[i];
    }
  }
  if (const Document* file = resources.find(kDimensions, id)) dimension = JsonCursor(*file);
  if (!dimension) {
    const std::string others = known.empty() ? "" : fmt::format("there are {}", fmt::join(known, ", "));
    const bool needsGame = id.starts_with("minecraft:") && !resources.hasAllOfVanilla();
    throw InputError({}, fmt::format("dimension '{}' is not defined", id),
                     needsGame ? resources.vanillaRemedy() : suggest(id, known, others));
  }
  if (const std::optional<World> world = worldOfDimension(resources, game, id, *dimension)) return *world;
  (*dimension)["generator"]["type"].fail(fmt::format("dimension '{}' is not generated from noise", id));
}

}  // namespace

std::optional<World> worldOfDimension(Resources& resources, const Game& game, const std::string& id,
                                      const JsonCursor& dimension) {
  const JsonCursor generator = dimension["generator"];
  if (readId(generator["type"]) != "minecraft:noise") return std::nullopt;
  const JsonCursor settings = generator["settings"];
  World world = settings.is(Json::Kind::Object)
                    ? readWorld(id, settings, game)
                    : worldOfSettings(resources, game, readId(settings), settings.location());
  clipToType(world.shape, resources, dimension["type"]);
  world.dimension = dimension;
  world.dimensionId = id;
  return world;
}

World chooseWorld(Resources& resources, const Game& game, const WorldChoice& choice) {
  if (choice.settings) return worldOfSettings(resources, game, readId(*choice.settings, {}));
  if (choice.dimension || choice.preset) {
    return worldOfChoice(resources, game, readId(choice.dimension.value_or(kOverworld), {}),
                         choice.preset ? std::optional(readId(*choice.preset, {})) : std::nullopt);
  }
  const std::vector<std::string> own = resources.listOwn(kSettings);
  if (own.size() == 1) return worldOfSettings(resources, game, own[0]);
  // Settings that are written in place are defined by the sources too, and a dimension file replaces the overworld.
  const std::vector<std::string> dimensions = resources.listOwn(kDimensions);
  const std::string& candidate = own.empty() && dimensions.size() == 1 ? dimensions[0] : kOverworld;
  if (const Document* file = resources.find(kDimensions, candidate)) {
    const JsonCursor dimension(*file);
    const std::optional<JsonCursor> settings = dimension["generator"].find("settings");
    if (settings && (candidate == kOverworld || settings->is(Json::Kind::Object))) {
      if (const std::optional<World> world = worldOfDimension(resources, game, candidate, dimension)) return *world;
    }
  }
  if (resources.find(kSettings, kOverworld) != nullptr) return worldOfSettings(resources, game, kOverworld);
  return {.shape = {.fillsWholeCells = !game.isBinary32}};
}

std::optional<JsonCursor> findDimensionOf(Resources& resources, const World& world) {
  if (world.dimension) return world.dimension;
  const auto usesWorld = [&](const JsonCursor& dimension) {
    const std::optional<JsonCursor> settings = dimension["generator"].find("settings");
    return settings && settings->is(Json::Kind::String) && readId(*settings) == world.id;
  };
  for (const std::string& id : resources.list(kDimensions)) {
    if (const JsonCursor dimension(resources.get(kDimensions, id, {})); usesWorld(dimension)) return dimension;
  }
  std::vector<std::string> presets = resources.list(kPresets);
  std::ranges::stable_partition(presets, std::bind_front(std::equal_to(), kUsualPreset));
  for (const std::string& id : presets) {
    for (const JsonCursor& dimension : JsonCursor(resources.get(kPresets, id, {}))["dimensions"].members()) {
      if (usesWorld(dimension)) return dimension;
    }
  }
  return std::nullopt;
}

std::set<std::string> listDimensions(Resources& resources) {
  const std::vector<std::string> files = resources.list(kDimensions);
  std::set<std::string> ids(files.begin(), files.end());
  if (const Document* preset = resources.find(kPresets, kUsualPreset)) {
    for (const std::string& key : JsonCursor(*preset)["dimensions"]->keys) ids.insert(readId(key, preset->location));
  }
  return ids;
}

}  // namespace tuff::frontend
