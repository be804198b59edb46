#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "frontend/builtin_vanilla.h"
#include "frontend/export.h"
#include "frontend/function_writer.h"
#include "frontend/json_writer.h"
#include "frontend/moved_samples.h"
#include "frontend/noises.h"
#include "frontend/resource_id.h"

namespace tuff::frontend {
namespace {

constexpr int kFormat1_21_11 = 94;

std::string pathOf(std::string_view folder, const std::string& id) {
  const size_t colon = id.find(':');
  return fmt::format("data/{}/{}/{}.json", id.substr(0, colon), folder, id.substr(colon + 1));
}

Json metadata(const std::string& id, int format) {
  Json pack = json::object({{"description", json::string(id + ", exported by Tuff")}});
  for (const char* key :
       format < kFormat1_21_9 ? std::vector{"pack_format"} : std::vector{"min_format", "max_format"}) {
    json::set(pack, key, json::number(format));
  }
  return json::object({{"pack", std::move(pack)}});
}

/// Days and nights as in the overworld, at the world's own height.
Json dimensionType(const WorldShape& shape, int format) {
  Json type = json::object({{"min_y", json::number(shape.minY)},
                            {"height", json::number(shape.height)},
                            {"logical_height", json::number(shape.height)},
                            {"coordinate_scale", json::number(1)},
                            {"ambient_light", json::number(0)},
                            {"has_skylight", json::boolean(true)},
                            {"has_ceiling", json::boolean(false)},
                            {"infiniburn", json::string("#minecraft:infiniburn_overworld")},
                            {"monster_spawn_light_level", json::number(0)},
                            {"monster_spawn_block_light_limit", json::number(0)}});
  if (format < kFormat1_21_11) {
    for (const char* key : {"natural", "bed_works", "has_raids"}) json::set(type, key, json::boolean(true));
    for (const char* key : {"ultrawarm", "piglin_safe", "respawn_anchor_works"}) {
      json::set(type, key, json::boolean(false));
    }
    json::set(type, "effects", json::string("minecraft:overworld"));
    return type;
  }
  json::set(type, "timelines", json::string("#minecraft:in_overworld"));
  json::set(type, "attributes",
            json::object({{"minecraft:visual/sky_color", json::string("#78a7ff")},
                          {"minecraft:visual/fog_color", json::string("#c0d8ff")}}));
  if (format >= kFormat26_1) {
    json::set(type, "default_clock", json::string("minecraft:overworld"));
    json::set(type, "has_ender_dragon_fight", json::boolean(false));
  }
  return type;
}

Json dimension(const std::string& id, const std::string& biome) {
  const Json biomes = json::object({{"type", json::string("minecraft:fixed")}, {"biome", json::string(biome)}});
  return json::object({{"type", json::string(id)},
                       {"generator", json::object({{"type", json::string("minecraft:noise")},
                                                   {"settings", json::string(id)},
                                                   {"biome_source", biomes}})}});
}

/// The settings as they were given, less the router and what only Tuff reads.
Json plainSettings(const Document& document) {
  const JsonCursor root(document);
  Json settings = json::object({});
  for (const std::string& key : root->keys) {
    if (key == "biome" || key == "noise_router") continue;
    const JsonCursor value = root[key];
    try {
      json::set(settings, key,
                isCarriedAsText(key) && value.is(Json::Kind::String) ? parseJson(value.string(), key).root : *value);
    } catch (const InputError& error) {
      value.fail(
          fmt::format("on line {} of {}: {}", error.diagnostic().location.line, key, error.diagnostic().message));
    }
  }
  for (const char* key : {"aquifers_enabled", "ore_veins_enabled", "disable_mob_generation"}) root[key].boolean();
  return settings;
}

void addNoises(Workspace& workspace, const CanonicalGraph& graph, int format, std::map<std::string, Json>& files) {
  // Surface rules name noises too, so all of the user's go along.
  const std::vector<std::string> own = workspace.resources().listOwn(kNoises);
  std::set<std::string> ids(own.begin(), own.end());
  for (const SourceNode& node : graph.nodes) {
    if (node.type != FunctionType::Reference && format < firstFormatOfNoise(node.name)) ids.insert(node.name);
  }
  for (const std::string& id : ids) {
    const NoiseParameters noise = readNoiseParameters(workspace.resources().get(kNoises, id, {}));
    Json amplitudes = json::list({});
    for (double amplitude : noise.amplitudes) amplitudes.items.push_back(json::number(amplitude));
    files[pathOf(kNoises.folder, id)] =
        json::object({{"firstOctave", json::number(noise.firstOctave)}, {"amplitudes", amplitudes}});
  }
}

}  // namespace

std::vector<std::string> exportedFields(const World& world, std::optional<int> format) {
  std::vector<std::string> fields;
  for (const std::string& field : routerFields()) {
    const bool isRead = format && field != (format >= kFormat1_21_9 ? "initial_density_without_jaggedness"
                                                                    : "preliminary_surface_level");
    if (format ? isRead : world.router->find(field).has_value()) fields.push_back(field);
  }
  return fields;
}

std::map<std::string, std::string> exportPack(Workspace& workspace, const ExportSubject& subject, int format) {
  Resources& resources = workspace.resources();
  const std::vector<std::string> own = resources.listOwn(kFunctions);
  const bool isWorld = !subject.function && !subject.isFunctionsOnly;
  const std::string& id = isWorld ? subject.world.id : subject.function ? subject.functionId : own.at(0);
  const std::vector<std::string> fields = isWorld ? exportedFields(subject.world, format) : std::vector<std::string>();
  std::vector<SourceId> roots;
  if (subject.function) roots.push_back(*subject.function);
  for (const std::string& field : fields) roots.push_back(workspace.select(subject.world, field));
  for (const std::string& name : own) {
    // What a script defines is meant for the pack, even if only another dimension uses it.
    if (subject.isFunctionsOnly || resources.isDefinedByScript(kFunctions, name)) {
      roots.push_back(workspace.select(subject.world, name));
    }
  }

  const CanonicalGraph graph = expandMovedSamples(canonicalise(workspace, roots));
  const auto isOwn = [&](const std::string& name) { return std::binary_search(own.begin(), own.end(), name); };
  FunctionWriter writer(graph, format, id + "/part_", std::not_fn(isOwn));

  std::map<std::string, Json> files{{"pack.mcmeta", metadata(id, format)}};
  for (auto& [name, function] : writer.files()) files[pathOf(kFunctions.folder, name)] = std::move(function);
  addNoises(workspace, graph, format, files);
  if (subject.function) {
    const SourceNode& root = graph.nodes[graph.roots[0]];
    if (root.type != FunctionType::Reference || root.name != id) {
      files[pathOf(kFunctions.folder, id)] = writer.body(graph.roots[0]);
    }
  } else if (isWorld) {
    const Document& document = resources.get(kSettings, id, {});
    Json router = json::object({});
    for (size_t i = 0; i < fields.size(); ++i) json::set(router, fields[i], writer.use(graph.roots[i]));
    json::set(files[pathOf(kSettings.folder, id)] = plainSettings(document), "noise_router", std::move(router));
    // Vanilla's settings have dimensions already, with their own biomes.
    if (!id.starts_with("minecraft:")) {
      const std::optional<JsonCursor> biome = JsonCursor(document).find("biome");
      files[pathOf("dimension", id)] = dimension(id, biome ? readId(*biome) : "minecraft:plains");
      files[pathOf("dimension_type", id)] = dimensionType(subject.world.shape, format);
    }
  }

  std::map<std::string, std::string> texts;
  for (const auto& [path, value] : files) texts[path] = writeJson(value);
  return texts;
}

}  // namespace tuff::frontend
