#pragma once

#include <filesystem>

#include "runtime/world_source.h"

namespace tuff::tools {

/// The name under which every shared library can be opened, whatever its prefix.
constexpr std::string_view kDefaultPrefix = "tuff_compiled";

/// Loads a library that `tuff compile` made, and so runs its code. It is used through the C API alone, which later
/// versions of Tuff keep. Throws `frontend::InputError`.
std::unique_ptr<WorldSource> openLibrary(const std::filesystem::path& path, Reach reach,
                                         const std::optional<std::string>& function);

}  // namespace tuff::tools
