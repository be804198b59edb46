#include "runtime/digests.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <functional>
#include <ranges>
#include <string>

namespace tuff {
namespace {

static_assert(std::endian::native == std::endian::little);

using Block = std::array<uint32_t, 16>;

/// Pads as both hashes do, and calls `take` with each block of little-endian words.
template <class Take>
void forEachBlock(std::string_view bytes, uint64_t lengthWord, Take take) {
  std::string padded(bytes);
  padded += '\x80';
  padded.resize((padded.size() + sizeof lengthWord + sizeof(Block) - 1) / sizeof(Block) * sizeof(Block));
  std::memcpy(&padded[padded.size() - sizeof lengthWord], &lengthWord, sizeof lengthWord);
  for (size_t first = 0; first < padded.size(); first += sizeof(Block)) {
    Block block{};
    std::memcpy(block.data(), &padded[first], sizeof block);
    take(block);
  }
}

uint32_t fractionBits(double number) { return static_cast<uint32_t>((number - std::floor(number)) * 0x1p32); }

template <size_t Count>
std::array<uint32_t, Count> rootsOfPrimes(double degree) {
  std::array<uint32_t, Count> words{};
  int prime = 1;
  for (uint32_t& word : words) {
    const auto dividesIt = [&](int divisor) { return prime % divisor == 0; };
    for (++prime; std::ranges::any_of(std::views::iota(2, prime), dividesIt);) ++prime;
    word = fractionBits(std::pow(prime, 1 / degree));
  }
  return words;
}

}  // namespace

std::array<uint8_t, 16> md5(std::string_view bytes) {
  static const auto kSines = [] {
    std::array<uint32_t, 64> sines{};
    for (int i = 0; i < 64; ++i) sines[i] = fractionBits(std::abs(std::sin(i + 1)));
    return sines;
  }();
  constexpr std::array kTurns{7, 12, 17, 22, 5, 9, 14, 20, 4, 11, 16, 23, 6, 10, 15, 21};
  std::array<uint32_t, 4> state{0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};
  forEachBlock(bytes, bytes.size() * 8, [&](const Block& block) {
    std::array<uint32_t, 4> words = state;
#pragma GCC unroll 64
    for (int i = 0; i < 64; ++i) {
      const auto [a, b, c, d] = words;
      const int round = i / 16;
      const uint32_t mixed = std::array{(b & c) | (~b & d), (d & b) | (~d & c), b ^ c ^ d, c ^ (b | ~d)}[round];
      const uint32_t taken = block[std::array{i, 5 * i + 1, 3 * i + 5, 7 * i}[round] % 16];
      words = {d, b + std::rotl(a + mixed + kSines[i] + taken, kTurns[4 * round + i % 4]), b, c};
    }
    std::ranges::transform(state, words, state.begin(), std::plus());
  });
  return std::bit_cast<std::array<uint8_t, 16>>(state);
}

std::array<uint8_t, 32> sha256(std::string_view bytes) {
  using std::rotr;
  static const auto kRounds = rootsOfPrimes<64>(3);
  std::array<uint32_t, 8> state = rootsOfPrimes<8>(2);
  forEachBlock(bytes, __builtin_bswap64(bytes.size() * 8), [&](const Block& block) {
    std::array<uint32_t, 64> schedule{};
    for (size_t i = 0; i < block.size(); ++i) schedule[i] = __builtin_bswap32(block[i]);
    for (size_t i = block.size(); i < schedule.size(); ++i) {
      const uint32_t early = schedule[i - 15];
      const uint32_t late = schedule[i - 2];
      schedule[i] = schedule[i - 16] + (rotr(early, 7) ^ rotr(early, 18) ^ early >> 3) + schedule[i - 7] +
                    (rotr(late, 17) ^ rotr(late, 19) ^ late >> 10);
    }
    std::array<uint32_t, 8> words = state;
    for (size_t i = 0; i < schedule.size(); ++i) {
      const auto [a, b, c, d, e, f, g, h] = words;
      const uint32_t first =
          h + (rotr(e, 6) ^ rotr(e, 11) ^ rotr(e, 25)) + ((e & f) ^ (~e & g)) + kRounds[i] + schedule[i];
      const uint32_t second = (rotr(a, 2) ^ rotr(a, 13) ^ rotr(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
      words = {first + second, a, b, c, d + first, e, f, g};
    }
    std::ranges::transform(state, words, state.begin(), std::plus());
  });
  for (uint32_t& word : state) word = __builtin_bswap32(word);
  return std::bit_cast<std::array<uint8_t, 32>>(state);
}

}  // namespace tuff
