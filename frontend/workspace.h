#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "frontend/linker.h"
#include "frontend/script.h"
#include "frontend/world.h"
#include "ir/graph.h"

namespace tuff::frontend {

struct Sources {
  /// Scripts, single functions and packs. Later ones override earlier ones.
  std::vector<std::filesystem::path> paths;
  /// A jar, a folder with the same contents, or a version that the launcher has installed.
  std::optional<std::string> game;
};

struct LoweredFunction {
  ir::Graph graph;
  std::vector<Diagnostic> warnings;
};

/// Everything that has been loaded. All members throw `InputError` for faults in it.
class Workspace {
 public:
  explicit Workspace(const Sources& sources);
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;

  void runScript(const std::string& text, const std::string& name);

  /// By default: the only settings that the sources define, else the overworld's, else a world with no functions.
  World world(const std::optional<std::string>& id = {});
  /// A router field or a function id. By default: the function that the last source is, else `final_density`.
  LoweredFunction lower(const World& world, const std::optional<std::string>& name = {});

 private:
  SourceId select(const World& world, const std::optional<std::string>& name);

  Game game_;
  Resources resources_;
  SourceGraph graph_;
  Linker linker_{graph_, resources_, game_};
  std::optional<SourceId> ownFunction_;
};

}  // namespace tuff::frontend
