// Lua values as the front end sees them.
#pragma once

#include <lua.hpp>
#include <optional>

#include "frontend/json.h"
#include "frontend/source_graph.h"

namespace tuff::frontend {

/// The registry's name for the metatable of density functions, which also names them in Lua's messages.
constexpr const char* kFunctionMetatable = "density function";

std::string_view checkText(lua_State* lua, int index);
void pushText(lua_State* lua, std::string_view text);
/// Returns 1, the number of results.
int pushList(lua_State* lua, std::span<const std::string> texts);
void pushJson(lua_State* lua, const Json& value);

void pushFunction(lua_State* lua, SourceId id);
std::optional<SourceId> toFunction(lua_State* lua, int index);

/// The innermost line of the author's own code that is running.
Location authorLocation(lua_State* lua);

/// A value as JSON, located at the author's line, so that one reader checks both languages. Throws `InputError`.
Document toDocument(lua_State* lua, int index);

}  // namespace tuff::frontend
