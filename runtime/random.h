// The game's random generators, draw for draw.
#pragma once

#include <cstdint>
#include <string_view>

#include <span>
#include "runtime/geometry.h"

namespace tuff {

enum class RandomAlgorithm : uint8_t { Xoroshiro, Legacy };

class RandomFamily;

/// A stream of numbers: Xoroshiro128++, or the 48-bit congruential generator of java.util.Random.
class Random {
 public:
  Random(RandomAlgorithm algorithm, uint64_t seed);

  /// Uniform in [0, bound).
  uint32_t nextBelow(uint32_t bound);
  /// Uniform in [0, 1).
  double nextDouble();
  float nextFloat();
  bool nextBool();
  void shuffle(std::span<uint8_t> bytes);
  void skip(int draws);
  RandomFamily fork();

 private:
  friend class RandomFamily;
  Random(uint64_t low, uint64_t high);

  uint32_t nextLegacyBits(int count);
  uint64_t nextWord();

  RandomAlgorithm algorithm_;
  uint64_t low_ = 0;
  uint64_t high_ = 0;
};

/// Derives independent streams from names or positions.
class RandomFamily {
 public:
  Random named(std::string_view name) const;
  Random at(Position position) const;
  /// The first float of that stream.
  float firstFloatAt(Position position) const;

 private:
  friend class Random;
  RandomFamily(RandomAlgorithm algorithm, uint64_t low, uint64_t high)
      : algorithm_(algorithm), low_(low), high_(high) {}

  RandomAlgorithm algorithm_;
  uint64_t low_;
  uint64_t high_;
};

/// Java's String.hashCode.
int32_t javaHash(std::u16string_view text);

}  // namespace tuff
