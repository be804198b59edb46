#include "frontend/declared_range.h"

#include <limits>

#include "ir/formulas/end_islands.h"
#include "ir/formulas/term.h"

namespace tuff::frontend {
namespace {

using ir::javaMax;
using ir::javaMin;

using ir::kInfinity;

constexpr Declared kUnbounded{-kInfinity, kInfinity};

Declared around(double reach) { return {-reach, reach}; }

Declared ofProduct(const Declared& a, const Declared& b) {
  if (a.isLiteral || b.isLiteral) {
    const double factor = a.isLiteral ? a.lo : b.lo;
    const Declared& other = a.isLiteral ? b : a;
    return factor >= 0 ? Declared{other.lo * factor, other.hi * factor}
                       : Declared{other.hi * factor, other.lo * factor};
  }
  if (a.lo > 0 && b.lo > 0) return {a.lo * b.lo, a.hi * b.hi};
  if (a.hi < 0 && b.hi < 0) return {a.hi * b.hi, a.lo * b.lo};
  // Too narrow when one operand is positive and the other negative.
  return {javaMin(a.lo * b.hi, a.hi * b.lo), javaMax(a.lo * b.lo, a.hi * b.hi)};
}

Declared ofBranches(std::span<const Declared> branches) {
  Declared hull{kInfinity, -kInfinity};
  for (const Declared& branch : branches) hull = {javaMin(hull.lo, branch.lo), javaMax(hull.hi, branch.hi)};
  return hull;
}

}  // namespace

Declared declaredSplineRange(std::span<const double> numbers, const Declared& coordinate,
                             std::span<const Declared> values) {
  struct Point {
    float location, slope, lo, hi;
  };
  const auto pointAt = [&](size_t i) {
    return Point{ir::toF32(numbers[2 * i]), ir::toF32(numbers[2 * i + 1]), ir::toF32(values[i].lo),
                 ir::toF32(values[i].hi)};
  };
  float lo = std::numeric_limits<float>::infinity();
  float hi = -lo;
  const auto include = [&](float value) {
    lo = javaMin(lo, value);
    hi = javaMax(hi, value);
  };
  const auto includeLine = [&](const Point& end, float at) {
    for (float value : {end.lo, end.hi}) include(end.slope == 0 ? value : value + end.slope * (at - end.location));
  };

  const Point first = pointAt(0);
  const Point last = pointAt(values.size() - 1);
  if (const float at = ir::toF32(coordinate.lo); at < first.location) includeLine(first, at);
  if (const float at = ir::toF32(coordinate.hi); at > last.location) includeLine(last, at);
  for (size_t i = 0; i < values.size(); ++i) {
    const Point near = pointAt(i);
    include(near.lo);
    include(near.hi);
    if (i + 1 == values.size()) break;
    const Point far = pointAt(i + 1);
    if (near.slope == 0 && far.slope == 0) continue;
    const float width = far.location - near.location;
    const float leaving = near.slope * width;
    const float arriving = far.slope * width;
    const float dip = std::min(leaving - far.hi + near.lo, -arriving + far.lo - near.hi);
    const float bulge = std::max(leaving - far.lo + near.hi, -arriving + far.hi - near.lo);
    lo = std::min(lo, std::min(near.lo, far.lo) + 0.25F * dip);
    hi = std::max(hi, std::max(near.hi, far.hi) + 0.25F * bulge);
  }
  return {lo, hi};
}

Declared declaredRange(const SourceNode& node, std::span<const Declared> operands, Noises& noises) {
  using enum FunctionType;
  const std::vector<double>& numbers = node.numbers;
  const Declared a = operands.empty() ? Declared{} : operands[0];
  const Declared b = operands.size() < 2 ? Declared{} : operands[1];
  const auto atEnds = [&](auto function) { return Declared{function(a.lo), function(a.hi)}; };
  const auto noiseMax = [&] { return noises.normal(node.name, node.location).declaredMax; };
  switch (node.type) {
    case Reference: return a;
    case Constant: return {numbers[0], numbers[0], true};
    case Add: return {a.lo + b.lo, a.hi + b.hi};
    case Mul: return ofProduct(a, b);
    case Min: return {javaMin(a.lo, b.lo), javaMin(a.hi, b.hi)};
    case Max: return {javaMax(a.lo, b.lo), javaMax(a.hi, b.hi)};
    case Abs: return {javaMax(0.0, a.lo), javaMax(std::abs(a.lo), std::abs(a.hi))};
    // The lower end is not squared, which is wrong between 0 and 1.
    case Square: return {javaMax(0.0, a.lo), javaMax(a.lo * a.lo, a.hi * a.hi)};
    case Cube: return atEnds([](double v) { return v * v * v; });
    case Invert: return a.lo < 0 && a.hi > 0 ? kUnbounded : Declared{1 / a.hi, 1 / a.lo};
    case HalfNegative: return atEnds([](double v) { return ir::greater(v, v * 0.5); });
    case QuarterNegative: return atEnds([](double v) { return ir::greater(v, v * 0.25); });
    case Squeeze: return atEnds([](double v) { return ir::composite<double>(ir::Op::Squeeze, {&v, 1}); });
    case Clamp: return {numbers[0], numbers[1]};
    case RangeChoice:
    case IntervalSelect: return ofBranches(operands.subspan(1));
    case YClampedGradient: return {std::min(numbers[2], numbers[3]), std::max(numbers[2], numbers[3])};
    case Spline: return declaredSplineRange(numbers, a, operands.subspan(1));
    case FindTopSurface: return {numbers[0], javaMax(numbers[0], b.hi)};
    case Noise:
    case ShiftedNoise: return around(noiseMax());
    case Shift:
    case ShiftA:
    case ShiftB: return around(noiseMax() * 4);
    case WeirdScaledSampler: return {0, noiseMax() * (numbers[0] + 2)};
    case OldBlendedNoise: return around(kBlendedBaseScale * numbers[1] + 2);
    case EndIslands: return {ir::kIslandsLowest, ir::kIslandsHighest};
    case BlendAlpha: return {1, 1};
    case BlendOffset: return {0, 0};
    case Library: return {numbers[0], numbers[1]};
    case Term:
    case Derivative:
    case BlockX:
    case BlockZ:
    case Sqrt:
    case Div:
    case BlendDensity:
    case Beardifier: return kUnbounded;
    case CacheOnce: return numbers.empty() ? Declared{a.lo, a.hi} : Declared{numbers[0], numbers[1]};
    case At:
    case Warp:
    case Interpolated:
    case FlatCache:
    case Cache2d:
    case CacheAllInCell: return {a.lo, a.hi};
    default: throw InternalError("not a function type of this game");
  }
}

}  // namespace tuff::frontend
