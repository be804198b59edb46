#include "frontend/inventory.h"

#include "frontend/biome_source.h"
#include "frontend/noise_file.h"
#include "frontend/resource_id.h"
#include "frontend/rules.h"

namespace tuff::frontend {
namespace {

class Inventory {
 public:
  Inventory(Workspace& workspace, std::vector<Diagnostic>& faults)
      : workspace_(workspace), game_(workspace.game()), faults_(faults) {}

  void read(ResourceKind kind, const std::string& id) {
    // The linker reads a function's file, and reports its faults.
    if (kind.folder == kFunctions.folder)
      roots.push_back(workspace_.graph().add({.type = FunctionType::Reference, .name = id}));
    attempt([&] {
      const Document& document = workspace_.resources().get(kind, id, {});
      if (document.firstComment && game_.format >= kFormat1_21_6)
        faults_.push_back({*document.firstComment, "from 1.21.6 the game refuses comments"});
      const JsonCursor root(document);
      if (kind.folder == kNoises.folder) readNoiseParameters(document, game_);
      if (kind.folder == kSettings.folder) settings(id, root);
      if (kind.folder == kBiomes.folder) readBiome(id, {}, workspace_.resources());
      if (kind.folder == kMaterialRules.folder && game_.format >= kFormat26_3) rules(root, {});
      if (kind.folder == kDimensions.folder) dimension(id, root);
      if (kind.folder != kPresets.folder) return;
      for (const JsonCursor& member : root["dimensions"].members()) attempt([&] { dimension(id, member); });
    });
  }

  std::vector<SourceId> roots;

 private:
  template <class Step>
  void attempt(Step step) try {
    step();
  } catch (const InputError& error) {
    std::ranges::copy(error.diagnostics(), std::back_inserter(faults_));
  }

  void rules(const JsonCursor& value, const World& world) {
    BlockPalette palette;
    Rules read = readRules(value, workspace_.resources(), game_, world, palette);
    std::ranges::move(read.faults, std::back_inserter(faults_));
    for (const VeinRule& vein : read.veins) {
      for (const JsonCursor* function : {&vein.density, &vein.richness, &vein.gap})
        roots.push_back(workspace_.read(*function));
    }
    for (Diagnostic& doubt : read.doubts) {
      if (game_.format >= kFormat26_2) doubt.severity = Severity::Error;
      faults_.push_back(std::move(doubt));
    }
  }

  void biomes(const JsonCursor& value) {
    const BiomeSource source = readBiomeSource(value, workspace_.resources(), game_);
    for (size_t id = 0; id < source.places.size(); ++id)
      attempt([&] { workspace_.resources().get(kBiomes, source.recipe.names[id], source.places[id]); });
  }

  void scriptedSettings(const JsonCursor& root, const World& world) {
    for (const JsonCursor& field : root["noise_router"].members()) roots.push_back(workspace_.read(field));
    for (const std::string key : {"surface_rule", "material_rule", "biomes"}) {
      if (!root.find(key)) continue;
      attempt([&] {
        const std::optional<Document> text = parseCarriedText(root, key);
        const JsonCursor value = text ? JsonCursor(*text) : root[key];
        key == "biomes" ? biomes(value) : rules(value, world);
      });
    }
  }

  /// Those that 26.3 has besides the router's.
  void otherFunctions(const JsonCursor& root) {
    attempt([&] { attemptForEach(root["spawn_target"].list(), std::bind_front(&Inventory::spawnTarget, this)); });
    if (!root.find("debug_functions")) return;
    attemptForEach(root["debug_functions"].list(),
                   [&](const JsonCursor& entry) { roots.push_back(workspace_.read(entry["function"])); });
  }

  void spawnTarget(const JsonCursor& target) {
    for (size_t number = 0; const JsonCursor& range : target.members()) {
      roots.push_back(workspace_.graph().add({.type = FunctionType::Reference,
                                              .name = readId(target->keys[number++], range.location()),
                                              .location = range.location()}));
    }
  }

  void settings(const std::string& id, const JsonCursor& root) {
    World world;
    attempt([&] { world = readWorld(id, root, game_); });
    if (!root.isStrict()) return scriptedSettings(root, world);
    const bool isLater = game_.format >= kFormat26_3;
    attempt([&] { root["spawn_target"].list(); });
    attempt([&] { rules(root[isLater ? "material_rule" : "surface_rule"], world); });
    if (isLater) attempt([&] { otherFunctions(root); });
    attempt([&] { root["disable_mob_generation"].boolean(); });
    for (const char* key : {"aquifers_enabled", "ore_veins_enabled"}) {
      if (!isLater) attempt([&] { root[key].boolean(); });
    }
    for (const RouterField& field : routerFields()) {
      const std::string_view group = field.groupIn(game_.format);
      if (!field.isIn(game_.format) || (group == "aquifers" && !root.find(group))) continue;
      attempt([&] { roots.push_back(workspace_.read(root[group][field.name])); });
    }
  }

  void dimension(const std::string& id, const JsonCursor& root) {
    attempt([&] { worldOfDimension(workspace_.resources(), game_, id, root); });
    const std::optional<JsonCursor> given = root["generator"].find("settings");
    if (readId(root["generator"]["type"]) != "minecraft:noise") return;
    attempt([&] { biomes(root["generator"]["biome_source"]); });
    attempt([&] {
      if (root["type"].is(Json::Kind::String))
        workspace_.resources().get(kDimensionTypes, readId(root["type"]), root["type"].location());
    });
    if (given && given->is(Json::Kind::Object)) settings(id, *given);
  }

  Workspace& workspace_;
  const Game& game_;
  std::vector<Diagnostic>& faults_;
};

}  // namespace

std::vector<SourceId> readAllFunctions(Workspace& workspace, std::vector<Diagnostic>& faults, bool includesVanilla) {
  Inventory inventory(workspace, faults);
  for (ResourceKind kind : kResourceKinds) {
    for (const std::string& id :
         includesVanilla ? workspace.resources().list(kind) : workspace.resources().listOwn(kind))
      inventory.read(kind, id);
  }
  if (workspace.isOneFunction()) inventory.roots.push_back(workspace.select({}, std::nullopt));
  return inventory.roots;
}

}  // namespace tuff::frontend
