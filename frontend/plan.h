#pragma once

#include "frontend/workspace.h"
#include "runtime/recipe.h"

namespace tuff::frontend {

/// A world as IR.
struct WorldPlan {
  struct Function {
    ir::Graph graph;
    Goal goal = Goal::Points;
  };

  WorldRecipe recipe;
  /// By `FunctionId`. No two share their tables, so they can be compiled at once.
  std::vector<Function> functions;
  std::vector<Diagnostic> warnings;
};

/// `density` is as for `Workspace::select`. Throws `InputError`.
WorldPlan planWorld(Workspace& workspace, const World& world, Reach reach,
                    const std::optional<std::string>& density = {});
/// Also with what a host may ask for: that function and the ones named in `others`, and a beardifier of its own.
WorldPlan planForHosts(Workspace& workspace, const World& world, Reach reach, const std::optional<std::string>& density,
                       std::span<const std::string> others);

}  // namespace tuff::frontend
