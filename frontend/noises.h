// The game's noises as stacks of Perlin layers.
#pragma once

#include <array>
#include <map>
#include <span>

#include "frontend/game.h"
#include "frontend/noise_file.h"
#include "frontend/resources.h"
#include "runtime/noise.h"

namespace tuff::frontend {

/// A `worldgen/noise` entry: the scaled sum of two stacks, the second at slightly stretched coordinates.
struct NormalNoise {
  static constexpr double kStretch = 1.0181268882175227;

  std::array<NoiseStack, 2> halves;
  double scale = 0;
  /// What the game takes its greatest value to be. Negative amplitudes make that too small.
  double declaredMax = 0;
};

/// The same from 26.3: one sum, in binary32.
struct NarrowNoise {
  NoiseStack stack;
  /// Not a true bound.
  float declaredMax = 0;
};

/// The noises of one world.
class Noises {
 public:
  Noises(Resources& resources, const Game& game, RandomAlgorithm algorithm)
      : resources_(resources), game_(game), algorithm_(algorithm) {}

  /// Throws `InputError`, at `user` if the id is undefined.
  const NormalNoise& normal(const std::string& id, const Location& user);

  const NarrowNoise& narrow(const std::string& id, const Location& user);

  enum class BlendedPart : uint8_t { Low, High, Selector };
  /// One of the three stacks of `old_blended_noise`, whose first layer has the given smear.
  NoiseStack blended(BlendedPart part, double smear) const;
  const std::shared_ptr<Image>& image(const std::string& name) const { return resources_.images.at(name); }
  /// A single lattice, for simplex noise.
  static NoiseStack endIslands();

 private:
  NormalNoise make(const std::string& id, const NoiseParameters& parameters) const;

  Resources& resources_;
  Game game_;
  RandomAlgorithm algorithm_;
  std::map<std::string, NormalNoise> made_;
  std::map<std::string, NarrowNoise> narrowMade_;
};

}  // namespace tuff::frontend
