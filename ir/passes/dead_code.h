#pragma once

#include <span>

#include "ir/graph.h"

namespace tuff::ir {

/// The nodes that `results` need, in the order in which a lazy evaluator would first reach them. That makes the
/// printed form independent of how the graph was built, and puts each test before what it can make unnecessary.
Graph keepLive(const Graph& graph, std::span<const Id> results);

}  // namespace tuff::ir
