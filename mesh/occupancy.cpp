#include "mesh/occupancy.h"

#include <functional>

namespace tuff::mesh {
namespace {

/// Along one axis, within a slice of whole steps.
void erodeBy(size_t step, std::span<RowMask> bits) {
  // Each pass reads only what it has not yet written.
  for (size_t i = 0; i + step < bits.size(); ++i) bits[i] &= bits[i + step];
  for (size_t i = bits.size(); i-- > step;) bits[i] &= bits[i - step];
}

/// Leaves a block's bit set only if those of all 26 around it are, as far as they are among the box's words.
void erode(const Box& box, std::span<RowMask> bits) {
  const size_t words = box.wordsPerColumn();
  const size_t line = box.x.size * words;
  erodeBy(line, bits);
  for (size_t first = 0; first < bits.size(); first += line) erodeBy(words, bits.subspan(first, line));
  for (size_t first = 0; first < bits.size(); first += words) {
    RowMask below = ~RowMask{0};
    for (size_t word = first; word < first + words; ++word) {
      const RowMask here = bits[word];
      const RowMask above = word + 1 < first + words ? bits[word + 1] : ~RowMask{0};
      bits[word] = here & (here << 1 | below >> (kMaxRows - 1)) & (here >> 1 | above << (kMaxRows - 1));
      below = here;
    }
  }
}

}  // namespace

std::vector<RowMask> Occupancy::findShores() const {
  std::vector<RowMask> inside = bits_;
  for (size_t i = 0; !region_.isClosed && i < inside.size(); i += words_)
    inside[i] = (inside[i] & ~RowMask{1}) | (inside[i] >> 1 & 1);
  std::vector<RowMask> outside(inside.size());
  std::ranges::transform(inside, outside.begin(), std::bit_not());
  erode(box_, inside);
  erode(box_, outside);
  std::ranges::transform(inside, outside, inside.begin(), [](RowMask a, RowMask b) { return ~(a | b); });
  return inside;
}

}  // namespace tuff::mesh
