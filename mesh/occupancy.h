#pragma once

#include <algorithm>
#include <bit>
#include <utility>

#include "mesh/piece.h"
#include "runtime/column_bits.h"

namespace tuff::mesh {

/// A block's place in a part and the blocks around it, along x, y and z.
using Place = std::array<int32_t, 3>;

/// Which of the blocks of a part, and of those next to it, are filled.
class Occupancy {
 public:
  Occupancy(const Region& region, const Box& part)
      : region_(region),
        box_{part.x.widened(1), part.y.widened(1), part.z.widened(1)},
        words_(box_.wordsPerColumn()),
        bits_(box_.columns() * words_) {}

  const Box& box() const { return box_; }
  Position blockAt(const Place& place) const { return {box_.x[place[0]], box_.y[place[1]], box_.z[place[2]]}; }
  bool has(const Place& place) const { return (column(place[0], place[2])[place[1] / 64] >> place[1] % 64 & 1) != 0; }

  /// The rows of a column that may be filled: below `top`, and within a closed region.
  std::pair<int32_t, int32_t> rowsOf(int32_t x, int32_t z, int32_t top) const {
    const auto isIn = [](const Extent& axis, int32_t at) { return at >= axis.origin && at < axis[axis.size]; };
    if (region_.isClosed && !(isIn(region_.blocks.x, box_.x[x]) && isIn(region_.blocks.z, box_.z[z]))) return {0, 0};
    const int32_t margin = region_.isClosed ? 1 : 0;
    return {margin, std::clamp(top - box_.y.origin, margin, box_.y.size - margin)};
  }

  /// Fills the rows of a column whose values are above 0.
  void fill(int32_t x, int32_t z, const double* values) {
    using Reals = double __attribute__((vector_size(16)));
    using Words = uint64_t __attribute__((vector_size(16)));
    for (int32_t first = 0; first < box_.y.size; first += 64) {
      const int32_t count = std::min(64, box_.y.size - first);
      Words found{};
      Words bit{1, 2};
      for (int32_t row = first; row + 1 < first + count; row += 2, bit <<= 2)
        found |= std::bit_cast<Words>(Reals{values[row], values[row + 1]} > 0) & bit;
      bits_[firstWordOf(x, z) + first / 64] =
          found[0] | found[1] | uint64_t{values[first + count - 1] > 0} << (count - 1);
    }
  }

  /// Fills the column at a block's x and z from bits that start at `minY`.
  void fill(int32_t blockX, int32_t blockZ, ConstColumnBits bits, int32_t minY) {
    const int32_t x = blockX - box_.x.origin;
    const int32_t z = blockZ - box_.z.origin;
    const auto [first, end] = rowsOf(x, z, kCoordinateLimit);
    for (size_t word = 0; word < words_; ++word) {
      bits_[firstWordOf(x, z) + word] =
          rowsFrom(bits, box_.y.origin - minY + static_cast<int>(word) * kMaxRows) & rowsBetween(first, end, word);
    }
  }

  /// A bit for each block that differs from any of the 26 around it, but for changes that belong to no part.
  std::vector<RowMask> findShores() const;

  /// The number of places that differ from the next along an axis, or a little more.
  size_t countChanges() const {
    size_t count = 0;
    forEachColumn({0, box_.x.size - 1}, {0, box_.z.size - 1}, [&](int32_t x, int32_t z) {
      for (size_t word = 0; word < words_; ++word) {
        for (int axis = 0; axis < 3; ++axis) {
          if (const RowMask changes = column(x, z)[word] ^ nextAlong(axis, x, z, word)) count += std::popcount(changes);
        }
      }
    });
    return count + count / 16;
  }

  /// Calls `take(place, axis)` for each place with this z that differs from the next along that axis. Each such pair
  /// belongs to one part: that of the first, or if that is outside a closed region, of the second. Pairs are
  /// left out if `hidden`, which has the same box, fills either.
  template <class Take>
  void forEachChange(int32_t z, const Occupancy* hidden, Take take) const {
    const auto isFirst = [&](const Extent& own, const Extent& all) { return region_.isClosed && own[1] == all.origin; };
    if (z == 0 && !isFirst(box_.z, region_.blocks.z)) return;
    for (int32_t x = isFirst(box_.x, region_.blocks.x) ? 0 : 1; x + 1 < box_.x.size; ++x) {
      for (size_t word = 0; word < words_; ++word) {
        // Each axis has code of its own, in which places stay in registers.
        const auto takeAlong = [&](auto axis) {
          if ((x == 0 && axis != 0) || (z == 0 && axis != 2)) return;
          uint64_t changes = column(x, z)[word] ^ nextAlong(axis, x, z, word);
          if (hidden != nullptr) changes &= ~(hidden->column(x, z)[word] | hidden->nextAlong(axis, x, z, word));
          for (; changes != 0; changes &= changes - 1) {
            const int32_t y = static_cast<int32_t>(64 * word) + std::countr_zero(changes);
            if ((y > 0 || (region_.isClosed && axis == 1)) && y + 1 < box_.y.size) take(Place{x, y, z}, axis);
          }
        };
        takeAlong(std::integral_constant<int, 0>());
        takeAlong(std::integral_constant<int, 1>());
        takeAlong(std::integral_constant<int, 2>());
      }
    }
  }

  /// Where the lowest corner of a block is in the mesh.
  Vector cornerOf(const Place& place) const {
    const auto [x, y, z] = blockAt(place);
    return {static_cast<float>(x - region_.origin.x), static_cast<float>(y - region_.origin.y),
            static_cast<float>(z - region_.origin.z)};
  }

 private:
  size_t firstWordOf(int32_t x, int32_t z) const { return (static_cast<size_t>(z) * box_.x.size + x) * words_; }
  const uint64_t* column(int32_t x, int32_t z) const { return &bits_[firstWordOf(x, z)]; }

  /// A word of a column, for the places one further along an axis.
  uint64_t nextAlong(int axis, int32_t x, int32_t z, size_t word) const {
    if (axis != 1) return (axis == 0 ? column(x + 1, z) : column(x, z + 1))[word];
    return column(x, z)[word] >> 1 | (word + 1 < words_ ? column(x, z)[word + 1] << 63 : 0);
  }

  const Region& region_;
  Box box_;
  size_t words_;
  std::vector<uint64_t> bits_;
};

/// Adds the square across an axis whose corners `vertexAt` gives, each from a step of 0 or 1 along the other two.
template <int Axis, class VertexAt>
void addQuad(Piece& piece, bool facesForward, VertexAt vertexAt) {
  const auto corner = [&](int32_t first, int32_t second) {
    Place step{};
    step[(Axis + 1) % 3] = first;
    step[(Axis + 2) % 3] = second;
    return vertexAt(step);
  };
  const int32_t turn = facesForward ? 1 : 0;
  const std::array<uint32_t, 4> corners{corner(0, 0), corner(turn, 1 - turn), corner(1, 1), corner(1 - turn, turn)};
  piece.levels[0].insert(piece.levels[0].end(),
                         {corners[0], corners[1], corners[2], corners[0], corners[2], corners[3]});
}

}  // namespace tuff::mesh
