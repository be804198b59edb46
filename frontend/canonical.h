#pragma once

#include <span>
#include <vector>

#include "frontend/workspace.h"

namespace tuff::frontend {

/// Part of a source graph with equal nodes merged, and each after its operands. References keep their targets.
struct CanonicalGraph {
  std::vector<SourceNode> nodes;
  std::vector<SourceId> roots;
};

CanonicalGraph canonicalise(Workspace& workspace, std::span<const SourceId> roots);

/// What a node stands for behind any references.
SourceId targetOf(const CanonicalGraph& graph, SourceId id);

}  // namespace tuff::frontend
