// Noise as data: what a compiled world knows of a noise, and the tables that a seed turns it into.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "runtime/random.h"

namespace tuff {

/// The midpoints of a cube's twelve edges, and four of them again.
inline constexpr std::array<std::array<int, 3>, 16> kGradients = [] {
  std::array<std::array<int, 3>, 16> gradients{};
  for (int number = 0; number < 12; ++number) {
    const int plane = number / 4;
    gradients[number][plane == 2 ? 1 : 0] = (number & 1) != 0 ? -1 : 1;
    gradients[number][plane == 0 ? 1 : 2] = (number & 2) != 0 ? -1 : 1;
  }
  int number = 12;
  for (int repeated : {0, 9, 1, 11}) gradients[number++] = gradients[repeated];
  return gradients;
}();

/// One octave, which adds `amplitude * perlin(position * frequencies) * weight` to its stack.
struct NoiseLayer {
  /// Along x, y and z.
  std::array<double, 3> frequencies{1, 1, 1};
  double amplitude = 1;
  double weight = 1;
  /// The step that y is quantised by inside a lattice cell, or 0.
  double smear = 0;
  /// If not negative, the layer is the derivative along this axis of its lattice. All of a stack have the same.
  int slopeAxis = -1;

  auto operator<=>(const NoiseLayer&) const = default;
};

/// One step in replaying how the game draws a noise's lattices from a random stream.
struct SeedingStep {
  enum class Action : uint8_t {
    Fork,        ///< Take a new family from the stream.
    Skip,        ///< Pass over `number` draws.
    Discard,     ///< Draw `number` lattices that belong to other stacks.
    Draw,        ///< Draw `layer` from the stream.
    DrawOctave,  ///< Draw `layer` from the family's stream for octave `number`.
  };
  Action action = Action::Draw;
  int number = 0;
  int layer = 0;

  auto operator<=>(const SeedingStep&) const = default;
};

/// Layers that are summed in order, and the recipe that seeds them.
struct NoiseStack {
  RandomAlgorithm algorithm = RandomAlgorithm::Xoroshiro;
  /// The stream's name in the world's family. Without one the stream starts at the seed plus `seedOffset`.
  std::string name;
  int seedOffset = 0;
  /// Whether it is the same in every world, as if the seed were 0.
  bool ignoresSeed = false;
  std::vector<SeedingStep> seeding;
  std::vector<NoiseLayer> layers;

  auto operator<=>(const NoiseStack&) const = default;
};

/// A layer under one seed, as kernels read it.
struct alignas(64) SeededLayer {
  /// The permutation stands twice, so that an entry plus a cell number needs no wrapping.
  static constexpr int kTableSize = 512;

  std::array<uint8_t, kTableSize> permutation{};
  /// The gradient numbers of entries i and i + 1, a nibble each, so that one load serves both ends of an edge along z.
  /// They are shifted up by four bits, which makes them offsets into a table of 16-byte entries.
  std::array<uint16_t, kTableSize> gradientPairs{};
  /// The same pairs as their components, which suits lanes of 32 bits: two signed bits each, from the top of a byte.
  std::array<uint16_t, kTableSize> componentPairs{};
  std::array<double, 3> origin{};
  /// Random bits, for noise that hashes its cells instead.
  int32_t word = 0;
  NoiseLayer layer;
};

/// The layers of all the stacks, in order.
std::vector<SeededLayer> seedNoise(std::span<const NoiseStack> stacks, int64_t seed);

}  // namespace tuff
