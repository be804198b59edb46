#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "frontend/builtin_vanilla.h"
#include "frontend/export.h"
#include "frontend/function_writer.h"
#include "frontend/json_writer.h"
#include "frontend/moved_samples.h"
#include "frontend/noise_file.h"
#include "frontend/resource_id.h"
#include "frontend/upgrade_settings.h"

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

Json dimension(const std::string& type, const std::string& settings, Json biomes) {
  return json::object({{"type", json::string(type)},
                       {"generator", json::object({{"type", json::string("minecraft:noise")},
                                                   {"settings", json::string(settings)},
                                                   {"biome_source", std::move(biomes)}})}});
}

/// The settings as they were given, less their functions and what only Tuff reads.
Json plainSettings(const JsonCursor& root) {
  Json settings = json::object({});
  for (const std::string& key : root->keys) {
    if (key == "biome" || key == "noise_router" || key == "aquifers" || key == "debug_functions") continue;
    const std::optional<Document> text = parseCarriedText(root, key);
    json::set(settings, key, text ? text->root : *root[key]);
  }
  for (const char* key : {"aquifers_enabled", "ore_veins_enabled", "disable_mob_generation"}) {
    if (const std::optional<JsonCursor> flag = root.find(key)) flag->boolean();
  }
  return settings;
}

/// The graph with the targets of some references in their place.
CanonicalGraph inlined(CanonicalGraph graph, const std::function<bool(const std::string&)>& isInlined) {
  std::vector<SourceId> replacements;
  for (SourceNode& node : graph.nodes) {
    for (SourceId& operand : node.operands) operand = replacements[operand];
    const bool isReplaced = node.type == FunctionType::Reference && isInlined(node.name);
    replacements.push_back(isReplaced ? node.operands[0] : static_cast<SourceId>(replacements.size()));
  }
  for (SourceId& root : graph.roots) root = replacements[root];
  return graph;
}

class PackWriter {
 public:
  PackWriter(Workspace& workspace, const ExportSubject& subject, int format)
      : workspace_(workspace),
        resources_(workspace.resources()),
        subject_(subject),
        world_(subject.world),
        format_(format),
        own_(resources_.listOwn(kFunctions)),
        isWorld_(!subject.function && !subject.isFunctionsOnly),
        id_(isWorld_           ? world_.id
            : subject.function ? subject.functionId
                               : own_.at(0)),
        upgradesWorld_(isWorld_ && format >= kFormat26_3 &&
                       (workspace.game().format < kFormat26_3 || !world_.settings->isStrict())) {}

  ExportedPack write() {
    ExportedPack pack{.functions = gatherFunctions()};
    const std::vector<std::string>& names = pack.functions.names;
    const auto isVanilla = [&](const std::string& name) { return !std::ranges::binary_search(own_, name); };
    CanonicalGraph graph = workspace_.inDialect(expandMovedSamples(pack.functions.graph), world_);
    // What an id means in one game, it need not mean in another.
    if (workspace_.game().format != format_ && (resources_.hasAllOfVanilla() || format_ >= kFormat26_3))
      graph = inlined(std::move(graph), isVanilla);

    FunctionWriter writer(graph, format_, id_ + "/part_", isVanilla);
    files_["pack.mcmeta"] = metadata(id_, format_);
    for (auto& [name, function] : writer.files()) files_[pathOf(kFunctions.folder, name)] = std::move(function);
    addNoises(graph);
    std::map<std::string, Json> fields;
    for (size_t i = 0; i < names.size(); ++i) {
      const SourceNode& root = graph.nodes[graph.roots[i]];
      if (names[i].find(':') == std::string::npos) {
        fields[names[i]] = writer.use(graph.roots[i]);
      } else if (root.type != FunctionType::Reference || root.name != names[i]) {
        files_[pathOf(kFunctions.folder, names[i])] = writer.body(graph.roots[i]);
      }
    }
    if (isWorld_) addWorld(fields);
    for (const auto& [path, value] : files_) pack.files[path] = writeJson(value);
    return pack;
  }

 private:
  NamedFunctions gatherFunctions() {
    NamedFunctions functions;
    std::vector<SourceId> roots;
    const auto add = [&](const std::string& name, SourceId function) {
      functions.names.push_back(name);
      roots.push_back(function);
    };
    if (subject_.function) add(id_, *subject_.function);
    for (const RouterField& field : isWorld_ ? routerFields() : std::span<const RouterField>()) {
      const bool mayBeAbsent = upgradesWorld_ || field.groupIn(format_) == "aquifers";
      const bool isWanted = upgradesWorld_ || field.isIn(format_);
      if (isWanted && (!mayBeAbsent || world_.findField(field.name)))
        add(field.name, workspace_.select(world_, field.name));
    }
    // What a script defines is meant for the pack, even if only another dimension uses it. Rules may name any function.
    const bool takesAll = subject_.isFunctionsOnly || (isWorld_ && workspace_.game().format >= kFormat26_3);
    for (const std::string& name : own_) {
      if ((takesAll || resources_.isDefinedByScript(kFunctions, name)) && (name != id_ || !subject_.function))
        add(name, workspace_.select(world_, name));
    }
    functions.graph = workspace_.gather(roots);
    refuseLibraryFunctions(functions.graph);
    if (upgradesWorld_) upgradeRouter(functions, world_);
    return functions;
  }

  void addNoises(const CanonicalGraph& graph) {
    // Surface rules name noises too, so all of the user's go along.
    const std::vector<std::string> own = resources_.listOwn(kNoises);
    std::set<std::string> ids(own.begin(), own.end());
    for (const SourceNode& node : graph.nodes) {
      if (namesNoise(node) && format_ < firstFormatOfNoise(node.name)) ids.insert(node.name);
    }
    for (const std::string& id : ids) {
      files_[pathOf(kNoises.folder, id)] =
          writeNoiseParameters(readNoiseParameters(resources_.get(kNoises, id, {}), workspace_.game()), format_);
    }
  }

  void addWorld(const std::map<std::string, Json>& fields) {
    const JsonCursor& given = *world_.settings;
    Json settings = upgradesWorld_ ? upgradeSettings(plainSettings(given), world_) : plainSettings(given);
    std::optional<Json> biomes = json::take(settings, "biomes");
    std::map<std::string_view, Json> groups;
    for (const RouterField& field : routerFields()) {
      if (!fields.contains(field.name)) continue;
      json::set(groups.try_emplace(field.groupIn(format_), json::object({})).first->second, field.name,
                fields.at(field.name));
    }
    for (auto& [group, functions] : groups) json::set(settings, group, std::move(functions));
    files_[pathOf(kSettings.folder, id_)] = std::move(settings);
    for (ResourceKind kind : {kMaterialRules, kMaterialConditions}) {
      for (const std::string& id : resources_.listOwn(kind))
        files_[pathOf(kind.folder, id)] = resources_.get(kind, id, {}).root;
    }

    addDimension(std::move(biomes));
  }

  void addDimension(std::optional<Json> biomes) {
    for (const std::string& id : resources_.listOwn(kBiomes)) {
      if (workspace_.game().format == format_)
        files_[pathOf(kBiomes.folder, id)] = resources_.get(kBiomes, id, {}).root;
    }
    // Vanilla's settings have dimensions already, with their own biomes.
    if (id_.starts_with("minecraft:") && !world_.hasOwnDimension()) {
      const std::string own = id_ == "minecraft:nether" ? "minecraft:the_nether"
                              : id_ == "minecraft:end"  ? "minecraft:the_end"
                                                        : "minecraft:overworld";
      if (biomes) files_[pathOf(kDimensions.folder, own)] = dimension(own, id_, *std::move(biomes));
      return;
    }
    if (const auto given = findDimensionOf(resources_, world_); given && !biomes)
      biomes = *(*given)["generator"]["biome_source"];
    const std::optional<JsonCursor> biome = world_.settings->find("biome");
    const Json fixed = json::object({{"type", json::string("minecraft:fixed")},
                                     {"biome", json::string(biome ? readId(*biome) : "minecraft:plains")}});
    const std::string& own = world_.hasOwnDimension() ? world_.dimensionId : id_;
    files_[pathOf(kDimensions.folder, own)] = dimension(own, id_, biomes.value_or(fixed));
    files_[pathOf(kDimensionTypes.folder, own)] = dimensionType(world_.shape, format_);
  }

  Workspace& workspace_;
  Resources& resources_;
  const ExportSubject& subject_;
  const World& world_;
  int format_;
  std::vector<std::string> own_;
  bool isWorld_;
  std::string id_;
  bool upgradesWorld_;
  std::map<std::string, Json> files_;
};

}  // namespace

ExportedPack exportPack(Workspace& workspace, const ExportSubject& subject, int format) {
  return PackWriter(workspace, subject, format).write();
}

void refuseLibraryFunctions(const CanonicalGraph& graph) {
  std::vector<bool> isAuthors(graph.nodes.size());
  for (SourceId root : graph.roots) isAuthors[root] = true;
  std::vector<Diagnostic> faults;
  for (size_t id = graph.nodes.size(); id-- > 0;) {
    const SourceNode& node = graph.nodes[id];
    if (!isAuthors[id]) continue;
    if (node.type == FunctionType::Library || node.type == FunctionType::Derivative ||
        node.type == FunctionType::Term) {
      faults.push_back({node.location,
                        fmt::format("no game can express {}", node.type == FunctionType::Library ? node.name : "this"),
                        "'tuff compile' can ship it; for a data pack, use df.noise and the game's other types"});
      continue;
    }
    for (SourceId operand : node.operands) isAuthors[operand] = true;
  }
  std::ranges::reverse(faults);
  if (!faults.empty()) throw InputError(faults);
}

}  // namespace tuff::frontend
