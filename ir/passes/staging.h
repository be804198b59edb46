#pragma once

#include "ir/schedule.h"

namespace tuff::ir {

/// Cuts a graph at its markers, and hoists each value to the stage where it is evaluated least often: once per row if
/// it depends only on y, and once per column if it ignores y. Markers must be resolved and searches outlined.
Schedule cutIntoStages(const Graph& graph, Goal goal);

}  // namespace tuff::ir
