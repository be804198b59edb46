#pragma once

#include "ir/schedule.h"

namespace tuff::ir {

/// Adds the stages that settle a whole cell as solid or as air, by interval arithmetic over the block stage.
///
/// Both know the extremes over the cell of every per-column and per-row value, and of noise only its range. The coarse
/// one bounds what is interpolated from the corner stage's formulas, so that a settled cell needs no corners at all.
/// The fine one reads the corners, between which every interpolated value lies (see `rangeOf`).
void addCellTests(Schedule& schedule);

}  // namespace tuff::ir
