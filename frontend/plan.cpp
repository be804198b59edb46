#include "frontend/plan.h"

#include <fmt/format.h>

#include <ranges>

#include "frontend/biome_source.h"
#include "frontend/resource_id.h"
#include "frontend/router_functions.h"
#include "frontend/surface_plan.h"
#include "frontend/upgrade_settings.h"
#include "ir/analysis.h"
#include "ir/passes/split_inputs.h"

namespace tuff::frontend {
namespace {

class Planner {
 public:
  /// `sampled` are the functions for hosts, of which one without a name is the default.
  Planner(Workspace& workspace, const World& world, std::vector<std::optional<std::string>> sampled = {})
      : workspace_(workspace),
        sampled_(std::move(sampled)),
        world_(world),
        game_(workspace.game()),
        noises_(workspace.resources(), game_, world.algorithm),
        recipe_(plan_.recipe) {}

  WorldPlan plan(Reach reach, const std::optional<std::string>& density) {
    recipe_ = {{.reach = reach, .shape = world_.shape, .seaLevel = world_.seaLevel, .game = game_.name},
               {world_.algorithm}};
    hasAquifers_ = hasFluids(reach) && world_.settings &&
                   (world_.isEnabled("aquifers_enabled") || (game_.isBinary32 && world_.settings->find("aquifers")));
    hasBuiltInVeins_ = hasFluids(reach) && !game_.isBinary32 && world_.isEnabled("ore_veins_enabled");
    recipe_.stone = palette_.idOf(world_.settings ? readBlockState((*world_.settings)["default_block"], game_)
                                                  : BlockState{world_.defaultBlock});
    recipe_.fluid = palette_.idOf(world_.settings ? readBlockState((*world_.settings)["default_fluid"], game_)
                                                  : BlockState{world_.defaultFluid});
    recipe_.lava = palette_.idOf("lava");
    if (hasBiomes(reach)) source_ = findBiomeSource(world_, workspace_.resources(), game_);
    if (reach == Reach::Surface) readRule();
    readBiomes();
    gather(reach, density);

    recipe_.solid = addField("final_density", View::Chunk, Goal::Solid);
    if (hasBiomes(reach)) planBiomes();
    if (hasFluids(reach)) planNoise();
    if (reach == Reach::Surface) planSurface();
    if (!sampled_.empty()) planForHosts();
    recipe_.blocks = palette_.states();
    return std::move(plan_);
  }

 private:
  /// A script's world is for any game, and gets from export what 26.3 needs besides.
  bool isUpgraded() const { return game_.isBinary32 && world_.settings && !world_.settings->isStrict(); }

  void readRule() {
    if (!world_.settings) return;
    const JsonCursor& settings = *world_.settings;
    const std::string key = game_.format >= kFormat26_3 && (settings.isStrict() || settings.find("material_rule"))
                                ? "material_rule"
                                : "surface_rule";
    ruleText_ = parseCarriedText(settings, key);
    if (isUpgraded() && world_.isEnabled("ore_veins_enabled")) {
      ruleText_ = {ruleText_ ? ruleText_->location : settings.location(),
                   withVeins(ruleText_ ? ruleText_->root : *settings[key], world_), /*isStrict=*/false};
    }
    rules_ =
        readRules(ruleText_ ? JsonCursor(*ruleText_) : settings[key], workspace_.resources(), game_, world_, palette_);
    if (!rules_.faults.empty()) throw InputError(rules_.faults);
    plan_.warnings = rules_.doubts;
  }

  /// That of a mod or of another pack may be missing, as long as nothing depends on its temperature.
  void readBiomes() {
    Resources& resources = workspace_.resources();
    for (size_t id = 0; id < source_.places.size(); ++id) {
      const std::string& name = source_.recipe.names[id];
      if (name.starts_with("minecraft:") || resources.find(kBiomes, name) != nullptr ||
          readsTemperature(rules_.root, name)) {
        surface_.biomes.push_back(readBiome(name, source_.places[id], resources));
        continue;
      }
      surface_.biomes.emplace_back();
      plan_.warnings.emplace_back(resources.describeMissing(kBiomes, name, source_.places[id])).severity =
          Severity::Warning;
    }
  }

  static std::string nameOf(const JsonCursor& function) {
    return function.is(Json::Kind::String) ? readId(function) : fmt::format("{}", fmt::ptr(&*function));
  }

  /// An upgrade rewrites the router, and hosts sample what was written, as `eval` does.
  static std::string keyOfSampled(const std::optional<std::string>& name) { return "sampled " + name.value_or(""); }

  /// Reads the fields that will be needed, so that a fault in another does no harm.
  void gather(Reach reach, const std::optional<std::string>& density) {
    std::set<std::string> fields;
    const auto need = [&](const std::vector<std::string>& names) { fields.insert(names.begin(), names.end()); };
    surface_.readsGround = reach == Reach::Surface && world_.settings && readsGround(rules_.root, surface_);
    if (source_.recipe.kind != BiomeRecipe::Kind::Checkerboard) need(climateFields(source_.recipe.kind));
    if (needsRoughGround()) need(groundFields(game_));
    if (hasAquifers_) need(poolFields(game_));
    if (hasAquifers_) need({"barrier"});
    if (hasBuiltInVeins_) need({"vein_toggle", "vein_ridged", "vein_gap"});
    if (surface_.readsGround && game_.isBinary32) need({"chunk_surface_level"});
    if (isUpgraded()) {
      need({routerFieldNames().begin(), routerFieldNames().end()});
      std::erase_if(fields,
                    [&](const std::string& name) { return name == "final_density" || !world_.findField(name); });
    }

    std::vector<SourceId> roots;
    const auto add = [&](const std::string& name, SourceId function) {
      functions_.names.push_back(name);
      roots.push_back(function);
    };
    add("final_density", workspace_.select(world_, density));
    for (const std::string& name : fields) add(name, workspace_.select(world_, name));
    for (const auto& name : sampled_) add(keyOfSampled(name), workspace_.select(world_, name));
    // The two that an upgrade adds come first, and it defines their functions.
    for (const VeinRule& vein :
         rules_.veins |
             std::views::drop(isUpgraded() && world_.isEnabled("ore_veins_enabled") ? kBuiltInVeins.size() : 0)) {
      for (const JsonCursor* function : {&vein.density, &vein.richness, &vein.gap})
        add(nameOf(*function), workspace_.read(*function));
    }
    functions_.graph = workspace_.gather(roots);
    if (isUpgraded()) upgradeRouter(functions_, world_);
    functions_.graph = workspace_.prepare(functions_.graph, world_, plan_.warnings);
    asked_ = functions_.graph;
  }

  bool needsRoughGround() const { return hasAquifers_ || (surface_.readsGround && !game_.isBinary32); }

  /// Calls `build(lowering, fields)` for a function that reads the named ones.
  template <class Build>
  ir::Graph lower(const std::vector<std::string>& names, const Question& question, Build build) {
    asked_.roots.clear();
    for (const std::string& name : names) asked_.roots.push_back(functions_[name]);
    return build(*Lowering::forGame(game_, {asked_, noises_, world_.shape, question}),
                 Fields([&](const std::string& name) { return functions_[name]; }));
  }

  FunctionId add(ir::Graph graph, Goal goal = Goal::Points) {
    plan_.functions.push_back({std::move(graph), goal});
    return plan_.functions.size() - 1;
  }

  FunctionId addField(const std::string& name, View view, Goal goal) {
    return addField(name, {view, {}, isAskedPerBlock(name)}, goal);
  }

  FunctionId addField(const std::string& name, const Question& question, Goal goal) {
    const auto [entry, isNew] =
        added_.try_emplace({functions_[name], question.view, goal, question.isPerBlock}, plan_.functions.size());
    if (isNew) {
      add(lower({name}, question,
                [&](Lowering& lowering, const Fields& fields) {
                  return lowering.builder().finish(lowering.lower(fields(name)));
                }),
          goal);
    }
    return entry->second;
  }

  void planBiomes() {
    BiomeRecipe& biomes = recipe_.biomes.emplace(source_.recipe);
    if (biomes.kind == BiomeRecipe::Kind::Checkerboard) return;
    const auto climate = [&] {
      return lower(climateFields(biomes.kind), {}, [&](Lowering& lowering, const Fields& fields) {
        return lowerClimate(lowering, fields, game_, world_.shape, biomes.kind);
      });
    };
    biomes.climateAtPoints = add(climate());
    biomes.climateInBoxes = add(climate(), Goal::Values);
    if (biomes.kind == BiomeRecipe::Kind::End) return;
    const ir::Graph& graph = plan_.functions.back().graph;
    biomes.isLayered = std::ranges::none_of(std::span(graph.results).first(kDepth),
                                            [&](ir::Id id) { return (graph[id].axes & ir::kAxisY) != 0; });
    biomes.index.emplace(source_.entries);
  }

  void planNoise() {
    if (needsRoughGround()) planGround();
    if (hasBuiltInVeins_) planBuiltInVeins();
    if (!hasAquifers_) return;
    const ir::Graph& density = plan_.functions[recipe_.solid].graph;
    const ir::Node& result = density[density.results[0]];
    const double least = result.isTame() ? result.range.lo : std::numeric_limits<double>::quiet_NaN();
    recipe_.aquifers = {
        .pool =
            add(lower(poolFields(game_), {},
                      [&](Lowering& lowering, const Fields& fields) { return lowerPool(lowering, fields, game_); })),
        .barrier = addField("barrier", game_.isBinary32 ? View::Point : View::Chunk, Goal::Points),
        .density = addField("final_density", View::Chunk, Goal::Points),
        .leastDensity = least,
        .hasCeiling = game_.format >= kFormat1_21_9};
  }

  /// A script may give either game's field for the rough ground.
  void warnOfUnusedGround() {
    if (game_.isBinary32 || world_.settings->isStrict()) return;
    const auto nodeOf = [&](const std::string& name) -> const SourceNode& {
      return workspace_.graph()[workspace_.select(world_, name)];
    };
    const std::string used = groundFields(game_)[0];
    const std::string other =
        game_.format >= kFormat1_21_9 ? "initial_density_without_jaggedness" : "preliminary_surface_level";
    const auto isUnset = [](const SourceNode& node) {
      return node.type == FunctionType::Constant && node.numbers[0] == 0;
    };
    if (!isUnset(nodeOf(used)) || isUnset(nodeOf(other))) return;
    plan_.warnings.push_back({world_.settings->location(), fmt::format("game {} ignores {}", game_.name, other),
                              fmt::format("aquifers, icebergs and near_ground need {}", used), Severity::Warning});
  }

  void planGround() {
    warnOfUnusedGround();
    const auto ground = [&](bool readsChunk) {
      return lower(groundFields(game_), {}, [&](Lowering& lowering, const Fields& fields) {
        return lowerGround(lowering, fields, game_, world_.shape, readsChunk);
      });
    };
    ir::Graph graph = ground(false);
    const bool readsChunk = ir::readsChunk(graph);
    recipe_.ground = {add(readsChunk ? ground(true) : std::move(graph)), readsChunk, game_.isBinary32};
  }

  void planBuiltInVeins() {
    const auto addPart = [&](Goal goal, auto build) {
      return add(lower({}, {.isPerBlock = true},
                       [&](Lowering& lowering, const Fields& fields) {
                         return lowering.builder().finish(build(lowering, fields));
                       }),
                 goal);
    };
    VeinRecipe recipe{.density = addPart(Goal::Points, [](Lowering& lowering,
                                                          const Fields&) { return lowering.builder().constant(0.7F); }),
                      .richness = addPart(Goal::Points, veinRichness),
                      .gap = addPart(Goal::Points, veinGap),
                      .rawChance = 0.02F};
    for (const BuiltInVein& vein : kBuiltInVeins) {
      recipe.extent = addPart(
          Goal::Solid, [&](Lowering& lowering, const Fields& fields) { return veinExtent(lowering, fields, vein); });
      recipe.ore = palette_.idOf(vein.ore);
      recipe.rawOre = palette_.idOf(fmt::format("raw_{}_block", vein.name));
      recipe.filler = palette_.idOf(vein.filler);
      recipe_.veins.push_back(recipe);
    }
  }

  void planSurface() {
    recipe_.blocks = palette_.states();
    planRules(rules_, recipe_, game_, noises_, [this](ir::Graph graph) { return add(std::move(graph)); }, surface_);
    if (surface_.readsGround && game_.isBinary32)
      surface_.ground = addField("chunk_surface_level", View::Floor, Goal::Values);
    for (const VeinRule& vein : rules_.veins) {
      VeinRecipe& recipe = surface_.veins.emplace_back(vein.recipe);
      recipe.extent = addField(nameOf(vein.density), View::Chunk, Goal::Solid);
      recipe.density = addField(nameOf(vein.density), View::Chunk, Goal::Points);
      recipe.richness = addField(nameOf(vein.richness), View::Chunk, Goal::Points);
      recipe.gap = addField(nameOf(vein.gap), View::Point, Goal::Points);
    }
    std::ranges::transform(std::array{"", "orange_", "yellow_", "brown_", "red_", "white_", "light_gray_"},
                           surface_.clays.begin(),
                           [&](const char* colour) { return palette_.idOf(fmt::format("{}terracotta", colour)); });
    surface_.snow = palette_.idOf("snow_block");
    surface_.ice = palette_.idOf("packed_ice");
    recipe_.surface = std::move(surface_);
  }

  void planForHosts() {
    for (const std::optional<std::string>& name : sampled_) {
      SampledRecipe& recipe = recipe_.sampled.emplace_back(SampledRecipe{name.value_or("final_density")});
      for (size_t number = 0; number < recipe.functions.size(); ++number) {
        const auto query = static_cast<Query>(number);
        const Question question{query == Query::Points ? View::Point : View::Chunk, {}, isAskedPerBlock(recipe.name)};
        recipe.functions[number] = addField(keyOfSampled(name), question, goalOf(query));
      }
    }
    // Each half is cut from a lowering of its own, so that they share no tables.
    const auto split = [&] {
      return ir::splitAtInput(
          lower({"final_density"}, {.takesBeardifier = true}, [&](Lowering& lowering, const Fields& fields) {
            const ir::Value density = lowering.lower(fields("final_density"));
            // From 26.3 it is the data that adds it.
            return lowering.builder().finish(game_.isBinary32 ? density : density + lowering.input(0));
          }));
    };
    if (const std::optional<ir::InputSplit> first = split())
      recipe_.beard = {add(first->parts, Goal::Values), first->parts.results.size(), add(split().value().join)};
  }

  Workspace& workspace_;
  std::vector<std::optional<std::string>> sampled_;
  const World& world_;
  const Game& game_;
  Noises noises_;
  WorldPlan plan_;
  WorldRecipe& recipe_;
  SurfaceRecipe surface_;
  BlockPalette palette_;
  BiomeSource source_;
  std::optional<Document> ruleText_;
  Rules rules_;
  bool hasAquifers_ = false;
  bool hasBuiltInVeins_ = false;
  NamedFunctions functions_;
  /// The same graph, with the roots of the function that is being lowered.
  CanonicalGraph asked_;
  std::map<std::tuple<SourceId, View, Goal, bool>, FunctionId> added_;
};

}  // namespace

WorldPlan planWorld(Workspace& workspace, const World& world, Reach reach, const std::optional<std::string>& density) {
  return Planner(workspace, world).plan(reach, density);
}

WorldPlan planForHosts(Workspace& workspace, const World& world, Reach reach, const std::optional<std::string>& density,
                       std::span<const std::string> others) {
  std::vector<std::optional<std::string>> sampled{density};
  for (const std::string& name : others) {
    if (name != density.value_or("final_density") && std::ranges::count(sampled, name) == 0) sampled.emplace_back(name);
  }
  return Planner(workspace, world, std::move(sampled)).plan(reach, density);
}

}  // namespace tuff::frontend
