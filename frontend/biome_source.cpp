#include "frontend/biome_source.h"

#include <fmt/format.h>

#include <ranges>

#include "frontend/dimensions.h"
#include "frontend/input_limits.h"
#include "frontend/lua_sandbox.h"
#include "frontend/lua_values.h"
#include "frontend/resource_id.h"

namespace tuff::frontend {
namespace {

/// In the order that the game writes them.
constexpr std::array<std::pair<std::string_view, ClimateAxis>, kClimateAxes> kAxes{
    {{"temperature", kTemperature},
     {"humidity", kHumidity},
     {"continentalness", kContinentalness},
     {"erosion", kErosion},
     {"depth", kDepth},
     {"weirdness", kWeirdness}}};

int32_t readClimate(const JsonCursor& value, double least, double greatest) {
  value.number(least, greatest);
  return quantiseClimate(value.single());
}

ClimateBox readClimateBox(const JsonCursor& parameters) {
  ClimateBox box;
  const auto readSpan = [&](const std::pair<std::string_view, ClimateAxis>& named) {
    const std::string_view key = named.first;
    const JsonCursor span = parameters[key];
    const std::vector<JsonCursor> ends = span.is(Json::Kind::List)     ? span.list()
                                         : span.is(Json::Kind::Object) ? std::vector{span["min"], span["max"]}
                                                                       : std::vector{span, span};
    if (ends.size() != 2) span.failExpecting("a number, or a list of two");
    attemptEach([&] { box.least[named.second] = readClimate(ends[0], -2, 2); },
                [&] { box.greatest[named.second] = readClimate(ends[1], -2, 2); });
    if (ends[0].single() > ends[1].single())
      span.fail(fmt::format("{} starts above its end", key), "swap the two numbers");
  };
  attemptEach([&] { attemptForEach(kAxes, readSpan); }, [&] { box.offset = readClimate(parameters["offset"], 0, 1); });
  return box;
}

class SourceBuilder {
 public:
  void add(const std::string& biome, const std::function<Location()>& place) {
    const auto [entry, isNew] = ids_.try_emplace(biome, ids_.size());
    source.recipe.choices.push_back(entry->second);
    if (!isNew) return;
    source.recipe.names.push_back(biome);
    source.places.push_back(place());
    if (ids_.size() == kMaxPalette + 1)
      throw InputError(place(), fmt::format("the world has more than {} biomes", kMaxPalette));
  }
  void add(const JsonCursor& biome) {
    add(readId(biome), [&] { return biome.location(); });
  }

  void addEnd(const Location& user) {
    source.recipe.kind = BiomeRecipe::Kind::End;
    for (const char* name : {"the_end", "end_highlands", "end_midlands", "end_barrens", "small_end_islands"})
      add(fmt::format("minecraft:{}", name), [&] { return user; });
  }

  void addPreset(const std::string& name, const Location& user, const Game& game) {
    source.recipe.kind = BiomeRecipe::Kind::MultiNoise;
    LuaState state({});
    lua_State* lua = state.get();
    openSandbox(state, ".", /*isTrusted=*/false);
    state.addFunction("emit", [&](lua_State* caller) {
      add(std::string(checkText(caller, 1)), [&] { return user; });
      int index = 2;
      const auto next = [&] { return static_cast<int32_t>(lua_tointeger(caller, index++)); };
      ClimateBox& box = source.entries.emplace_back();
      for (ClimateAxis axis : std::views::values(kAxes)) {
        box.least[axis] = next();
        box.greatest[axis] = next();
      }
      box.offset = next();
      return 0;
    });
    pushText(lua, name);
    lua_pushinteger(lua, game.format);
    lua_getfield(lua, -3, "emit");
    state.callLibrary("tuff.biome_presets", "each", 3, 1);
    if (lua_toboolean(lua, -1) == 0)
      throw InputError(user, fmt::format("unknown biome preset '{}'", name), "there are overworld and nether");
  }

  BiomeSource source;

 private:
  std::map<std::string, BiomeId> ids_;
};

/// The files of a tag add up, from the last that replaces those before it.
void addTag(std::vector<std::string>& biomes, std::set<std::string>& tagsMet, const JsonCursor& user,
            const std::string& tag, Resources& resources) {
  if (!tagsMet.insert(tag).second) return;
  if (tagsMet.size() > kMaxNesting) user.fail(fmt::format("the tag takes in more than {} others", kMaxNesting));
  std::vector<JsonCursor> files;
  for (const Document* file : resources.findAll(kBiomeTags, tag)) {
    const JsonCursor& root = files.emplace_back(*file);
    if (root.find("replace") && root["replace"].boolean()) break;
  }
  for (const JsonCursor& root : files | std::views::reverse) {
    for (const JsonCursor& entry : root["values"].list()) {
      const JsonCursor id = entry.is(Json::Kind::Object) ? entry["id"] : entry;
      if (id.string().starts_with('#')) {
        addTag(biomes, tagsMet, id, readId(id.string().substr(1), id.location()), resources);
      } else {
        biomes.push_back(readId(id));
      }
    }
  }
}

std::vector<std::string> readBiomeList(const JsonCursor& value, Resources& resources) {
  std::vector<std::string> ids;
  if (!value.is(Json::Kind::String)) {
    attemptForEach(value.list(), [&](const JsonCursor& id) { ids.push_back(readId(id)); });
    return ids;
  }
  if (!value.string().starts_with('#')) return {readId(value)};
  const std::string tag = readId(value.string().substr(1), value.location());
  resources.get(kBiomeTags, tag, value.location());
  std::set<std::string> tagsMet;
  addTag(ids, tagsMet, value, tag, resources);
  std::set<std::string> seen;
  std::erase_if(ids, [&](const std::string& id) { return !seen.insert(id).second; });
  return ids;
}

}  // namespace

std::set<std::string> readBiomeSet(const JsonCursor& value, Resources& resources, const Game& game) {
  if (game.format < kFormat26_2 && value.is(Json::Kind::String)) value.fail("before 26.2 this must be a list of ids");
  const std::vector<std::string> ids = readBiomeList(value, resources);
  return {ids.begin(), ids.end()};
}

BiomeSource readBiomeSource(const JsonCursor& source, Resources& resources, const Game& game) {
  SourceBuilder builder;
  const std::string type = readId(source["type"]);
  if (type == "minecraft:fixed") {
    builder.add(source["biome"]);
  } else if (type == "minecraft:checkerboard") {
    for (const std::string& id : readBiomeList(source["biomes"], resources))
      builder.add(id, [&] { return source["biomes"].location(); });
    // Java shifts by the count's low five bits.
    builder.source.recipe.squareBits = ((source.find("scale") ? source["scale"].integer(0, 62) : 2) + 2) % 32;
  } else if (type == "minecraft:the_end") {
    builder.addEnd(source.location());
  } else if (type != "minecraft:multi_noise") {
    refuseUnknownType(source["type"], "biome source", {"multi_noise", "the_end", "fixed", "checkerboard"});
  } else if (!source.find("biomes") && source.find("preset")) {
    const Document* list = resources.find(kBiomeLists, readId(source["preset"]));
    const JsonCursor preset = list != nullptr ? JsonCursor(*list)["preset"] : source["preset"];
    builder.addPreset(readId(preset), preset.location(), game);
  } else {
    builder.source.recipe.kind = BiomeRecipe::Kind::MultiNoise;
    attemptForEach(source["biomes"].list(), [&](const JsonCursor& entry) {
      attemptEach([&] { builder.add(entry["biome"]); },
                  [&] { builder.source.entries.push_back(readClimateBox(entry["parameters"])); });
    });
  }
  if (builder.source.recipe.choices.empty()) source["biomes"].fail("a biome source needs at least one biome");
  return std::move(builder.source);
}

BiomeSource findBiomeSource(const World& world, Resources& resources, const Game& game) {
  const bool isScripted = world.settings && !world.settings->isStrict();
  if (isScripted && world.settings->find("biomes")) {
    const std::optional<Document> text = parseCarriedText(*world.settings, "biomes");
    return readBiomeSource(text ? JsonCursor(*text) : (*world.settings)["biomes"], resources, game);
  }
  if (const std::optional<JsonCursor> dimension = findDimensionOf(resources, world))
    return readBiomeSource((*dimension)["generator"]["biome_source"], resources, game);
  SourceBuilder builder;
  if (world.id == "minecraft:end") {
    builder.addEnd({});
  } else if (world.id.starts_with("minecraft:")) {
    builder.addPreset(world.id == "minecraft:nether" ? world.id : "minecraft:overworld", {}, game);
  } else if (isScripted && world.settings->find("biome")) {
    builder.add((*world.settings)["biome"]);
  } else {
    builder.add("minecraft:plains", [] { return Location{}; });
  }
  return std::move(builder.source);
}

SurfaceRecipe::Biome readBiome(const std::string& id, const Location& user, Resources& resources) {
  using enum SurfaceRecipe::Biome::Landmark;
  const JsonCursor biome(resources.get(kBiomes, id, user));
  SurfaceRecipe::Biome read{.landmark = id == "minecraft:eroded_badlands" ? Pillars
                                        : id == "minecraft:frozen_ocean" || id == "minecraft:deep_frozen_ocean"
                                            ? Icebergs
                                            : None};
  attemptEach([&] { read.warmth = biome["temperature"].single(); },
              [&] {
                const std::optional<JsonCursor> modifier = biome.find("temperature_modifier");
                read.isFrozen = modifier && modifier->choice(std::array<std::string_view, 2>{"none", "frozen"}) == 1;
              });
  return read;
}

}  // namespace tuff::frontend
