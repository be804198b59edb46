// Runs Lua to build a source graph. The language itself is in stdlib/; this gives it the few things it needs of C++.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "frontend/function_reader.h"
#include "frontend/game.h"
#include "frontend/lua_state.h"
#include "frontend/noise_file.h"
#include "frontend/resources.h"
#include "frontend/source_graph.h"
#include "frontend/watchdog.h"

namespace tuff::frontend {

/// A modded type, as a script has described it.
struct CustomType {
  std::function<SourceId(const JsonCursor& object)> build;
  /// What is not known to be exact about it.
  std::string caveat;
};

struct ScriptTarget {
  SourceGraph& graph;
  /// The script adds a layer for what it defines.
  Resources& resources;
  FunctionReader& reader;
  /// A script may name another, if this one is only assumed.
  Game& game;
  /// These call into the script, which must outlive their use.
  std::map<std::string, CustomType>& types;
};

struct ScriptOptions {
  /// Where `require` looks for the author's modules.
  std::filesystem::path moduleFolder = ".";
  /// Opens all of Lua's libraries.
  bool isTrusted = false;
  LuaLimits limits;
  /// These are as in `Sources`.
  bool upgrades = false;
  std::function<void(std::string_view)> hostLog;
  LookupListener onLookup;
};

/// Throws `InputError` if a script may build no more nodes.
void requireRoom(const SourceGraph& graph, const ScriptOptions& options);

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
  bool definesOnlyTypes() const { return definesTypes_ && !definesAnything_; }

 private:
  int read(lua_State* lua);
  int define(lua_State* lua);
  int original(lua_State* lua);
  int settings(lua_State* lua);
  int nameGame(lua_State* lua);
  int declare(lua_State* lua);
  int defineType(lua_State* lua);
  SourceId buildCustom(int builder, const JsonCursor& object);
  Json withFunctions(const JsonCursor& value, bool isTop);
  std::unique_ptr<Watchdog> watch(const Location& location) const;
  int pushRead(lua_State* lua, const JsonCursor& value);

  ScriptTarget target_;
  ScriptOptions options_;
  size_t layer_;
  std::map<std::string, NoiseParameters> noises_;
  bool definesAnything_ = false;
  bool definesTypes_ = false;
  LuaState state_;
};

}  // namespace tuff::frontend
