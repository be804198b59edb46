// Rows that lie in one cell of a noise form a run, and all that depends on the cell alone is computed once for it.
#pragma once

#include <optional>
#include <set>
#include <vector>

#include "ir/graph.h"

namespace tuff::jit {

/// What tells the runs of a noise apart. A run ends where any of them changes in any lane.
struct Runs {
  /// Cells that follow from the row alone, so that `Kernel::prepare` can compare them.
  std::set<ir::Id> rowInputs;
  /// Cells of a warped position, which a loop compares as it finds them.
  std::set<ir::Id> keys;
};

struct RunPlan {
  /// Without any runs.
  explicit RunPlan(size_t nodes = 0) : numberOf(nodes) {}

  /// No keys depend on what is computed for later runs.
  std::vector<Runs> all;
  /// For each node that is needed only in the first row of each run, the number of those runs.
  std::vector<std::optional<size_t>> numberOf;
};

/// For each node, the number of the round of steps that computes it, if any does.
using Rounds = std::vector<std::optional<size_t>>;

/// Runs with keys stay within a round.
RunPlan findRuns(const ir::Graph& stage, const Rounds& rounds);

}  // namespace tuff::jit
