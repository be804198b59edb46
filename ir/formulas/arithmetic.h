// What the arithmetic ops compute. The order of every step is part of the result.
#pragma once

#include <array>
#include <span>

#include "ir/formulas/term.h"
#include "runtime/check.h"

namespace tuff::ir {

template <class F>
F mix(const F& t, const F& a, const F& b) {
  return a + t * (b - a);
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
    case Op::MulOrZero: return select(equal(a, 0), 0, a * operands[1]);
    case Op::Lesser: return select(a < operands[1], a, operands[1]);
    case Op::Greater: return select(a > operands[1], a, operands[1]);
    case Op::Min: return select(a < operands[2], a, javaMin(a, operands[1]));
    case Op::Max: return select(a > operands[2], a, javaMax(a, operands[1]));
    case Op::ClampedMix:
      return select(a < 0, operands[1], select(a > 1, operands[2], mix(a, operands[1], operands[2])));
    case Op::Squeeze: {
      const F clamped = clamp(a, -1, 1);
      return clamped / 2 - clamped * clamped * clamped / 24;
    }
    default: throw InternalError("not a composite op");
  }
}

enum class MixOrder : uint8_t { XYZ, YXZ };

/// Interpolates between a cell's corners, numbered with a bit each for x, y and z, from the lowest bit up.
template <class F>
F mixCorners(MixOrder order, const std::array<F, 8>& corners, const F& tx, const F& ty, const F& tz) {
  const auto face = [&](int first) {
    const F* c = &corners[first];
    return order == MixOrder::XYZ ? mix(ty, mix(tx, c[0], c[1]), mix(tx, c[2], c[3]))
                                  : mix(tx, mix(ty, c[0], c[2]), mix(ty, c[1], c[3]));
  };
  const F near = face(0);
  return mix(tz, near, face(4));
}

}  // namespace tuff::ir
