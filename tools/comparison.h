// Compares what is exported with what it was made from.
#pragma once

#include <functional>

#include "engine/engine.h"
#include "frontend/view.h"
#include "runtime/chunk.h"

namespace tuff::tools {

using Lowerer = std::function<ir::Graph(frontend::View view)>;

/// Throws `frontend::InputError` unless the two give the same bits, in both views, at some scattered positions. There
/// is a name for each result.
void requireSameBits(const Lowerer& original, const Lowerer& exported, const WorldShape& shape,
                     std::span<const std::string> names);

/// The greatest difference at some scattered positions, and the result that has it. Infinite if only one of them is
/// NaN.
std::pair<double, size_t> greatestDifference(const ir::Graph& before, const ir::Graph& after, const WorldShape& shape);

struct TerrainDifference {
  size_t chunks = 0;
  size_t blocks = 0;
  size_t changedBlocks = 0;
  /// Those whose highest solid block has moved.
  size_t movedColumns = 0;
  int32_t greatestMove = 0;
};

/// Over some scattered chunks. The engines must be for `Goal::Solid`.
TerrainDifference compareTerrain(const Engine& before, const Engine& after, const WorldShape& shape, int64_t seed);

}  // namespace tuff::tools
