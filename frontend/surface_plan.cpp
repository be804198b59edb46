#include "frontend/surface_plan.h"

#include "frontend/foregone.h"
#include "frontend/surface_functions.h"

namespace tuff::frontend {
namespace {

using Landmark = SurfaceRecipe::Biome::Landmark;

bool asks(const Rule& rule, Condition::Type type) {
  bool found = false;
  forEachCondition(rule, [&](const Condition& condition) { found |= condition.type == type; });
  return found;
}

bool mayOpen(const SpecialRule& special, const Rules& rules, const WorldRecipe& world) {
  const auto isOpen = [&](size_t block) { return world.blocks.at(block).kind() != BlockState::Kind::Hard; };
  return std::ranges::any_of(special.parts, [&](const Rule* part) {
    if (part->type != Rule::Type::Vein) return part->type == Rule::Type::Block && isOpen(part->number);
    const VeinRecipe& vein = rules.veins[part->number].recipe;
    return isOpen(vein.ore) || isOpen(vein.rawOre) || isOpen(vein.filler);
  });
}

bool has(const SurfaceRecipe& surface, Landmark landmark) {
  return std::ranges::count(surface.biomes, landmark, &SurfaceRecipe::Biome::landmark) > 0;
}

/// Those of one name draw alike, so they are one.
std::vector<SurfaceRecipe::Gradient> gradientsOf(const Rule& rule) {
  std::vector<SurfaceRecipe::Gradient> all;
  forEachCondition(rule, [&](const Condition& condition) {
    if (condition.type != Condition::Type::Gradient) return;
    auto known = std::ranges::find(all, condition.name, &SurfaceRecipe::Gradient::name);
    if (known == all.end()) known = all.insert(known, {condition.name, INT32_MAX, INT32_MIN});
    known->first = std::min(known->first, condition.level + 1);
    known->end = std::max(known->end, condition.end);
  });
  return all;
}

std::vector<bool> inputsOf(const ir::Graph& graph, size_t count) {
  std::vector<bool> reads(count);
  for (ir::Id id : graph.ids()) {
    if (graph[id].op == ir::Op::Input) reads[graph[id].attribute] = true;
  }
  return reads;
}

}  // namespace

bool readsGround(const Rule& rule, const SurfaceRecipe& surface) {
  return asks(rule, Condition::Type::NearGround) || has(surface, Landmark::Icebergs);
}

bool readsTemperature(const Rule& rule, const std::string& biome) {
  return std::ranges::any_of(std::array{false, true}, [&](bool isNear) {
    return asks(specialise(rule, biome, isNear).rule, Condition::Type::Cold);
  });
}

void planRules(const Rules& rules, const WorldRecipe& world, const Game& game, Noises& noises,
               const std::function<FunctionId(ir::Graph)>& add, SurfaceRecipe& surface) {
  const auto lower = [&](auto build) {
    const CanonicalGraph none;
    const std::unique_ptr<Lowering> lowering = Lowering::forGame(game, {none, noises, world.shape, {}});
    SurfaceFunctions functions(*lowering, game, world.seaLevel);
    return std::invoke(build, functions);
  };
  surface.columnNoise = add(lower(&SurfaceFunctions::columnNoise));
  if (has(surface, Landmark::Pillars) || has(surface, Landmark::Icebergs))
    surface.landmarks = add(lower(&SurfaceFunctions::landmarks));
  surface.burial = burialFor(rules.root);
  surface.gradients = gradientsOf(rules.root);

  // Most biomes share what is left of the rule with others.
  std::map<std::tuple<std::vector<const Rule*>, float, bool>, size_t> known;
  for (size_t id = 0; id < surface.biomes.size(); ++id) {
    SurfaceRecipe::Biome& biome = surface.biomes[id];
    for (size_t isNear = 0; isNear < biome.rules.size(); ++isNear) {
      const SpecialRule special = specialise(rules.root, world.biomes.value().names[id], isNear != 0);
      const bool asksCold = asks(special.rule, Condition::Type::Cold);
      const auto [entry, isNew] =
          known.try_emplace({special.parts, asksCold ? biome.warmth : 0, asksCold && biome.isFrozen}, known.size());
      biome.rules[isNear] = entry->second;
      if (!isNew) continue;
      const ir::Graph graph =
          lower([&](SurfaceFunctions& functions) { return functions.rule(special.rule, surface.gradients, biome); });
      surface.rules.push_back(
          {add(graph),
           inputsOf(graph, SurfaceRecipe::kRuleInputs + surface.gradients.size() + rules.veins.size()),
           {findForegone(special.rule, world, surface.burial, false),
            findForegone(special.rule, world, surface.burial, true)},
           mayOpen(special, rules, world)});
    }
  }
}

}  // namespace tuff::frontend
