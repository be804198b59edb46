#pragma once

#include "ir/graph.h"

namespace tuff::ir {

/// Replaces Java's minimum and maximum by a single comparison where no NaN can occur and a tie between the two zeros
/// falls the right way. It may swap operands, so it runs after guards, which go by their order.
Graph relaxExtrema(const Graph& graph);

}  // namespace tuff::ir
