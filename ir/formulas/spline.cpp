#include "ir/formulas/spline.h"

#include <algorithm>
#include <limits>

namespace tuff::ir {
namespace {

/// The first point that bisection finds to lie beyond `coordinate`.
size_t bisect(std::span<const SplinePoint> points, float coordinate) {
  size_t low = 0;
  size_t high = points.size();
  while (low < high) {
    const size_t middle = low + (high - low) / 2;
    if (coordinate < points[middle].location) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

SplinePiece pieceBefore(std::span<const SplinePoint> points, size_t next, float from) {
  if (next == 0 || next == points.size()) {
    const SplinePoint& end = next == 0 ? points.front() : points.back();
    return {from, {end.location, 0, end.slope, 0}, end.value, end.value};
  }
  // Bisection has compared the coordinate with both of these, so they are in order whatever the rest are.
  const SplinePoint& near = points[next - 1];
  const SplinePoint& far = points[next];
  const float width = far.location - near.location;
  return {from, {near.location, width, near.slope * width, -far.slope * width}, near.value, far.value};
}

}  // namespace

Spline piecesOf(std::span<const SplinePoint> points) {
  // The outcome of bisection changes only at a location.
  std::vector<float> starts{-std::numeric_limits<float>::infinity()};
  for (const SplinePoint& point : points) starts.push_back(point.location);
  std::ranges::sort(starts);

  Spline pieces;
  size_t previous = SIZE_MAX;
  for (float from : starts) {
    const size_t next = bisect(points, from);
    if (next != previous) pieces.push_back(pieceBefore(points, next, from));
    previous = next;
  }
  return pieces;
}

}  // namespace tuff::ir
