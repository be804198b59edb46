#pragma once

#include "frontend/script.h"

namespace tuff::frontend {

/// Adds the functions that `stdlib/tuff/terms.lua` builds typed IR with to the table at the top of the stack. A term is
/// known to Lua by its number, so it cannot be mistaken for a function. All three must outlive the interpreter.
void addTermFunctions(LuaState& state, const ScriptTarget& target, const ScriptOptions& options);

}  // namespace tuff::frontend
