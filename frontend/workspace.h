#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "frontend/linker.h"

#include "frontend/world.h"
#include "ir/graph.h"

namespace tuff::frontend {

class Script;

struct Sources {
  /// Scripts, single functions and packs. Later ones override earlier ones.
  std::vector<std::filesystem::path> paths;
  /// A jar, a folder with the same contents, or a version that the launcher has installed.
  std::optional<std::string> game;
  /// The version to follow if neither `game` nor a pack names one.
  std::optional<Game> fallback;
  /// Gives scripts all of Lua's libraries, and no limits.
  bool isTrusted = false;
};

/// Whether `Sources::game` could be this.
bool hasGameData(const std::string& game);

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

  void runScript(const std::string& text, const std::filesystem::path& name);
  /// An interpreter that builds into this workspace, and has no time limit.
  std::unique_ptr<Script> startScript(const std::filesystem::path& moduleFolder);

  /// By default: the only settings that the sources define, else the overworld's, else a world with no functions.
  World world(const std::optional<std::string>& id = {});
  /// A router field or a function id. By default: the function that the last source is, else `final_density`.
  LoweredFunction lower(const World& world, const std::optional<std::string>& name = {});

  LoweredFunction lower(const World& world, SourceId function, bool isPerBlock = false);

  /// The function that `lower` would take.
  SourceId select(const World& world, const std::optional<std::string>& name);
  /// Whether the last script or JSON source is a function.
  bool isOneFunction() const { return ownFunction_.has_value(); }
  std::vector<SourceId> link(std::span<const SourceId> roots) { return linker_.link(roots); }
  const Game& game() const { return game_; }
  SourceGraph& graph() { return graph_; }
  Resources& resources() { return resources_; }

 private:
  bool isTrusted_;
  Game game_;
  Resources resources_;
  SourceGraph graph_;
  Linker linker_{graph_, resources_, game_};
  std::optional<SourceId> ownFunction_;
  /// Those from loading, until the first function that is lowered takes them.
  std::vector<Diagnostic> warnings_;
};

}  // namespace tuff::frontend
