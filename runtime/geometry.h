// Block positions, boxes of them, and the cells that interpolation divides them into.
#pragma once

#include <algorithm>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace tuff {

/// No coordinate may be larger in magnitude. The game's worlds end at 30,000,000.
constexpr int32_t kCoordinateLimit = 1'000'000'000;
constexpr int32_t kChunkWidth = 16;
/// The width of the columns that `flat_cache` holds one value for.
constexpr int32_t kQuartWidth = 4;

/// The greatest multiple of `size` that is not above `coordinate`.
constexpr int32_t roundDown(int32_t coordinate, int32_t size) {
  const int32_t remainder = coordinate % size;
  return coordinate - (remainder < 0 ? remainder + size : remainder);
}

constexpr int32_t floorDivide(int32_t coordinate, int32_t size) {
  return coordinate / size - (coordinate % size < 0 ? 1 : 0);
}

/// How many blocks a coordinate is from the start of its cell.
constexpr int32_t cellOffset(int32_t coordinate, int32_t size) { return coordinate - roundDown(coordinate, size); }

struct Position {
  int32_t x = 0;
  int32_t y = 0;
  int32_t z = 0;

  auto operator<=>(const Position&) const = default;
};

/// Evenly spaced coordinates along one axis.
struct Extent {
  int32_t origin = 0;
  int32_t size = 1;
  int32_t step = 1;

  int32_t operator[](int32_t index) const { return static_cast<int32_t>(origin + int64_t{index} * step); }
  /// Up to `count` of the coordinates, starting with number `first`.
  Extent slice(int32_t first, int32_t count) const {
    return {(*this)[first], count < size - first ? count : size - first, step};
  }
  /// These two are for steps of 1. An overlap may be empty.
  Extent overlap(const Extent& other) const {
    const int32_t first = std::max(origin, other.origin);
    return {first, std::max(0, std::min(origin + size, other.origin + other.size) - first)};
  }
  /// With a margin on each side, and then out to multiples of `grain`.
  Extent widened(int32_t margin, int32_t grain = 1) const {
    const int32_t first = roundDown(origin - margin, grain);
    return {first, roundDown(origin + size + margin - 1, grain) + grain - first};
  }
  bool isValid() const {
    return size > 0 && step > 0 && origin >= -kCoordinateLimit && origin + int64_t{size - 1} * step <= kCoordinateLimit;
  }
  bool operator==(const Extent&) const = default;
};

/// Results are laid out by column, x before z, and bottom up within a column.
struct Box {
  Extent x;
  Extent y;
  Extent z;

  size_t columns() const { return static_cast<size_t>(x.size) * z.size; }
  size_t volume() const { return columns() * y.size; }
  /// For a box with steps of 1.
  size_t columnOf(int32_t blockX, int32_t blockZ) const {
    return static_cast<size_t>(blockZ - z.origin) * x.size + (blockX - x.origin);
  }
  /// The 64-bit words that hold one bit for each block of a column.
  size_t wordsPerColumn() const { return (static_cast<size_t>(y.size) + 63) / 64; }
  bool isValid() const { return x.isValid() && y.isValid() && z.isValid(); }
};

/// From the least to the greatest coordinate of one or more positions.
inline Extent extentOf(std::span<const Position> positions, int32_t Position::* axis) {
  const auto [least, greatest] = std::ranges::minmax(positions, {}, axis);
  return {least.*axis, greatest.*axis - least.*axis + 1};
}

/// For extents with steps of 1.
template <class Visit>
void forEachColumn(const Extent& xs, const Extent& zs, Visit visit) {
  for (int32_t z = zs.origin; z < zs.origin + zs.size; ++z) {
    for (int32_t x = xs.origin; x < xs.origin + xs.size; ++x) visit(x, z);
  }
}

/// Cuts a box into pieces of up to so many columns each way, by z and then x.
inline std::vector<Box> squaresOf(const Box& box, int32_t side) {
  std::vector<Box> squares;
  for (int32_t z = 0; z < box.z.size; z += side) {
    for (int32_t x = 0; x < box.x.size; x += side)
      squares.push_back({box.x.slice(x, side), box.y, box.z.slice(z, side)});
  }
  return squares;
}

struct CellShape {
  int32_t width = 4;
  int32_t height = 8;

  auto operator<=>(const CellShape&) const = default;
};

}  // namespace tuff
