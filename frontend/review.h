#pragma once

#include <span>
#include <vector>

#include "frontend/source_graph.h"

namespace tuff::frontend {

/// Warnings for the markers whose value in the game depends on the order in which it visits blocks. Throws `InputError`
/// for searches that are nested too deeply. `order` is from `Linker::link`.
std::vector<Diagnostic> review(const SourceGraph& graph, std::span<const SourceId> order);

}  // namespace tuff::frontend
