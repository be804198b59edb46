// Blocks, and chunks of them.
#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "runtime/geometry.h"

namespace tuff {

/// A place in a world's list of block states.
using BlockId = uint16_t;
constexpr BlockId kAir = 0;

/// A place in a world's list of biomes.
using BiomeId = uint16_t;

constexpr int kChunkColumns = kChunkWidth * kChunkWidth;

constexpr int columnInChunk(int32_t x, int32_t z) {
  return (z & (kChunkWidth - 1)) * kChunkWidth + (x & (kChunkWidth - 1));
}

struct BlockState {
  enum class Kind : uint8_t { Air, Water, Lava, Hard };

  std::string name;
  std::map<std::string, std::string> properties;

  Kind kind() const;
  /// As in `minecraft:basalt[axis=y]`.
  std::string describe() const;
  static BlockState ofDescription(std::string_view text);
  bool operator==(const BlockState&) const = default;
};

/// Sixteen rows of a chunk.
struct Section {
  /// Each block that is there, and no other.
  std::vector<BlockId> palette;
  /// For each bit of an index into the palette, that bit of each column's rows. There are none for a palette of one.
  std::vector<std::array<uint16_t, kChunkColumns>> planes;

  size_t indexAt(int column, int row) const {
    size_t index = 0;
    for (size_t bit = 0; bit < planes.size(); ++bit) index |= size_t{(planes[bit][column] >> row) & 1U} << bit;
    return index;
  }
  BlockId at(int column, int row) const { return palette[indexAt(column, row)]; }
  uint16_t rowsWith(int column, size_t index) const {
    uint16_t rows = UINT16_MAX;
    for (size_t bit = 0; bit < planes.size(); ++bit) rows &= planes[bit][column] ^ ((index >> bit & 1) - 1);
    return rows;
  }
};

/// The blocks that a caller looks at. Others may be left as the world's stone.
enum class Sight : uint8_t {
  All,
  /// Those with a density above 0 that share a face with one whose density is not, and all air and fluid.
  Exposed,
  /// In each column, the highest hard one and all above it.
  Tops,
};

struct Chunk {
  /// Its lowest corner.
  Position origin;
  std::vector<Section> sections;
  /// For each column, the y above its highest block that is not air, and above its highest that is not fluid either.
  std::array<int32_t, kChunkColumns> worldSurface{};
  std::array<int32_t, kChunkColumns> oceanFloor{};
  /// Whether each block's density is above 0, in as many words for each column as the highest needs, and at least one.
  /// It is empty if the source cannot tell.
  std::vector<uint64_t> solid;
  /// From the surface stage on, for `Sight::All`: for each column of 4 by 4 by 4 cells, from the bottom up.
  std::vector<BiomeId> biomes;

  /// Writes all its rows, from the bottom up.
  void unpackColumn(int column, BlockId* out) const;
  BlockId at(int column, int32_t y) const {
    return sections[(y - origin.y) / kChunkWidth].at(column, (y - origin.y) % kChunkWidth);
  }
};

}  // namespace tuff
