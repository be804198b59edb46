// The parts of a `SurfaceRecipe` that the noise router has no say in.
#pragma once

#include "frontend/noises.h"
#include "frontend/rules.h"
#include "ir/graph.h"

namespace tuff::frontend {

/// The surface must have its biomes.
bool readsGround(const Rule& rule, const SurfaceRecipe& surface);

bool readsTemperature(const Rule& rule, const std::string& biome);

/// Fills in the rules, the gradients and the landmarks. The world must have its biomes and the rules' blocks too. `add`
/// numbers a function that is to be compiled for points.
void planRules(const Rules& rules, const WorldRecipe& world, const Game& game, Noises& noises,
               const std::function<FunctionId(ir::Graph)>& add, SurfaceRecipe& surface);

}  // namespace tuff::frontend
