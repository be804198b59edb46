#include "frontend/noises.h"

#include <fmt/format.h>

#include <cmath>

#include "frontend/input_limits.h"

namespace tuff::frontend {
namespace {

using enum SeedingStep::Action;

/// The layers, the scale and the declared range, which do not depend on how the noise is seeded.
/// `octaves` receives each layer's octave number.
NormalNoise shape(const NoiseParameters& parameters, std::vector<int>& octaves) {
  const auto count = static_cast<int>(parameters.amplitudes.size());
  double weight = std::ldexp(1, count - 1) / (std::ldexp(1, count) - 1);
  std::vector<NoiseLayer> layers;
  double reach = 0;
  for (int i = 0; i < count; ++i, weight /= 2) {
    const double amplitude = parameters.amplitudes[i];
    if (amplitude == 0) continue;
    octaves.push_back(parameters.firstOctave + i);
    layers.push_back({.frequency = std::ldexp(1, octaves.back()), .amplitude = amplitude, .weight = weight});
    reach += amplitude * 2 * weight;
  }
  const int span = octaves.empty() ? 2 : octaves.back() - octaves.front() + 1;
  const double scale = (1.0 / 6) / (0.1 * (1 + 1.0 / span));
  return {.halves = {{{.layers = layers}, {.layers = layers}}}, .scale = scale, .declaredMax = (reach + reach) * scale};
}

/// Each half has a family of its own, from which each octave is drawn by name.
NormalNoise seededByName(const std::string& id, const NoiseParameters& parameters, RandomAlgorithm algorithm) {
  std::vector<int> octaves;
  NormalNoise noise = shape(parameters, octaves);
  for (size_t half = 0; half < 2; ++half) {
    NoiseStack& stack = noise.halves[half];
    stack.algorithm = algorithm;
    stack.name = id;
    stack.seeding.assign(half + 1, {Fork});
    for (int layer = 0; layer < std::ssize(octaves); ++layer) {
      stack.seeding.push_back({DrawOctave, octaves[layer], layer});
    }
  }
  return noise;
}

/// Both halves come from one stream, each from octave 0 downwards. Octave 0 is drawn although it is unused, and each
/// other absent octave costs as many draws as a lattice usually does.
NormalNoise netherClimate(int seedOffset) {
  constexpr int kFirstOctave = -7;
  constexpr int kDrawsPerLattice = 262;
  std::vector<int> octaves;
  NormalNoise noise = shape({kFirstOctave, {1, 1}}, octaves);
  const SeedingStep unused{Discard, 1};
  const SeedingStep absent{Skip, (-kFirstOctave - 2) * kDrawsPerLattice};
  noise.halves[1].seeding = {unused, absent, {Discard, 2}};
  for (NoiseStack& stack : noise.halves) {
    stack.algorithm = RandomAlgorithm::Legacy;
    stack.seedOffset = seedOffset;
    stack.seeding.insert(stack.seeding.end(), {unused, absent, {Draw, 0, 1}, {Draw, 0, 0}});
  }
  return noise;
}

}  // namespace

NoiseParameters readNoiseParameters(const Document& document) {
  constexpr int kFurthestOctave = 512;
  const JsonCursor root(document);
  NoiseParameters parameters{root["firstOctave"].integer(-kFurthestOctave, kFurthestOctave)};
  for (const JsonCursor& amplitude : root["amplitudes"].list()) parameters.amplitudes.push_back(amplitude.number());
  if (parameters.amplitudes.size() > kMaxOctaves) {
    root["amplitudes"].fail(fmt::format("a noise may have at most {} octaves", kMaxOctaves));
  }
  return parameters;
}

const NormalNoise& Noises::normal(const std::string& id, const Location& user) {
  auto known = made_.find(id);
  if (known == made_.end()) {
    known = made_.emplace(id, make(id, readNoiseParameters(resources_.get(kNoises, id, user)))).first;
  }
  return known->second;
}

NormalNoise Noises::make(const std::string& id, const NoiseParameters& parameters) const {
  if (game_.namesNetherClimate() || algorithm_ == RandomAlgorithm::Legacy) {
    const std::string prefix = game_.namesNetherClimate() ? "minecraft:nether/" : "minecraft:";
    if (id == prefix + "temperature") return netherClimate(0);
    if (id == prefix + "vegetation") return netherClimate(1);
    if (id == "minecraft:offset" && !game_.namesNetherClimate()) return seededByName(id, {0, {0}}, algorithm_);
  }
  return seededByName(id, parameters, algorithm_);
}

NoiseStack Noises::blended(BlendedPart part, double smear) const {
  constexpr int kLimitLayers = 16;
  NoiseStack stack{.algorithm = algorithm_, .name = algorithm_ == RandomAlgorithm::Legacy ? "" : "minecraft:terrain"};
  stack.seeding.push_back({Discard, static_cast<int>(part) * kLimitLayers});
  for (int layer = 0; layer < (part == BlendedPart::Selector ? kLimitLayers / 2 : kLimitLayers); ++layer) {
    const double frequency = std::ldexp(1, -layer);
    stack.layers.push_back({.frequency = frequency, .weight = 1 / frequency, .smear = smear * frequency});
    stack.seeding.push_back({Draw, 0, layer});
  }
  return stack;
}

NoiseStack Noises::endIslands() {
  return {.algorithm = RandomAlgorithm::Legacy, .seeding = {{Skip, 17292}, {Draw}}, .layers = {{}}};
}

}  // namespace tuff::frontend
