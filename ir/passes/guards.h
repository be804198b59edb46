#pragma once

#include "ir/graph.h"

namespace tuff::ir {

/// Gives each costly op a guard that is false in the lanes where its value cannot reach a result: because it is in a
/// branch that is not taken, is multiplied by zero, loses a minimum whatever it is, and so on.
///
/// Take the ops in order. A guard is derived from the values of earlier costly ops, and assumes of this op and of later
/// ones only that they are within their ranges. So where it is false, any value in the op's range leaves the results as
/// they were, and the argument repeats for the next op. Cheap ops stay unguarded, and nothing needs to be undone.
///
/// The graph may have no markers and no `top_surface`.
Graph guardCostlyOps(const Graph& graph);

}  // namespace tuff::ir
