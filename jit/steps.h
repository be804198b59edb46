// Orders a stage's nodes into steps that each work on all rows: calls to routines, and loops that fuse what is between.
#pragma once

#include <optional>
#include <vector>

#include "ir/graph.h"
#include "jit/runs.h"

namespace tuff::jit {

struct Step {
  /// The node that a routine evaluates, if this is not a loop.
  std::optional<ir::Id> routine;
  /// What a loop computes, operands first.
  std::vector<ir::Id> nodes;
  /// The numbers of the stage's results that a loop writes.
  std::vector<size_t> results;
  /// If a loop visits only the first row of each run: the number of those runs.
  std::optional<size_t> visitedRuns;
  /// If a loop compares keys from row to row: the number of their runs.
  std::optional<size_t> watchedRuns;
};

struct StepPlan {
  static constexpr size_t kNoBuffer = SIZE_MAX;

  std::vector<Step> steps;
  /// For each node, the buffer that holds it for later steps, counted from 0. Buffers are reused, but for the
  /// first few, which have a `RowMask` for each of `runs.all`.
  std::vector<size_t> bufferOf;
  size_t bufferCount = 0;
  /// How many rows a loop interleaves, unless it visits runs.
  size_t rowsTogether = 1;
  RunPlan runs;
};

/// Runs need `Kernel::prepare`, which not every stage can have.
StepPlan planSteps(const ir::Graph& stage, bool usesRuns);

/// Constants and inputs, which any step can read for itself.
inline bool isLeaf(const ir::Node& node) { return node.operands.empty(); }
bool hasGuard(const ir::Graph& stage, const ir::Node& node);
/// The operands that a routine takes from buffers.
std::span<const ir::Id> bufferedOperands(const ir::Graph& stage, const ir::Node& routine);

}  // namespace tuff::jit
