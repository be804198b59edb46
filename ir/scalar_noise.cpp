#include "ir/scalar_noise.h"

#include <functional>

#include "ir/formulas/end_islands.h"
#include "ir/formulas/perlin.h"

namespace tuff::ir {
namespace {

int lowByte(double cell) { return static_cast<int32_t>(saturateToInt(cell)) & 255; }

template <class F>
std::array<F, 3> gradient(int number) {
  const auto& [x, y, z] = kGradients[number];
  return {static_cast<F>(x), static_cast<F>(y), static_cast<F>(z)};
}

std::array<double, 2> planarGradient(const SeededLayer& lattice, double i, double j) {
  const auto [x, y, z] = gradient<double>(lattice.permutation[lowByte(i) + lattice.permutation[lowByte(j)]] % 12);
  return {x, y};
}

template <class F>
F sampleLayer(const SeededLayer& seeded, const std::array<double, 3>& at, Overflow overflow) {
  const NoiseLayer& layer = seeded.layer;
  std::array<int, 3> cells{};
  std::array<AxisWeights<F>, 3> weights{};
  std::array<F, 3> within{};
  for (int axis = 0; axis < 3; ++axis) {
    const double scaled = at[axis] * layer.frequencies[axis];
    const auto [cell, offset] = locateOnAxis(scaled, seeded.origin[axis], overflow);
    cells[axis] = lowByte(cell);
    within[axis] = static_cast<F>(offset);
    weights[axis] = weightsOf(within[axis]);
    if (axis == 1 && layer.smear != 0) weights[axis].offset = static_cast<F>(smearOffset(offset, scaled, layer.smear));
  }

  const auto permute = [&](int a, int b) -> int { return seeded.permutation[a + b]; };
  const std::array<int, 4> edges = hashEdges(cells[0], cells[1], permute);
  std::array<std::array<F, 3>, 8> gradients{};
  for (int corner = 0; corner < 8; ++corner)
    gradients[corner] = gradient<F>(permute(edges[corner % 4], cells[2] + corner / 4) & 15);
  if (layer.slopeAxis >= 0) return perlinSlope(gradients, weights, layer.slopeAxis, within[layer.slopeAxis]);
  return perlin(gradients, weights[0], weights[1], weights[2]);
}

template <class F>
F sumIn(std::span<const SeededLayer> layers, const std::array<double, 3>& at, Overflow overflow) {
  F total = 0;
  for (const SeededLayer& seeded : layers) {
    total = addLayer(total, sampleLayer<F>(seeded, at, overflow), static_cast<F>(seeded.layer.amplitude),
                     static_cast<F>(seeded.layer.weight));
  }
  return total;
}

}  // namespace

double sumLayers(std::span<const SeededLayer> layers, Type type, const std::array<double, 3>& at) {
  return type == Type::F32 ? sumIn<float>(layers, at, overflowOf(type)) : sumIn<double>(layers, at, overflowOf(type));
}

double simplexOn(const SeededLayer& lattice, double x, double z) {
  return simplex(x, z, std::bind_front(planarGradient, std::cref(lattice)));
}

double endIslands(const SeededLayer& lattice, double blockX, double blockZ, bool isOuter) {
  const auto gradientAt = std::bind_front(planarGradient, std::cref(lattice));
  const IslandColumn<double> column(blockX, blockZ, isOuter);
  float height = column.centralHeight();
  for (int dx = -kIslandReach; dx <= kIslandReach; ++dx) {
    for (int dz = -kIslandReach; dz <= kIslandReach; ++dz) {
      if (column.mayHoldIsland(dx, dz) && column.holdsIsland(dx, dz, gradientAt)) {
        height = greater(column.islandHeight(dx, dz), height);
      }
    }
  }
  return IslandColumn<double>::density(height);
}

}  // namespace tuff::ir
