#pragma once

#include <cstdint>
#include <cstdlib>
#include <initializer_list>
#include <iterator>
#include <random>

#include "runtime/geometry.h"

namespace tuff::test {

/// Random choices that are the same with every standard library.
class Dice {
 public:
  explicit Dice(uint64_t seed) : engine_(seed) {}

  int64_t seed() { return static_cast<int64_t>(engine_()); }
  int32_t between(int32_t least, int32_t greatest) {
    return least + static_cast<int32_t>(engine_() % (int64_t{greatest} - least + 1));
  }
  double real(double least, double greatest) {
    return least + (greatest - least) * static_cast<double>(engine_() >> 11) * 0x1p-53;
  }
  bool oneIn(int32_t count) { return between(1, count) == 1; }

  template <class Range>
  auto among(const Range& range) {
    return *std::next(std::begin(range), between(0, static_cast<int32_t>(std::size(range)) - 1));
  }
  template <class T>
  T among(std::initializer_list<T> choices) {
    return among<std::initializer_list<T>>(choices);
  }

  /// Near the origin, or anywhere in the game's world.
  int32_t coordinate() {
    const int32_t reach = among({40, 3000, 30'000'000});
    return between(-reach, reach);
  }
  Position position(int32_t minY = -200, int32_t maxY = 400) {
    return {coordinate(), between(minY, maxY), coordinate()};
  }

 private:
  std::mt19937_64 engine_;
};

/// How many rounds a property test plays. TUFF_TEST_EFFORT multiplies them, and the first rounds stay the same.
inline int rounds(int usual) {
  const char* effort = std::getenv("TUFF_TEST_EFFORT");
  return usual * (effort != nullptr ? std::atoi(effort) : 1);
}

}  // namespace tuff::test
