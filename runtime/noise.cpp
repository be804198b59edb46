#include "runtime/noise.h"

#include <algorithm>
#include <numeric>
#include <optional>

#include "runtime/check.h"

namespace tuff {
namespace {

constexpr uint32_t kPeriod = 256;

constexpr auto kComponentBytes = [] {
  std::array<uint8_t, 16> bytes{};
  for (size_t gradient = 0; gradient < bytes.size(); ++gradient) {
    for (int axis = 0; axis < 3; ++axis) bytes[gradient] |= (kGradients[gradient][axis] & 3) << (6 - 2 * axis);
  }
  return bytes;
}();

void drawLattice(Random& random, SeededLayer& seeded) {
  for (double& coordinate : seeded.origin) coordinate = random.nextDouble() * kPeriod;
  seeded.word = static_cast<int32_t>(static_cast<uint32_t>(seeded.origin[0] * 0x1p24));
  auto& permutation = seeded.permutation;
  std::iota(permutation.begin(), permutation.begin() + kPeriod, 0);
  random.shuffle(std::span(permutation).first(kPeriod));
  std::copy_n(permutation.begin(), kPeriod, permutation.begin() + kPeriod);
  for (size_t i = 0; i < kPeriod; ++i) {
    const int near = permutation[i] & 15;
    const int far = permutation[i + 1] & 15;
    seeded.gradientPairs[i] = static_cast<uint16_t>(near << 4 | far << 8);
    seeded.componentPairs[i] = static_cast<uint16_t>(kComponentBytes[near] | kComponentBytes[far] << 8);
  }
  for (auto* pairs : {seeded.gradientPairs.data(), seeded.componentPairs.data()})
    std::copy_n(pairs, kPeriod, pairs + kPeriod);
}

void seedStack(const NoiseStack& stack, int64_t seed, std::span<SeededLayer> layers) {
  Random stream(stack.algorithm,
                static_cast<uint64_t>(stack.ignoresSeed ? 0 : seed) + static_cast<uint64_t>(stack.seedOffset));
  if (!stack.name.empty()) stream = stream.fork().named(stack.name);
  std::optional<RandomFamily> family;
  for (const SeedingStep& step : stack.seeding) {
    using enum SeedingStep::Action;
    switch (step.action) {
      case Fork: family = stream.fork(); break;
      case Skip: stream.skip(step.number); break;
      case Discard: {
        SeededLayer unused;
        for (int i = 0; i < step.number; ++i) drawLattice(stream, unused);
        break;
      }
      case Draw: drawLattice(stream, layers[step.layer]); break;
      case DrawOctave: {
        if (!family) throw InternalError("an octave is drawn before its family is forked");
        Random octave = family->named("octave_" + std::to_string(step.number));
        drawLattice(octave, layers[step.layer]);
        break;
      }
    }
  }
}

}  // namespace

std::vector<SeededLayer> seedNoise(std::span<const NoiseStack> stacks, int64_t seed) {
  std::vector<SeededLayer> seeded;
  seeded.reserve(std::transform_reduce(stacks.begin(), stacks.end(), size_t{0}, std::plus(),
                                       [](const NoiseStack& stack) { return stack.layers.size(); }));
  for (const NoiseStack& stack : stacks) {
    for (const NoiseLayer& layer : stack.layers) seeded.push_back({.layer = layer});
    seedStack(stack, seed, std::span(seeded).last(stack.layers.size()));
  }
  return seeded;
}

}  // namespace tuff
