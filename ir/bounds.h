// Interval arithmetic that holds for the rounded results, not just for the real numbers.
//
// The rules are generic over a term type. With `Number` they give every node its range at compile time. With `Value`
// they become IR, which bounds a value at run time from what is known by then.
//
// Most rules rest on one fact: rounding is monotonic. Where a step is monotonic in its operands, taking the same step,
// with the same rounding, on the ends of their intervals gives the ends of the result's.
#pragma once

#include <limits>
#include <span>

#include "ir/formulas/spline.h"

namespace tuff::ir {

/// For a truth value, `lo` says that it surely holds and `hi` that it possibly does.
template <class V>
struct Bounds {
  V lo;
  V hi;
  /// The value may be NaN, or so large that a difference could overflow. Then `lo` and `hi` mean nothing.
  V wild;
};

namespace bounds {

/// The greatest magnitude that is not wild.
constexpr double tameLimit(Type type) { return type == Type::F32 ? 0x1p120 : 0x1p1000; }

template <class V>
Bounds<V> between(const V& lo, const V& hi, const V& wild) {
  const double limit = tameLimit(lo.type());
  return {lo, hi, wild || !(lo >= -limit && hi <= limit)};
}

template <class V>
Bounds<V> exactly(const V& value) {
  const V never = value.truth(false);
  return value.type() == Type::Bool ? Bounds<V>{value, value, never} : between(value, value, never);
}

template <class V>
V magnitude(const Bounds<V>& a) {
  return greater(-a.lo, a.hi);
}

/// Covers the rounding of a formula that is not monotonic step by step. Each of its steps errs by at most one part in
/// 2^24 or 2^53 of `scale`, or underflows; the margin is 128 such errors, where no formula here accumulates 40.
template <class V>
Bounds<V> withMargin(const V& lo, const V& hi, const V& scale, const V& wild) {
  const bool narrow = lo.type() == Type::F32;
  const V margin = scale * (narrow ? 0x1p-17 : 0x1p-46) + (narrow ? 0x1p-120 : 0x1p-1000);
  return between(lo - margin, hi + margin, wild);
}

/// For a step that is monotonic in each operand while the other is held, so that its extremes are at the corners.
template <class V>
Bounds<V> overCorners(Op op, const Bounds<V>& a, const Bounds<V>& b, const V& wild) {
  const V first = V::apply(op, {a.lo, b.lo});
  const V second = V::apply(op, {a.lo, b.hi});
  const V third = V::apply(op, {a.hi, b.lo});
  const V fourth = V::apply(op, {a.hi, b.hi});
  return between(lesser(lesser(first, second), lesser(third, fourth)),
                 greater(greater(first, second), greater(third, fourth)), wild);
}

/// These ends round the product, as the op does not. The margin covers that.
template <class V>
Bounds<V> ofMulAdd(const Bounds<V>& a, const Bounds<V>& b, const Bounds<V>& c) {
  const Bounds<V> product = overCorners(Op::Mul, a, b, a.wild || b.wild);
  return withMargin(product.lo + c.lo, product.hi + c.hi, magnitude(product) + magnitude(c), product.wild || c.wild);
}

template <class V>
Bounds<V> ofAbs(const Bounds<V>& a) {
  return {greater(greater(a.lo, -a.hi), 0), magnitude(a), a.wild};
}

template <class V>
Bounds<V> ofSelect(const Bounds<V>& test, const Bounds<V>& a, const Bounds<V>& b) {
  const V wild = (test.hi && a.wild) || (!test.lo && b.wild);
  const bool logical = a.lo.type() == Type::Bool;
  const V lo = logical ? a.lo && b.lo : lesser(a.lo, b.lo);
  const V hi = logical ? a.hi || b.hi : greater(a.hi, b.hi);
  return {select(test.lo, a.lo, select(test.hi, lo, b.lo)), select(test.lo, a.hi, select(test.hi, hi, b.hi)), wild};
}

/// In real numbers a mix with t in [0, 1] rises with a and b, and is linear in t.
template <class V>
Bounds<V> ofMix(const V& t0, const V& t1, const Bounds<V>& a, const Bounds<V>& b, const V& wild) {
  return withMargin(lesser(mix(t0, a.lo, b.lo), mix(t1, a.lo, b.lo)), greater(mix(t0, a.hi, b.hi), mix(t1, a.hi, b.hi)),
                    magnitude(a) + magnitude(b), wild || a.wild || b.wild);
}

/// Covers a running sum of up to `steps` terms that stays within `a` in real numbers. Each step errs by at most one
/// part in 2^24 of the magnitude, and making the term and the start by at most 8 such errors in all. The margin is
/// twice that.
template <class V>
Bounds<V> withDrift(const Bounds<V>& a, const V& steps) {
  const V margin = magnitude(a) * ((steps + 8) * 0x1p-23) + 0x1p-120;
  return between(a.lo - margin, a.hi + margin, a.wild);
}

template <class V>
Bounds<V> ofRepeatedSum(const Bounds<V>& start, const Bounds<V>& addend, const Bounds<V>& count) {
  const V steps = select(count.wild, kMaxRepeats, clamp(count.hi + 1, 0, kMaxRepeats));
  return withDrift(between(start.lo + lesser(addend.lo, 0) * steps, start.hi + greater(addend.hi, 0) * steps,
                           start.wild || addend.wild),
                   steps);
}

template <class V>
Bounds<V> ofComparison(Op op, const Bounds<V>& a, const Bounds<V>& b) {
  const V wild = a.wild || b.wild;
  const V surely = op == Op::Equal ? a.hi <= b.lo && b.hi <= a.lo : V::apply(op, {a.hi, b.lo});
  const V possibly = op == Op::Equal ? a.lo <= b.hi && b.lo <= a.hi : V::apply(op, {a.lo, b.hi});
  return {surely && !wild, possibly || wild, wild.truth(false)};
}

/// The bounds of a pure op's result, unless that is an integer, which may be any.
template <class V>
Bounds<V> ofPure(Op op, Type type, std::span<const Bounds<V>> operands) {
  const Bounds<V>& a = operands.front();
  const Bounds<V>& b = operands[operands.size() > 1 ? 1 : 0];
  const V wild = a.wild || b.wild;
  switch (op) {
    case Op::Add: return between(a.lo + b.lo, a.hi + b.hi, wild);
    case Op::Sub: return between(a.lo - b.hi, a.hi - b.lo, wild);
    // With a tame second operand, a product that is forced to zero would have been a zero anyway.
    case Op::MulOrZero:
    case Op::Mul: return overCorners(Op::Mul, a, b, wild);
    case Op::Div: return overCorners(Op::Div, a, b, wild || (b.lo <= 0 && b.hi >= 0));
    case Op::MulAdd: return ofMulAdd(a, b, operands[2]);
    case Op::Neg: return {-a.hi, -a.lo, wild};
    case Op::Abs: return ofAbs(a);
    case Op::Sqrt: return {sqrt(a.lo), sqrt(a.hi), wild || a.lo < 0};
    case Op::Floor: return {floor(a.lo), floor(a.hi), wild};
    case Op::Fraction: return {a.lo.like(0), a.lo.like(1), wild};
    case Op::Bounded: return {b.lo, operands[2].hi, wild};
    case Op::Square: {
      const Bounds<V> size = ofAbs(a);
      return between(size.lo * size.lo, size.hi * size.hi, wild);
    }
    case Op::Lesser: return {lesser(a.lo, b.lo), lesser(a.hi, b.hi), wild};
    case Op::Greater: return {greater(a.lo, b.lo), greater(a.hi, b.hi), wild};
    // The first operand also wins wherever it is beyond the declared end. An end that is NaN drops out here as there.
    case Op::Min: return {lesser(a.lo, b.lo), lesser(a.hi, greater(operands[2].lo, b.hi)), wild};
    case Op::Max: return {greater(a.lo, lesser(operands[2].lo, b.lo)), greater(a.hi, b.hi), wild};
    case Op::Squeeze: {
      // It rises in real numbers, and its two terms never cancel, so its error is small beside its own value.
      const V lo = V::apply(op, {a.lo});
      const V hi = V::apply(op, {a.hi});
      return withMargin(lo, hi, greater(-lo, hi), wild);
    }
    case Op::ClampedMix: return ofMix(clamp(a.lo, 0, 1), clamp(a.hi, 0, 1), b, operands[2], a.wild);
    case Op::AddRepeated: return ofRepeatedSum(a, b, operands[2]);
    case Op::Convert: return between(a.lo.to(type), a.hi.to(type), wild);
    case Op::Less:
    case Op::LessEqual:
    case Op::Equal: return ofComparison(op, a, b);
    case Op::And:
    case Op::Or: return {V::apply(op, {a.lo, b.lo}), V::apply(op, {a.hi, b.hi}), wild};
    case Op::Not: return {!a.hi, !a.lo, wild};
    case Op::Select: return ofSelect(a, b, operands[2]);
    default: throw InternalError("not a pure op");
  }
}

/// Whether a coordinate may fall in the pieces from `first` to `last`.
template <class V>
V mayReach(const Spline& spline, size_t first, size_t last, const Bounds<V>& coordinate) {
  V reaches = coordinate.wild.truth(true);
  if (first > 0) reaches = reaches && coordinate.hi >= spline[first].from;
  if (last + 1 < spline.size()) reaches = reaches && coordinate.lo < spline[last + 1].from;
  return reaches || coordinate.wild;
}

/// A piece's values over those coordinates of an interval that it applies to.
template <class V>
Bounds<V> ofPiece(const PieceShape<float>& shape, const Bounds<V>& near, const Bounds<V>& far, const V& from,
                  const V& to) {
  const V first = from - shape.start;
  const V last = to - shape.start;
  if (shape.width == 0) {
    if (shape.nearTangent == 0) return near;
    const V one = first * shape.nearTangent;
    const V other = last * shape.nearTangent;
    return between(near.lo + lesser(one, other), near.hi + greater(one, other), near.wild);
  }
  // In real numbers the cubic is mix(3t^2 - 2t^3, near, far) + t(1-t)^2 nearTangent + t^2(1-t) farTangent.
  // The first weight rises with t, and the other two lie between 0 and 4/27.
  const auto smoothstep = [&](const V& distance) {
    const V t = clamp(distance / shape.width, 0, 1);
    return t * t * (3 - 2 * t);
  };
  const double dip = (lesser(shape.nearTangent, 0) + double{lesser(shape.farTangent, 0)}) * 4 / 27;
  const double bulge = (greater(shape.nearTangent, 0) + double{greater(shape.farTangent, 0)}) * 4 / 27;
  const double tangents = abs(shape.nearTangent) + double{abs(shape.farTangent)};
  const V overflows = from.truth(!(shape.width + tangents <= tameLimit(Type::F32)));
  const Bounds<V> mixed = ofMix(smoothstep(first), smoothstep(last), near, far, overflows);
  return withMargin(mixed.lo + dip, mixed.hi + bulge, from.like(tangents), mixed.wild);
}

template <class V>
Bounds<V> ofSpline(const Spline& spline, std::span<const Bounds<V>> operands) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  // NaN takes the last piece, as infinity does, and a level end gives its value for both.
  const V& isWild = operands[0].wild;
  const Bounds<V> coordinate{select(isWild, -kInfinity, operands[0].lo), select(isWild, kInfinity, operands[0].hi),
                             isWild.truth(false)};
  const auto boundsOf = [&](SplineValue value) {
    return value.operand == 0 ? exactly(coordinate.lo.like(value.constant)) : operands[value.operand];
  };
  Bounds<V> all{coordinate.lo.like(kInfinity), coordinate.lo.like(-kInfinity), coordinate.wild};
  for (size_t i = 0; i < spline.size(); ++i) {
    const V from = i == 0 ? coordinate.lo : greater(coordinate.lo, spline[i].from);
    const V to = i + 1 == spline.size() ? coordinate.hi : lesser(coordinate.hi, spline[i + 1].from);
    const Bounds<V> piece = ofPiece(spline[i].shape, boundsOf(spline[i].near), boundsOf(spline[i].far), from, to);
    const V reached = mayReach(spline, i, i, coordinate);
    all = {select(reached, lesser(all.lo, piece.lo), all.lo), select(reached, greater(all.hi, piece.hi), all.hi),
           all.wild || (reached && piece.wild)};
  }
  return all;
}

}  // namespace bounds
}  // namespace tuff::ir
