#pragma once

#include "ir/graph.h"

namespace tuff::ir {

/// Turns each `top_surface` into a `search`, whose test is a graph of its own. What the test needs that ignores y
/// stays outside, to be evaluated once. Afterwards no op but a marker evaluates an operand at another position.
Graph outlineSearches(const Graph& graph, bool guardTests);

}  // namespace tuff::ir
