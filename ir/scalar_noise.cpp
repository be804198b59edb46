#include "ir/scalar_noise.h"

#include "ir/formulas/end_islands.h"
#include "ir/formulas/perlin.h"

namespace tuff::ir {
namespace {

int lowByte(double cell) { return static_cast<int32_t>(cell) & 255; }

std::array<double, 3> gradient(int number) {
  const auto& [x, y, z] = kGradients[number];
  return {static_cast<double>(x), static_cast<double>(y), static_cast<double>(z)};
}

double sampleLayer(const SeededLayer& seeded, double x, double y, double z) {
  const NoiseLayer& layer = seeded.layer;
  const auto locate = [&](double coordinate, int axis) {
    return locateOnAxis(coordinate * layer.frequency, seeded.origin[axis], /*ordinary=*/false);
  };
  const LatticeAxis<double> alongX = locate(x, 0);
  LatticeAxis<double> alongY = locate(y, 1);
  const LatticeAxis<double> alongZ = locate(z, 2);
  if (layer.smear != 0) alongY.offset = smearOffset(alongY.offset, y * layer.frequency, layer.smear);

  const auto permute = [&](int a, int b) -> int { return seeded.permutation[a + b]; };
  const std::array<int, 4> edges = hashEdges(lowByte(alongX.cell), lowByte(alongY.cell), permute);
  std::array<std::array<double, 3>, 8> gradients{};
  for (int corner = 0; corner < 8; ++corner) {
    gradients[corner] = gradient(permute(edges[corner % 4], lowByte(alongZ.cell) + corner / 4) & 15);
  }
  return perlin(gradients, alongX, alongY, alongZ);
}

}  // namespace

double sumLayers(std::span<const SeededLayer> layers, double x, double y, double z) {
  double total = 0;
  for (const SeededLayer& seeded : layers) {
    total = addLayer(total, sampleLayer(seeded, x, y, z), seeded.layer.amplitude, seeded.layer.weight);
  }
  return total;
}

double endIslands(const SeededLayer& lattice, double blockX, double blockZ) {
  const auto gradientAt = [&](double i, double j) {
    const auto [x, y, z] = gradient(lattice.permutation[lowByte(i) + lattice.permutation[lowByte(j)]] % 12);
    return std::array{x, y};
  };
  const IslandColumn<double> column(blockX, blockZ);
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
