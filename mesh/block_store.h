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

  /// That of the world's stone, if the block is not hard.
  Tint groundTintAt(Position block) const;
  Tint tintAt(Position block) const { return tints_[blockAt(block)]; }
  /// For each row of the world, from the bottom up.
  void kindsOfColumn(int32_t x, int32_t z, std::vector<BlockState::Kind>& kinds) const;
  const WorldShape& shape() const { return world_.shape; }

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
