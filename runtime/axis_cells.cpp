#include "runtime/axis_cells.h"

namespace tuff {

int32_t AxisCells::cover(const Extent& blocks, int32_t cellSize, bool withFarCorners, size_t maxCorners) {
  corners.clear();
  runs.clear();
  farStep = withFarCorners ? 1 : 0;
  for (int32_t index = 0; index < blocks.size; ++index) {
    const int32_t near = roundDown(blocks[index], cellSize);
    if (runs.empty() || corners[runs.back().corner] != near) {
      const bool shared = !corners.empty() && corners.back() == near;
      if (corners.size() + (shared ? 0 : 1) + farStep > maxCorners) return index;
      if (!shared) corners.push_back(near);
      runs.push_back({.corner = static_cast<int32_t>(corners.size()) - 1, .first = index});
      if (withFarCorners) corners.push_back(near + cellSize);
    }
    ++runs.back().count;
  }
  return blocks.size;
}

std::vector<int32_t> AxisCells::nearCorners() const {
  std::vector<int32_t> indices;
  for (const Run& run : runs) indices.insert(indices.end(), run.count, run.corner);
  return indices;
}

}  // namespace tuff
