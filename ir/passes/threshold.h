#pragma once

#include "ir/builder.h"

namespace tuff::ir {

/// Asks whether the graph's result is above 0, as near to its sources as the answer stays the same. A minimum then
/// becomes a conjunction, whose first half can make its second unnecessary, and a final squeeze disappears.
Graph testAboveZero(const Graph& graph, Folding folding);

}  // namespace tuff::ir
