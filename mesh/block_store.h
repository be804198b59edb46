#pragma once

#include <functional>

#include "mesh/piece.h"
#include "runtime/recipe.h"

namespace tuff::mesh {

/// The chunks of a region and of the blocks around it.
class BlockStore {
 public:
  /// `generate` is called from any thread. `tints` has one for each of the world's blocks.
  BlockStore(const WorldFacts& world, const Box& blocks, std::vector<Tint> tints,
             const std::function<void(const Box&, const std::function<void(const Chunk&)>&)>& generate);

  /// From this y up, a part and the columns around it have only air, and no density above 0.
  int32_t ceilingOf(const Box& part) const;
  /// That of the world's stone, if the block is not hard.
  Tint groundTintAt(Position block) const;
  Tint tintAt(Position block) const { return tints_[blockAt(block)]; }
  /// Calls `take(y, hard rows, rows that are not air)` for each 16 rows of a column that start below `end`.
  template <class Take>
  void forEachSection(int32_t x, int32_t z, int32_t end, Take take) const {
    const int column = columnInChunk(x, z);
    for (int32_t y = world_.shape.minY; const Section& section : chunks_[placeOf(x, z)].sections) {
      if (y >= end) return;
      uint16_t hard = UINT16_MAX;
      uint16_t filled = UINT16_MAX;
      for (size_t index = 0; index < section.palette.size(); ++index) {
        const BlockState::Kind kind = kinds_[section.palette[index]];
        if (kind == BlockState::Kind::Hard) continue;
        const uint16_t rows = section.rowsWith(column, index);
        hard &= ~rows;
        if (kind == BlockState::Kind::Air) filled &= ~rows;
      }
      take(y, hard, filled);
      y += kChunkWidth;
    }
  }

 private:
  size_t placeOf(int32_t x, int32_t z) const { return chunkArea_.columnOf(x >> 4, z >> 4); }
  BlockId blockAt(Position block) const {
    return chunks_[placeOf(block.x, block.z)].at(columnInChunk(block.x, block.z), block.y);
  }

  const WorldFacts& world_;
  std::vector<Tint> tints_;
  std::vector<BlockState::Kind> kinds_;
  Box chunkArea_;
  std::vector<Chunk> chunks_;
};

}  // namespace tuff::mesh
