#pragma once

#include <functional>

#include "mesh/occupancy.h"
#include "runtime/recipe.h"

namespace tuff::mesh {

/// The chunks of a region and of the blocks around it.
class BlockStore {
 public:
  /// `generate` is as `ChunkSource::generateColumns`, and is called from any thread. `tints` has one for each of the
  /// world's blocks.
  BlockStore(const WorldFacts& world, const Box& blocks, std::vector<Tint> tints,
             const std::function<void(const Box&, const std::function<void(const Chunk&)>&)>& generate);

  /// From this y up, a part and the columns around it have only air, and no density above 0.
  int32_t ceilingOf(const Box& part) const;
  /// That of the world's stone, if the block is not hard.
  Tint groundTintAt(Position block) const;
  Tint tintAt(Position block) const { return tints_[blockAt(block)]; }
  /// Fills in the blocks that are hard, and those that are not air.
  void findBlocks(Occupancy& hard, Occupancy& filled) const;
  /// Fills in those whose density is above 0, if the chunks tell.
  bool findSolid(Occupancy& solid) const;

 private:
  template <class Visit>
  void forEachChunk(const Box& box, Visit visit) const;
  size_t placeOf(int32_t x, int32_t z) const { return chunkArea_.columnOf(x >> 4, z >> 4); }
  BlockId blockAt(Position block) const {
    return chunks_[placeOf(block.x, block.z)].at(columnInChunk(block.x, block.z), block.y);
  }

  const WorldFacts& world_;
  std::vector<Tint> tints_;
  std::vector<Tint> groundTints_;
  std::vector<BlockState::Kind> kinds_;
  Box chunkArea_;
  std::vector<Chunk> chunks_;
};

}  // namespace tuff::mesh
