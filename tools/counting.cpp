#include "tools/counting.h"

#include <bit>

// With baseline x86-64 code, counting a chunk takes a noticeable part of the time of generating it.
// The choice is made before ThreadSanitizer is ready.
#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__)
#define TUFF_FOR_THIS_CPU [[gnu::target_clones("avx2", "default")]]
#else
#define TUFF_FOR_THIS_CPU
#endif

namespace tuff::tools {
namespace {

TUFF_FOR_THIS_CPU size_t aboveZero(std::span<const double> values) {
  size_t count = 0;
  for (double value : values) count += value > 0 ? 1 : 0;
  return count;
}

TUFF_FOR_THIS_CPU size_t bits(std::span<const uint64_t> masks) {
  size_t count = 0;
  for (uint64_t mask : masks) count += std::popcount(mask);
  return count;
}

}  // namespace

size_t countAboveZero(std::span<const double> values) { return aboveZero(values); }
size_t countBits(std::span<const uint64_t> masks) { return bits(masks); }

}  // namespace tuff::tools
