#pragma once

#include <list>
#include <utility>

#include "frontend/canonical.h"
#include "frontend/dimensions.h"
#include "frontend/linker.h"
#include "frontend/script.h"
#include "frontend/sources.h"
#include "frontend/view.h"
#include "ir/graph.h"

namespace tuff::frontend {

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
  /// An interpreter that builds into this workspace, and has no time limit. It lasts as long as the workspace.
  Script& startScript(const std::filesystem::path& moduleFolder);

  World world(const WorldChoice& choice = {}) { return chooseWorld(resources_, game_, choice); }

  /// A router field or a function id. By default: the function that the last source is, else `final_density`.
  SourceId select(const World& world, const std::optional<std::string>& name);
  /// Whether the last script or JSON source is a function.
  bool isOneFunction() const { return ownFunction_.has_value() || ownDocument_.has_value(); }
  SourceId read(const JsonCursor& value) { return reader_.read(value); }

  Linker::Linked link(std::span<const SourceId> roots) { return linker_.link(roots); }
  /// Links the roots, which must be sound.
  CanonicalGraph gather(std::span<const SourceId> roots);
  /// The graph in the types of the game's dialect.
  CanonicalGraph inDialect(CanonicalGraph graph, const World& world) const;

  /// The same, if it can be lowered. Adds its warnings, and those from loading.
  CanonicalGraph prepare(const CanonicalGraph& graph, const World& world, std::vector<Diagnostic>& warnings);

  LoweredFunction lower(const World& world, const std::optional<std::string>& name = {}, Question question = {});
  /// It has a result for each root.
  LoweredFunction lower(const World& world, const CanonicalGraph& graph, const Question& question = {});

  /// The warnings and notes from loading that have not been taken yet.
  std::vector<Diagnostic> takeRemarks() { return std::exchange(remarks_, {}); }

  const Game& game() const { return game_; }
  const std::vector<OpenSource>& sources() const { return open_.sources; }
  SourceGraph& graph() { return graph_; }
  Resources& resources() { return resources_; }

 private:
  void loadGame(const Sources& sources);
  void loadPack(const OpenSource& source);
  Script& addScript(ScriptOptions options, std::map<std::string, CustomType>& types);
  std::optional<SourceId> readCustom(const std::string& type, const JsonCursor& object);

  bool isTrusted_;
  bool upgrades_;
  std::function<void(std::string_view)> hostLog_;
  LookupListener onLookup_;
  OpenSources open_;
  Game game_;
  Resources resources_;
  SourceGraph graph_;
  FunctionReader reader_{graph_, game_, std::bind_front(&Workspace::readCustom, this)};
  Linker linker_{graph_, resources_, reader_, game_};
  std::map<std::string, CustomType> types_;
  /// Those that come with Tuff, which are loaded when a modded type is first met.
  std::map<std::string, CustomType> knownTypes_;
  std::set<std::string> typesMet_;
  std::list<Script> scripts_;
  std::optional<SourceId> ownFunction_;
  std::optional<Document> ownDocument_;
  std::vector<Diagnostic> remarks_;
};

}  // namespace tuff::frontend
