#include "engine/world_engine.h"

#include <tbb/parallel_for.h>

#include <atomic>

#include "runtime/boundary.h"

namespace tuff {

WorldEngine::WorldEngine(frontend::WorldPlan plan, EngineOptions options)
    : RecipeWorld(std::move(plan.recipe)),
      functions_(std::move(plan.functions)),
      options_(std::move(options)),
      slots_(functions_.size()) {}

const Engine& WorldEngine::engineOf(FunctionId id) const {
  Slot& slot = slots_[id];
  std::call_once(slot.once, [&] {
    // Constants are folded here, perhaps on a thread that has a host's settings.
    const DefaultArithmetic arithmetic;
    const auto& [graph, goal] = functions_[id];
    EngineOptions options = options_;
    options.pipeline.goal = goal;
    if (options.backend == Backend::Cuda && !recipe().isBulk(id)) options.backend = Backend::Jit;
    // Compiling a constant would take longer than all its uses.
    if (graph.size() == 1 && goal == Goal::Points) options.backend = Backend::Interpreter;
    slot.engine.emplace(graph, options);
  });
  return slot.engine.value();
}

bool WorldEngine::prepareForChunks(bool includesRules) const {
  const std::optional<BiomeRecipe>& biomes = recipe().biomes;
  std::vector<bool> isWanted(slots_.size(), true);
  if (biomes && biomes->kind != BiomeRecipe::Kind::Checkerboard) isWanted[biomes->climateAtPoints] = false;
  if (const std::optional<SurfaceRecipe>& surface = recipe().surface) {
    for (const SurfaceRecipe::Rule& rule : surface->rules) isWanted[rule.function] = includesRules;
  }
  std::atomic<bool> isCached = true;
  tbb::parallel_for(
      FunctionId{0}, slots_.size(),
      [&](FunctionId id) {
        if (isWanted[id] && !engineOf(id).cameFromCache() && functions_[id].graph.size() > 1) isCached = false;
      },
      tbb::simple_partitioner());
  return isCached;
}

}  // namespace tuff
