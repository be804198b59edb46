// Cubic splines in binary32.
#pragma once

#include <compare>
#include <span>
#include <vector>

#include "ir/formulas/arithmetic.h"

namespace tuff::ir {

/// A point's value: the spline op's operand of that number, or if that is 0 the constant.
struct SplineValue {
  uint32_t operand = 0;
  float constant = 0;
};

struct SplinePoint {
  float location = 0;
  float slope = 0;
  SplineValue value;
};

/// The shape of one piece, for numbers or for vectors of them.
template <class F>
struct PieceShape {
  F start;
  /// 0 for the straight lines beyond the end points.
  F width;
  /// The slope at each end, times the width; the far one is negated. A line has just its slope in the first.
  F nearTangent;
  F farTangent;
};

/// A piece applies to the coordinates that are not below `from`, until the next piece does. NaN takes the last.
struct SplinePiece {
  float from = 0;
  PieceShape<float> shape{};
  SplineValue near;
  SplineValue far;
};

using Spline = std::vector<SplinePiece>;

/// Points may repeat or be out of order: the game bisects them as they are written, and the pieces give the same.
Spline piecesOf(std::span<const SplinePoint> points);

template <class F>
F evaluatePiece(const PieceShape<F>& shape, const F& near, const F& far, const F& coordinate) {
  const F distance = coordinate - shape.start;
  const F line = select(equal(shape.nearTangent, 0), near, near + shape.nearTangent * distance);
  const F t = distance / shape.width;
  const F rise = far - near;
  const F curve = mix(t, near, far) + t * (1 - t) * mix(t, shape.nearTangent - rise, shape.farTangent + rise);
  return select(equal(shape.width, 0), line, curve);
}

}  // namespace tuff::ir
