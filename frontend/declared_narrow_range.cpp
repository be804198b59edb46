// The ranges that games from 26.3 declare: intervals in binary32, with no outward rounding.
#include <algorithm>
#include <array>
#include <cmath>

#include "frontend/declared_range.h"
#include "ir/formulas/elementary.h"
#include "ir/formulas/end_islands.h"

namespace tuff::frontend {
namespace {

using ir::javaMax;
using ir::javaMin;
using ir::toF32;

constexpr float kNan = std::numeric_limits<float>::quiet_NaN();

struct Interval {
  float lo = kNan;
  float hi = kNan;

  bool isDefined() const { return !std::isnan(lo) && !std::isnan(hi); }
  bool hasZero() const { return lo <= 0 && hi >= 0; }

  /// What is undefined drops out.
  Interval& include(const Interval& other) {
    if (other.isDefined()) *this = isDefined() ? Interval{javaMin(lo, other.lo), javaMax(hi, other.hi)} : other;
    return *this;
  }
};

constexpr Interval kAnyFloat{-kNarrowInfinity, kNarrowInfinity};

Interval hull(std::initializer_list<float> values) {
  Interval all;
  for (float value : values) all.include({value, value});
  return all;
}

float times(float a, float b) { return a == 0 || b == 0 ? 0 : a * b; }

Interval product(const Interval& a, const Interval& b) {
  if (!a.isDefined() || !b.isDefined()) return {};
  return hull({times(a.lo, b.lo), times(a.lo, b.hi), times(a.hi, b.lo), times(a.hi, b.hi)});
}

Interval reciprocal(const Interval& a) {
  if (!a.hasZero()) return {1 / a.hi, 1 / a.lo};
  if (a.lo == a.hi) return {};
  return {a.lo == 0 ? 1 / a.hi : -kNarrowInfinity, a.hi == 0 ? 1 / a.lo : kNarrowInfinity};
}

float lerpEnd(float t, float a, float b) {
  if (std::isfinite(a) && std::isfinite(b)) return a + times(t, b - a);
  if (a == b) return a;
  const float first = times(1 - t, a);
  const float second = times(t, b);
  if (std::isfinite(first) || std::isfinite(second)) return first + second;
  return t > 0 && t < 1 ? kNan : (b > a) == (t >= 1) ? kNarrowInfinity : -kNarrowInfinity;
}

Interval ofLerp(const Interval& t, const Interval& first, const Interval& second) {
  Interval all;
  for (float a : {first.lo, first.hi}) {
    for (float b : {second.lo, second.hi}) {
      const std::array ends{lerpEnd(t.lo, a, b), lerpEnd(t.hi, a, b)};
      all.include({javaMin(ends[0], ends[1]), javaMax(ends[0], ends[1])});
    }
  }
  return all;
}

Interval powersOf(float base, const Interval& exponent) {
  const auto to = [&](float power) { return toF32(ir::power<double>(base, power)); };
  const auto [least, greatest] = exponent;
  if (least == greatest) return hull({to(least)});
  if (base == 0) {
    const Interval size{greatest < 0    ? kNarrowInfinity
                        : greatest == 0 ? 1.0F
                                        : 0,
                        least > 0    ? 0
                        : least == 0 ? 1
                                     : kNarrowInfinity};
    return std::signbit(base) ? product(size, {-1, -1}) : size;
  }
  if (base > 0) return base == 1 ? Interval{1, 1} : hull({to(least), to(greatest)});
  const float first = std::ceil(least);
  const float last = std::floor(greatest);
  if (last < first) return {};
  return hull({to(first), to(last),
               std::isinf(first)  ? -to(first)
               : first + 1 < last ? to(first + 1)
                                  : kNan,
               std::isinf(last)   ? -to(last)
               : last - 1 > first ? to(last - 1)
                                  : kNan});
}

Interval ofPower(const Interval& base, const Interval& exponent) {
  Interval all = powersOf(base.lo, exponent).include(powersOf(base.hi, exponent));
  if (base.hasZero() && base.hi > 0) all.include(powersOf(0.0F, exponent));
  if (base.hasZero() && base.lo < 0) all.include(powersOf(-0.0F, exponent));
  return all;
}

/// For the types whose range is undefined if an operand's is.
Interval ofArithmetic(const SourceNode& node, std::span<const Interval> in) {
  using enum FunctionType;
  const Interval a = in[0];
  const Interval b = in[in.size() > 1 ? 1 : 0];
  const auto atEnds = [&](auto function) { return hull({function(a.lo), function(a.hi)}); };
  const auto ofSize = [&](Interval ends) { return Interval{a.hasZero() ? 0 : ends.lo, ends.hi}; };
  switch (node.type) {
    case Add: return {a.lo + b.lo, a.hi + b.hi};
    case Sub: return {a.lo - b.hi, a.hi - b.lo};
    case Negate: return {0 - a.hi, 0 - a.lo};
    case Mul: return product(a, b);
    case Div: return product(a, reciprocal(b));
    case Invert: return reciprocal(a);
    case Min: return {javaMin(a.lo, b.lo), javaMin(a.hi, b.hi)};
    case Max: return {javaMax(a.lo, b.lo), javaMax(a.hi, b.hi)};
    case Clamp: return atEnds([&](float v) { return ir::clamp(v, node.numbers[0], node.numbers[1]); });
    case Abs: return ofSize(atEnds([](float v) { return std::abs(v); }));
    case Square: return ofSize(atEnds([](float v) { return v * v; }));
    case Cube: return atEnds([](float v) { return v * v * v; });
    case HalfNegative: return atEnds([](float v) { return ir::greater(v, v / 2); });
    case QuarterNegative: return atEnds([](float v) { return ir::greater(v, v / 4); });
    case Squeeze: return atEnds([](float v) { return ir::composite<float>(ir::Op::Squeeze, {&v, 1}); });
    case Sign: return atEnds(ir::signOf<float>);
    case Log: return {toF32(ir::logarithm<double>(std::max(a.lo, 0.0F))), toF32(ir::logarithm<double>(a.hi))};
    case Sqrt: return ofPower(a, {0.5, 0.5});
    case Pow: return ofPower(a, b);
    case Lerp: return ofLerp(a, b, in[2]);
    case Floor:
    case Ceil:
    case Truncate:
    case Round: {
      const Interval quotient = product(a, reciprocal(b));
      if (!quotient.isDefined()) return {};
      const auto rounding = roundingOf(node.type);
      return product({toF32(ir::roundToWhole<double>(rounding, quotient.lo)),
                      toF32(ir::roundToWhole<double>(rounding, quotient.hi))},
                     b);
    }
    case At:
    case Warp:
    case Slice:
    case Interpolated:
    case BlendDensity: return a;
    default: throw InternalError("not a function type of this game");
  }
}

Interval ofNode(const SourceNode& node, std::span<const Interval> in, Noises& noises) {
  using enum FunctionType;
  const std::vector<double>& numbers = node.numbers;
  const auto around = [](float reach) { return Interval{-reach, reach}; };
  switch (node.type) {
    case ShiftedNoise: return around(noises.narrow(node.name, node.location).declaredMax);
    case Shift:
    case ShiftA:
    case ShiftB: return around(4 * noises.narrow(node.name, node.location).declaredMax);
    case OldBlendedNoise: {
      float reach = 0;
      for (const NoiseLayer& layer :
           noises.blended(Noises::BlendedPart::Low, kBlendedBaseScale * numbers[1] * numbers[4]).layers) {
        reach += toF32(layer.smear + 2) * toF32(layer.weight);
      }
      return around(reach);
    }
    case EndOuterIslands: return {toF32(ir::kIslandsLowest), toF32(ir::kIslandsHighest)};
    case DistanceToPoint: return {0, kNarrowInfinity};
    case BlendAlpha: return {0, 1};
    case Library: return {toF32(numbers[0]), toF32(numbers[1])};
    case Term:
    case Derivative:
    case BlendOffset:
    case Beardifier: return kAnyFloat;
    case Gradient: return hull({toF32(numbers[3]), toF32(numbers[4])});
    case CacheOnce: return numbers.empty() ? in[0] : Interval{toF32(numbers[0]), toF32(numbers[1])};
    case FindTopSurface: return {toF32(numbers[0]), javaMax(toF32(numbers[0]), in[1].hi)};
    case RangeChoice:
    case IntervalSelect: {
      Interval all;
      for (const Interval& branch : in.subspan(1)) all.include(branch);
      return all;
    }
    default: return std::ranges::all_of(in, &Interval::isDefined) ? ofArithmetic(node, in) : Interval{};
  }
}

}  // namespace

Declared declaredNarrowRange(const SourceNode& node, std::span<const Declared> operands, Noises& noises) {
  if (node.type == FunctionType::Reference) return operands[0];
  if (node.type == FunctionType::Constant) return {toF32(node.numbers[0]), toF32(node.numbers[0]), true};
  std::vector<Interval> in;
  for (const Declared& operand : operands) in.push_back({toF32(operand.lo), toF32(operand.hi)});
  Interval range;
  if (node.type != FunctionType::Spline) {
    range = ofNode(node, in, noises);
  } else if (in[0].isDefined()) {
    const Declared spline = declaredSplineRange(node.numbers, operands[0], operands.subspan(1));
    range = {toF32(spline.lo), toF32(spline.hi)};
  }
  return range.isDefined() ? Declared{range.lo, range.hi} : Declared{kNan, kNan};
}

}  // namespace tuff::frontend
