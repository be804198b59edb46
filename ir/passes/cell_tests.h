#pragma once

#include "ir/schedule.h"

namespace tuff::ir {

/// Adds the stages that judge a whole cell at once, by interval arithmetic over the block stage.
///
/// Each knows the extremes over the cell of every per-column and per-row value. They differ in how they bound what is
/// interpolated, which lies between its corners (see `rangeOf`):
/// - the coarse test, from the corner stage's formulas and the ranges of its noises, so it needs no corners at all;
/// - the medium test, the same with estimates of the heaviest noises;
/// - the fine test, from the corners themselves.
///
/// Terrain tends to be a base that other things are cut from or added to, each of which is absent from most cells. So
/// the base alone becomes `Stage::BaseBlocks`, and the fine test also finds the cells where it is the whole result.
void addCellTests(Schedule& schedule);

}  // namespace tuff::ir
