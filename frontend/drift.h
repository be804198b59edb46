// A warp moves a position by a binary32 distance. Noise that adds this to a place within a cell, and not to the
// coordinate, needs binary64 only for what is the same in a whole row or column.
#pragma once

#include "ir/builder.h"

namespace tuff::frontend {

/// The attribute of the `Op::Cache` that marks such a distance.
constexpr uint64_t kDriftMark = 1;

/// A coordinate as `steady + drift * factor`, which it equals but for rounding.
struct DriftingCoordinate {
  ir::Value steady;
  /// In binary32.
  ir::Value drift;
  /// A constant, which is 0 if nothing drifts.
  ir::Value factor;
};

/// Looks through the sums and the constant factors that octaves and displacements put around a coordinate.
DriftingCoordinate separateDrift(ir::Value coordinate);

}  // namespace tuff::frontend
