// One layer of the game's Perlin noise, in pieces that a back end can evaluate at different rates.
#pragma once

#include <array>

#include "ir/formulas/arithmetic.h"
#include "runtime/noise.h"

namespace tuff::ir {

/// Up to this magnitude a coordinate times a frequency wraps to within 2^25, so no cast saturates.
constexpr double kOrdinaryCoordinate = 0x1p70;

/// Bounds on a layer's magnitude at ordinary coordinates. The value is a weighted mean of eight dot products, each at
/// most the sum of its offset's two largest components. That mean peaks at 1.0364, or below 1.55 when smearing unties
/// the y offset from its weight. The tests prove both by branch and bound, with a margin far above any rounding.
constexpr double kPerlinBound = 1.04;
constexpr double kSmearedPerlinBound = 1.55;

/// A component is at most 1, and two dot products differ by at most 4, under a fade whose slope is at most 15/8.
constexpr double kPerlinSlopeBound = 8.6;

/// A position along one axis of a layer's lattice, in binary64.
template <class D>
struct LatticeAxis {
  /// A whole number that fits 32 bits.
  D cell;
  /// From the cell's near side.
  D offset;
};

/// What a position does along one axis of its cell, in the layer's own precision.
template <class F>
struct AxisWeights {
  /// For dot products.
  F offset;
  /// The weight of the cell's far side.
  F fade;
};

/// What is to be done about coordinates that are not ordinary.
enum class Overflow : uint8_t {
  None,
  /// The cell's number saturates at 32 bits.
  Cell,
  /// So does the count of whole periods, at 64.
  CellAndTurns,
};

constexpr Overflow overflowOf(Type layer) { return layer == Type::F32 ? Overflow::Cell : Overflow::CellAndTurns; }

template <class D>
LatticeAxis<D> locateOnAxis(const D& scaled, const D& origin, Overflow overflow) {
  const auto constant = [&](double value) { return like(scaled, value); };
  D turns = floor(addExactProduct(scaled, constant(0x1p-25), constant(0.5)));
  if (overflow == Overflow::CellAndTurns) turns = clamp(turns, -0x1p63, 0x1p63);
  const D position = addExactProduct(turns, constant(-0x1p25), scaled) + origin;
  const D cell = overflow == Overflow::None ? floor(position) : saturateToInt(floor(position));
  return {cell, position - cell};
}

/// Below this magnitude a scaled coordinate is not wrapped, so its position is itself plus the origin.
constexpr double kUnwrappedCoordinate = 0x1p23;

template <class F>
AxisWeights<F> weightsOf(const F& t) {
  return {t, t * t * t * (t * (t * 6 - 15) + 10)};
}

/// Replaces the y offset of a layer that has a smear. `scaled` is the coordinate before wrapping.
template <class F>
F smearOffset(const F& offset, const F& scaled, const F& step) {
  const F limit = select(scaled >= 0 && scaled < offset, scaled, offset);
  return offset - floor(limit / step + static_cast<double>(1e-7F)) * step;
}

/// The hashes of a cell's four edges along z, numbered by x and then y. Permuting a hash plus a z gives that corner's
/// gradient. `permute(a, b)` is the doubled permutation at a + b, and cell numbers are below 256.
template <class Int, class Permute>
std::array<Int, 4> hashEdges(const Int& x, const Int& y, Permute permute) {
  const Int near = permute(x, like(x, 0));
  const Int far = permute(x, like(x, 1));
  return {permute(near, y), permute(far, y), permute(near, y + 1), permute(far, y + 1)};
}

/// Blends `dot(corner, the offsets from it)` over a cell's corners, which are numbered as for `mixCorners`.
///
/// A gradient has a zero component, so the order of a dot product's sum affects only the sign of a zero, which is lost
/// when the layer is added to its stack. A back end may therefore start with the terms that it can share.
template <class F, class Dot>
F blendCorners(const AxisWeights<F>& x, const AxisWeights<F>& y, const AxisWeights<F>& z, Dot dot) {
  const std::array<F, 2> dx{x.offset, x.offset - 1};
  const std::array<F, 2> dy{y.offset, y.offset - 1};
  const std::array<F, 2> dz{z.offset, z.offset - 1};
  std::array<F, 8> dots{};
  for (int corner = 0; corner < 8; ++corner)
    dots[corner] = dot(corner, dx[corner & 1], dy[(corner >> 1) & 1], dz[corner >> 2]);
  return mixCorners(MixOrder::XYZ, dots, x.fade, y.fade, z.fade);
}

/// Adding y last lets the rest be shared by a whole column.
template <class F>
F perlin(const std::array<std::array<F, 3>, 8>& gradients, const AxisWeights<F>& x, const AxisWeights<F>& y,
         const AxisWeights<F>& z) {
  return blendCorners(x, y, z, [&](int corner, const F& dx, const F& dy, const F& dz) {
    const auto& [gx, gy, gz] = gradients[corner];
    return addExactProduct(gy, dy, addExactProduct(gx, dx, gz * dz));
  });
}

/// Its derivative along an axis, on which the position is `t` of the way through its cell.
template <class F>
F perlinSlope(const std::array<std::array<F, 3>, 8>& gradients, std::array<AxisWeights<F>, 3> weights, int axis,
              const F& t) {
  const F own = blendCorners(weights[0], weights[1], weights[2],
                             [&](int corner, const F&, const F&, const F&) { return gradients[corner][axis]; });
  const auto onSide = [&](double side) {
    weights[axis].fade = like(t, side);
    return perlin(gradients, weights[0], weights[1], weights[2]);
  };
  const F near = onSide(0);
  const F arch = t * (1 - t);
  return own + arch * arch * 30 * (onSide(1) - near);
}

template <class F>
F addLayer(const F& total, const F& sample, const F& amplitude, const F& weight) {
  return total + amplitude * sample * weight;
}

}  // namespace tuff::ir
