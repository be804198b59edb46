#pragma once

#include <optional>
#include <string_view>

namespace tuff {

/// A Lua file of this folder, by a path such as `tuff/world.lua`. They are built into the program.
std::optional<std::string_view> stdlibFile(std::string_view path);

}  // namespace tuff
