#include "mesh/block_store.h"

#include <tbb/parallel_for_each.h>

#include "runtime/generator.h"

namespace tuff::mesh {

namespace {

Extent chunksAround(const Extent& axis) { return {axis[-1] >> 4, (axis[axis.size] >> 4) - (axis[-1] >> 4) + 1}; }

}  // namespace

BlockStore::BlockStore(const WorldFacts& world, const Box& blocks, std::vector<Tint> tints,
                       const std::function<void(const Box&, const std::function<void(const Chunk&)>&)>& generate)
    : world_(world), tints_(std::move(tints)) {
  for (const BlockState& block : world.blocks) kinds_.push_back(block.kind());
  chunkArea_ = {chunksAround(blocks.x), {}, chunksAround(blocks.z)};
  chunks_.resize(chunkArea_.columns());
  tbb::parallel_for_each(squaresOf(chunkArea_, ChunkSource::kUsualSide), [&](const Box& square) {
    generate(world.shape.chunks(square.x.origin, square.z.origin, square.x.size, square.z.size),
             [&](const Chunk& chunk) { chunks_[placeOf(chunk.origin.x, chunk.origin.z)] = chunk; });
  });
}

int32_t BlockStore::ceilingOf(const Box& part) const {
  int32_t ceiling = world_.shape.minY;
  forEachColumn(chunksAround(part.x), chunksAround(part.z), [&](int32_t x, int32_t z) {
    const Chunk& chunk = chunks_[chunkArea_.columnOf(x, z)];
    ceiling = std::max({ceiling, chunk.solidCeiling, std::ranges::max(chunk.worldSurface)});
  });
  return ceiling;
}

Tint BlockStore::groundTintAt(Position block) const {
  const BlockId id = blockAt({block.x, std::max(block.y, world_.shape.minY), block.z});
  return tints_[kinds_[id] == BlockState::Kind::Hard ? id : world_.stone];
}

}  // namespace tuff::mesh
