// How reports name the parts of a source.
#pragma once

#include <nlohmann/json.hpp>

#include "frontend/source_graph.h"

namespace tuff::explain {

using Report = nlohmann::ordered_json;

/// `file`, `line`, `column` and `path`, with null for what is not known.
Report describe(const frontend::Location& place);
/// Such as `add`, or `noise minecraft:ice`.
std::string describe(const frontend::SourceNode& node);
/// As `file:line`, without the folders above a pack's namespace.
std::string shortPlace(const Report& place);
/// Any bytes that are not UTF-8 are replaced.
std::string textOf(const Report& report);

}  // namespace tuff::explain
