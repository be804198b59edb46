// Orders a stage's nodes into steps that each work on all rows: calls to routines, and loops that fuse what is between.
#pragma once

#include <optional>
#include <vector>

#include "ir/graph.h"

namespace tuff::jit {

struct Step {
  /// The node that a routine evaluates, if this is not a loop.
  std::optional<ir::Id> routine;
  /// What a loop computes, operands first.
  std::vector<ir::Id> nodes;
  /// The numbers of the stage's results that a loop writes.
  std::vector<size_t> results;
};

struct StepPlan {
  static constexpr size_t kNoBuffer = SIZE_MAX;

  std::vector<Step> steps;
  /// For each node, the buffer that holds it for later steps, counted from 0. Buffers are reused.
  std::vector<size_t> bufferOf;
  size_t bufferCount = 0;
};

StepPlan planSteps(const ir::Graph& stage);

/// Constants and inputs, which any step can read for itself.
inline bool isLeaf(const ir::Node& node) { return node.operands.empty(); }
bool hasGuard(const ir::Graph& stage, const ir::Node& node);

}  // namespace tuff::jit
