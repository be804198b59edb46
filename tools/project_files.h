#pragma once

#include <optional>
#include <string_view>

namespace tuff {

/// The built-in example and the C header, by their paths in the project.
std::optional<std::string_view> projectFile(std::string_view path);

}  // namespace tuff
