#pragma once

#include <map>
#include <span>

#include "jit/runs.h"

namespace tuff::jit {

/// For each of a round's nodes, the number of the runs that it is computed for, or else comes just before.
///
/// So each loop takes one noise from its draws, ends the noise before it, and finds the cells of the next. The
/// processor can overlap those three chains, and their buffers stay in the cache.
std::map<ir::Id, size_t> placeAmongRuns(const ir::Graph& stage, const RunPlan& runs, std::span<const ir::Id> round);

}  // namespace tuff::jit
