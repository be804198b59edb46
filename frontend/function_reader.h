#pragma once

#include "frontend/game.h"
#include "frontend/json.h"
#include "frontend/source_graph.h"

namespace tuff::frontend {

/// Adds the function that a value spells out. References are left unlinked. Throws `InputError`.
SourceId readFunction(SourceGraph& graph, const Game& game, const JsonCursor& value);

}  // namespace tuff::frontend
