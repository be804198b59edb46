// What a script can reach. Scripts arrive inside other people's packs, and can call all that the library can, so every
// check that keeps them in is made here and not in Lua.
#pragma once

#include <filesystem>
#include <optional>

#include "frontend/files.h"
#include "frontend/lua_state.h"

namespace tuff::frontend {

/// Opens the standard libraries that are safe, or with `isTrusted` all of them, and `require`, which also finds the
/// author's modules below `moduleFolder`. The module `tuff.native` is left on the stack, for more to be added to it.
void openSandbox(LuaState& state, const std::filesystem::path& moduleFolder, bool isTrusted,
                 const std::function<void(std::string_view)>& log = {}, const LookupListener& onLookup = {});

/// The real path of a file, if it is below `folder` and neither it nor a folder on the way is hidden.
std::optional<std::filesystem::path> confine(const std::filesystem::path& path, const std::filesystem::path& folder);

}  // namespace tuff::frontend
