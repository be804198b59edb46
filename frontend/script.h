// Runs Lua to build a source graph. The language itself is in stdlib/; this gives it the few things it needs of C++.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "frontend/game.h"
#include "frontend/lua_state.h"
#include "frontend/noises.h"
#include "frontend/resources.h"
#include "frontend/source_graph.h"

namespace tuff::frontend {

struct ScriptTarget {
  SourceGraph& graph;
  /// The script adds a layer for what it defines.
  Resources& resources;
  const Game& game;
};

struct ScriptOptions {
  /// Where `require` looks for the author's modules.
  std::filesystem::path moduleFolder = ".";
  /// Opens all of Lua's libraries.
  bool isTrusted = false;
  LuaLimits limits;
};

/// Its members throw `InputError`.
class Script {
 public:
  Script(const ScriptTarget& target, const ScriptOptions& options);

  /// For a prompt, where a second definition is a change of mind and not a clash.
  bool mayRedefineNoises = false;

  LuaState& state() { return state_; }
  /// Runs a chunk on the arguments at the top of the stack, and leaves its first result there.
  void run(std::string_view text, const std::string& name, int arguments = 0);
  /// Runs a source. Returns its function, or nothing if it defines a world or other things instead.
  std::optional<SourceId> build(std::string_view text, const std::string& name);

 private:
  int read(lua_State* lua);
  int define(lua_State* lua);
  int original(lua_State* lua);
  int settings(lua_State* lua);
  int pushRead(lua_State* lua, const JsonCursor& value);

  ScriptTarget target_;
  bool isLimited_;
  std::map<std::string, NoiseParameters> noises_;
  bool definesAnything_ = false;
  LuaState state_;
};

}  // namespace tuff::frontend
