#pragma once

#include "engine/engine.h"
#include "explain/places.h"
#include "frontend/workspace.h"

namespace tuff::explain {

struct Explanation {
  Report report;
  /// For Graphviz.
  std::string graph;
};

/// What one function costs Tuff and the game, and why. `function` is as for `Workspace::select`. Throws `InputError`.
Explanation explainFunction(frontend::Workspace& workspace, const frontend::World& world,
                            const std::optional<std::string>& function, int64_t seed, const EngineOptions& options);

/// The fields of a world's router that have no fault.
std::map<std::string, frontend::SourceId> soundFields(frontend::Workspace& workspace, const frontend::World& world);

/// For a terminal. Long tables are cut short.
std::string formatReport(const Report& report);

}  // namespace tuff::explain
