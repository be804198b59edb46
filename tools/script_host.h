#pragma once

#include "frontend/script.h"
#include "tools/commands.h"
#include "tools/map_writer.h"
#include "tools/session.h"

namespace tuff::tools {

/// The sources, and an interpreter over them that can also compile, sample and write files, as `run`, `repl`
/// and `search` need.
class ScriptHost {
 public:
  /// `options` must outlive it.
  ScriptHost(const CommonOptions& options, const std::filesystem::path& moduleFolder);

  frontend::Script& script() { return script_; }
  const frontend::Game& game() const { return workspace_.game(); }
  int64_t searchedSeed() const { return searchedSeed_; }
  /// Leaves the script's result on the stack.
  void run(std::string_view text, const std::string& name, const std::vector<std::string>& arguments);

 private:
  void addTerrains();
  void addWorlds();
  void addArrays();
  void addFiles();
  int makeTerrain(lua_State* lua);
  std::function<void()> poll() const;
  /// A path, a centre, a size and a scale, from argument 2.
  RenderOptions checkMap(lua_State* lua) const;
  /// Throws unless the script may touch the file.
  std::filesystem::path checkPath(lua_State* lua, int index, std::string_view extension = "") const;

  const CommonOptions& options_;
  int64_t searchedSeed_;
  frontend::Workspace workspace_;
  frontend::Script& script_;
};

}  // namespace tuff::tools
