// Runs Lua to build a source graph. The language itself is in stdlib/; this gives it the few things it needs of C++.
#pragma once

#include <optional>
#include <string>

#include "frontend/game.h"
#include "frontend/resources.h"
#include "frontend/source_graph.h"

namespace tuff::frontend {

struct ScriptTarget {
  SourceGraph& graph;
  /// Its top layer receives the script's noises and worlds.
  Resources& resources;
  const Game& game;
};

/// The function that the script returns, or nothing if it returns a world. Throws `InputError`.
std::optional<SourceId> runScript(const ScriptTarget& target, const std::string& text, const std::string& name);

}  // namespace tuff::frontend
