#pragma once

#include "ir/builder.h"
#include "ir/view.h"

namespace tuff::ir {

/// Removes every marker that has no effect in the view. What remains is never nested, and a `flat_cache` no longer
/// depends on y. Hash-consing has already done the work of the caches that only save time.
Graph resolveMarkers(const Graph& graph, View view);

}  // namespace tuff::ir
