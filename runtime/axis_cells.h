#pragma once

#include <cstdint>
#include <vector>

#include "runtime/geometry.h"

namespace tuff {

/// The cells that the blocks of an extent lie in. Cells that a large step jumps over are left out.
struct AxisCells {
  /// The blocks of one cell.
  struct Run {
    int32_t corner = 0;  ///< Indexes `corners`.
    int32_t first = 0;   ///< Indexes the extent.
    int32_t count = 0;
  };

  /// Ascending coordinates.
  std::vector<int32_t> corners;
  std::vector<Run> runs;
  /// From a cell's near corner to its far one: 1, or 0 where the near one stands in for both.
  int32_t farStep = 1;

  /// Covers as many of the blocks as `maxCorners` allows, and returns how many that is.
  int32_t cover(const Extent& blocks, int32_t cellSize, bool withFarCorners, size_t maxCorners = SIZE_MAX);
  /// For each block, the index of the corner at or before it.
  std::vector<int32_t> nearCorners() const;
};

}  // namespace tuff
