#pragma once

#include "engine/engine.h"
#include "explain/places.h"
#include "frontend/workspace.h"

namespace tuff::explain {

/// How the game's own evaluator fares on a function: its markers, its samples, and the markers that would do better.
/// `others` are the world's other functions, whose values advice must not change unawares.
Report adviseOnMarkers(frontend::Workspace& workspace, const frontend::World& world, frontend::SourceId root,
                       std::span<const frontend::SourceId> others, int64_t seed, const EngineOptions& options);

}  // namespace tuff::explain
