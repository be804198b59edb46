#pragma once

#include "ir/graph.h"

namespace tuff::ir {
/// Finds the cell and the fraction of a block coordinate times a frequency with 32-bit integers, where that is exact.
/// It is for scattered points: on a grid, that work is done once for each row or column.
Graph locateInFixedPoint(const Graph& graph);

}  // namespace tuff::ir
