#include "runtime/random.h"

#include <array>
#include <bit>
#include <span>
#include <string>

#include "runtime/digests.h"

namespace tuff {
namespace {

constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
constexpr uint64_t kSilverRatio = 0x6A09E667F3BCC909;
constexpr uint64_t kLegacyMultiplier = 0x5DEECE66D;
constexpr int kLegacyBits = 48;
constexpr uint64_t kLegacyMask = (uint64_t{1} << kLegacyBits) - 1;

/// The finaliser of SplitMix64.
uint64_t scramble(uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
  return bits ^ (bits >> 31);
}

uint64_t signExtend(uint32_t bits) { return static_cast<uint64_t>(static_cast<int32_t>(bits)); }

uint64_t readBigEndian(std::span<const uint8_t, 8> bytes) {
  uint64_t word = 0;
  for (uint8_t byte : bytes) word = (word << 8) | byte;
  return word;
}

}  // namespace

Random::Random(RandomAlgorithm algorithm, uint64_t seed) : algorithm_(algorithm) {
  if (algorithm == RandomAlgorithm::Legacy) {
    low_ = (seed ^ kLegacyMultiplier) & kLegacyMask;
  } else {
    *this = Random(scramble(seed ^ kSilverRatio), scramble((seed ^ kSilverRatio) + kGoldenRatio));
  }
}

Random::Random(uint64_t low, uint64_t high) : algorithm_(RandomAlgorithm::Xoroshiro), low_(low), high_(high) {
  // Xoroshiro never leaves the all-zero state.
  if ((low | high) == 0) {
    low_ = kGoldenRatio;
    high_ = kSilverRatio;
  }
}

uint32_t Random::nextLegacyBits(int count) {
  low_ = (low_ * kLegacyMultiplier + 0xB) & kLegacyMask;
  return static_cast<uint32_t>(low_ >> (kLegacyBits - count));
}

uint64_t Random::nextWord() {
  if (algorithm_ == RandomAlgorithm::Legacy) {
    const uint64_t upper = nextLegacyBits(32);
    return (upper << 32) + signExtend(nextLegacyBits(32));
  }
  const uint64_t word = std::rotl(low_ + high_, 17) + low_;
  high_ ^= low_;
  low_ = std::rotl(low_, 49) ^ high_ ^ (high_ << 21);
  high_ = std::rotl(high_, 28);
  return word;
}

uint32_t Random::nextBelow(uint32_t bound) {
  if (algorithm_ == RandomAlgorithm::Xoroshiro) {
    uint64_t product = 0;
    do {
      product = uint64_t{static_cast<uint32_t>(nextWord())} * bound;
      // The first test spares nearly every draw the division.
    } while (static_cast<uint32_t>(product) < bound && static_cast<uint32_t>(product) < (0 - bound) % bound);
    return static_cast<uint32_t>(product >> 32);
  }
  if (std::has_single_bit(bound)) return static_cast<uint32_t>((uint64_t{bound} * nextLegacyBits(31)) >> 31);
  const uint32_t unbiased = (uint32_t{1} << 31) / bound * bound;
  uint32_t draw = 0;
  do {
    draw = nextLegacyBits(31);
  } while (draw >= unbiased);
  return draw % bound;
}

[[gnu::flatten]] void Random::shuffle(std::span<uint8_t> bytes) {
  // The bytes might be the stream itself, for all that the compiler knows, but cannot be this copy.
  Random own = *this;
  for (size_t i = 0; i < bytes.size(); ++i) std::swap(bytes[i], bytes[i + own.nextBelow(bytes.size() - i)]);
  *this = own;
}

double Random::nextDouble() {
  if (algorithm_ == RandomAlgorithm::Xoroshiro) return static_cast<double>(nextWord() >> 11) * 0x1p-53;
  const uint64_t upper = nextLegacyBits(26);
  return static_cast<double>((upper << 27) | nextLegacyBits(27)) * 0x1p-53;
}

float Random::nextFloat() {
  return static_cast<float>(algorithm_ == RandomAlgorithm::Legacy ? nextLegacyBits(24)
                                                                  : static_cast<uint32_t>(nextWord() >> 40)) *
         0x1p-24F;
}

bool Random::nextBool() { return (algorithm_ == RandomAlgorithm::Legacy ? nextLegacyBits(1) : nextWord() & 1) != 0; }

void Random::skip(int draws) {
  for (int i = 0; i < draws; ++i) {
    if (algorithm_ == RandomAlgorithm::Legacy) {
      nextLegacyBits(32);
    } else {
      nextWord();
    }
  }
}

RandomFamily Random::fork() {
  const uint64_t low = nextWord();
  return {algorithm_, low, algorithm_ == RandomAlgorithm::Legacy ? 0 : nextWord()};
}

Random RandomFamily::named(std::string_view name) const {
  if (algorithm_ == RandomAlgorithm::Legacy) {
    // Names are resource ids, which are ASCII.
    const int32_t hash = javaHash(std::u16string(name.begin(), name.end()));
    return {algorithm_, static_cast<uint64_t>(hash) ^ low_};
  }
  const std::array digest = md5(name);
  const std::span bytes(digest);
  return {readBigEndian(bytes.first<8>()) ^ low_, readBigEndian(bytes.last<8>()) ^ high_};
}

Random RandomFamily::at(Position position) const {
  uint64_t hash = signExtend(static_cast<uint32_t>(position.x) * 3129871) ^ signExtend(position.z) * 116129781 ^
                  signExtend(position.y);
  hash = static_cast<uint64_t>(static_cast<int64_t>(hash * hash * 42317861 + hash * 11) >> 16);
  return algorithm_ == RandomAlgorithm::Legacy ? Random(algorithm_, hash ^ low_) : Random(hash ^ low_, high_);
}

[[gnu::flatten]] float RandomFamily::firstFloatAt(Position position) const { return at(position).nextFloat(); }

int32_t javaHash(std::u16string_view text) {
  uint32_t hash = 0;
  for (char16_t unit : text) hash = hash * 31 + unit;
  return static_cast<int32_t>(hash);
}

}  // namespace tuff
