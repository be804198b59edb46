// What the arithmetic ops compute. The order of every step is part of the result.
#pragma once

#include <array>
#include <span>

#include "ir/formulas/term.h"
#include "runtime/check.h"
#include "runtime/geometry.h"

namespace tuff::ir {

template <class F>
F advance(const F& t, const F& start, const F& rise) {
  return start + t * rise;
}

template <class F>
F mix(const F& t, const F& a, const F& b) {
  return advance(t, a, b - a);
}

/// NaN passes through. `low` may not be above `high`.
template <class F>
F clamp(const F& value, double low, double high) {
  return lesser(like(value, high), greater(like(value, low), value));
}

/// The two orders disagree only on NaN and on zeros of opposite sign, and then merging them keeps the NaN or the -0.
template <class F>
F javaMin(const F& a, const F& b) {
  return mergeBits(lesser(a, b), lesser(b, a));
}

template <class F>
F javaMax(const F& a, const F& b) {
  return -javaMin(-a, -b);
}

/// Java's cast of a whole number to int: it saturates, and NaN gives 0.
template <class F>
F saturateToInt(const F& whole) {
  return select(equal(whole, whole), clamp(whole, INT32_MIN, INT32_MAX), 0);
}

/// Wraps a whole number below 2^53 in magnitude as 32-bit arithmetic would.
template <class F>
F wrapToInt(const F& whole) {
  return whole - floor((whole + 0x1p31) * 0x1p-32) * 0x1p32;
}

/// A number whose low 32 bits are those of `Op::Word`, unless it is NaN.
template <class D>
D wordCarrier(const D& value) {
  return floor(value) + 0x1.8p52;
}

/// The height at which a search for the top surface starts.
template <class F>
F searchStart(const F& upperBound, int step) {
  return wrapToInt(saturateToInt(floor(upperBound / step)) * step);
}

/// The ops that are made of several machine operations, or of a particular choice between their operands.
template <class F>
F composite(Op op, std::span<const F> operands) {
  const F& a = operands[0];
  switch (op) {
    case Op::Square: return a * a;
    case Op::Fraction: return a - floor(a);
    case Op::Bounded: return lesser(operands[2], greater(operands[1], a));
    case Op::MulOrZero: return select(equal(a, 0), 0, a * operands[1]);
    case Op::Lesser: return select(operands[1] < a, operands[1], a);
    case Op::Greater: return select(operands[1] > a, operands[1], a);
    case Op::Min: return select(a < operands[2], a, javaMin(a, operands[1]));
    case Op::Max: return select(a > operands[2], a, javaMax(a, operands[1]));
    case Op::ClampedMix:
      return select(a < 0, operands[1], select(a > 1, operands[2], mix(a, operands[1], operands[2])));
    case Op::AddRepeated: return addRepeatedly(a, operands[1], operands[2]);
    case Op::Squeeze: {
      const F clamped = clamp(a, -1, 1);
      return clamped / 2 - clamped * clamped * clamped / 24;
    }
    default: throw InternalError("not a composite op");
  }
}

enum class MixOrder : uint8_t {
  XYZ,
  YXZ,
  /// Along z and x, and then up the cell in a running sum.
  Stepped,
};

/// Interpolates along x and y between four corners, numbered with a bit for x and then one for y.
template <class F>
F mixFace(MixOrder order, const F* corners, const F& tx, const F& ty) {
  const bool xFirst = order == MixOrder::XYZ;
  const F near = mix(xFirst ? tx : ty, corners[0], corners[xFirst ? 1 : 2]);
  const F far = mix(xFirst ? tx : ty, corners[xFirst ? 2 : 1], corners[3]);
  return mix(xFirst ? ty : tx, near, far);
}

/// The same for a whole cell, whose corners have a third bit for z.
template <class F>
F mixCorners(MixOrder order, const std::array<F, 8>& corners, const F& tx, const F& ty, const F& tz) {
  const F near = mixFace(order, &corners[0], tx, ty);
  return mix(tz, near, mixFace(order, &corners[4], tx, ty));
}

/// A column of a cell in the stepped order. Each row is the one below it plus `step`.
template <class F>
struct Ramp {
  F floor;
  F step;

  /// The value that the sum starts with, if it starts at this row of the cell.
  F startAt(const F& row) const { return advance(row, floor, step); }
};

/// `x` and `z` count blocks from the cell's lowest corner.
template <class F>
Ramp<F> rampOf(const std::array<F, 8>& corners, const F& x, const F& z, CellShape cell) {
  const F tx = x * (1 / like(x, cell.width));
  const F tz = z * (1 / like(z, cell.width));
  const auto face = [&](int first) {
    const F near = mix(tz, corners[first], corners[first + 4]);
    return mix(tx, near, mix(tz, corners[first + 1], corners[first + 5]));
  };
  const F lower = face(0);
  return {lower, (face(2) - lower) * (1 / like(x, cell.height))};
}

/// The value at so many blocks from a cell's lowest corner.
template <class F>
F interpolate(MixOrder order, CellShape cell, const std::array<F, 8>& corners, const F& x, const F& y, const F& z) {
  if (order != MixOrder::Stepped) return mixCorners<F>(order, corners, x / cell.width, y / cell.height, z / cell.width);
  const Ramp<F> ramp = rampOf(corners, x, z, cell);
  return addRepeatedly(ramp.startAt(like(y, 0)), ramp.step, y);
}

}  // namespace tuff::ir
