#include "mesh/block_store.h"

#include <tbb/parallel_for_each.h>

#include "runtime/generator.h"

namespace tuff::mesh {

namespace {

Extent chunksNear(const Extent& axis) { return {axis[-1] >> 4, (axis[axis.size] >> 4) - (axis[-1] >> 4) + 1}; }

using SectionRows = std::array<uint16_t, kChunkColumns>;

/// Takes one of a section's blocks out of each column's rows.
void leaveOut(const Section& section, size_t index, SectionRows& rows) {
  SectionRows others{};
  for (size_t bit = 0; bit < section.planes.size(); ++bit) {
    const uint16_t own = (index >> bit & 1) != 0 ? UINT16_MAX : 0;
    for (int column = 0; column < kChunkColumns; ++column) others[column] |= section.planes[bit][column] ^ own;
  }
  for (int column = 0; column < kChunkColumns; ++column) rows[column] &= others[column];
}

}  // namespace

BlockStore::BlockStore(const WorldFacts& world, const Box& blocks, std::vector<Tint> tints,
                       const std::function<void(const Box&, const std::function<void(const Chunk&)>&)>& generate)
    : world_(world), tints_(std::move(tints)) {
  for (const BlockState& block : world.blocks) {
    groundTints_.push_back(tints_[block.kind() == BlockState::Kind::Hard ? kinds_.size() : world.stone]);
    kinds_.push_back(block.kind());
  }
  chunkArea_ = {chunksNear(blocks.x), {}, chunksNear(blocks.z)};
  chunks_.resize(chunkArea_.columns());
  tbb::parallel_for_each(squaresOf(chunkArea_, ChunkSource::kUsualSide), [&](const Box& square) {
    const Box all = world.shape.chunks(square.x.origin, square.z.origin, square.x.size, square.z.size);
    generate({all.x.overlap(blocks.x.widened(1)), all.y, all.z.overlap(blocks.z.widened(1))},
             [&](const Chunk& chunk) { chunks_[placeOf(chunk.origin.x, chunk.origin.z)] = chunk; });
  });
}

int32_t BlockStore::ceilingOf(const Box& part) const {
  int32_t ceiling = world_.shape.minY;
  forEachColumn(chunksNear(part.x), chunksNear(part.z), [&](int32_t x, int32_t z) {
    const Chunk& chunk = chunks_[chunkArea_.columnOf(x, z)];
    const int32_t rows =
        chunk.solid.empty() ? world_.shape.height : highestRowOf(chunk.solid, chunk.solid.size() / kChunkColumns) + 1;
    ceiling = std::max({ceiling, world_.shape.minY + rows, std::ranges::max(chunk.worldSurface)});
  });
  return ceiling;
}

/// Calls `visit(chunk, xs, zs)` with the columns of each that are in the box.
template <class Visit>
void BlockStore::forEachChunk(const Box& box, Visit visit) const {
  for (const Box& whole : squaresOf(chunksAround(box), kChunkWidth))
    visit(chunks_[placeOf(whole.x.origin, whole.z.origin)], whole.x.overlap(box.x), whole.z.overlap(box.z));
}

void BlockStore::findBlocks(Occupancy& hard, Occupancy& filled) const {
  const Box& box = hard.box();
  const size_t sections =
      roundUp(std::clamp(box.y[box.y.size] - world_.shape.minY, 1, world_.shape.height), kChunkWidth) / kChunkWidth;
  std::array<ChunkBits, 2> bits;
  forEachChunk(box, [&](const Chunk& chunk, const Extent& xs, const Extent& zs) {
    for (ChunkBits& some : bits) some.reset(roundUp(sections * kChunkWidth, kMaxRows) / kMaxRows);
    for (size_t number = 0; number < sections; ++number) {
      const size_t row = number * kChunkWidth;
      const Section& section = chunk.sections[number];
      SectionRows hardRows{};
      hardRows.fill(UINT16_MAX);
      SectionRows filledRows = hardRows;
      for (size_t index = 0; index < section.palette.size(); ++index) {
        if (kinds_[section.palette[index]] != BlockState::Kind::Hard) leaveOut(section, index, hardRows);
        if (kinds_[section.palette[index]] == BlockState::Kind::Air) leaveOut(section, index, filledRows);
      }
      forEachColumn(xs, zs, [&](int32_t x, int32_t z) {
        const int column = columnInChunk(x, z);
        bits[0][column][row / kMaxRows] |= RowMask{hardRows[column]} << row % kMaxRows;
        bits[1][column][row / kMaxRows] |= RowMask{filledRows[column]} << row % kMaxRows;
      });
    }
    forEachColumn(xs, zs, [&](int32_t x, int32_t z) {
      hard.fill(x, z, bits[0][columnInChunk(x, z)], world_.shape.minY);
      filled.fill(x, z, bits[1][columnInChunk(x, z)], world_.shape.minY);
    });
  });
}

bool BlockStore::findSolid(Occupancy& solid) const {
  if (chunks_[0].solid.empty()) return false;
  forEachChunk(solid.box(), [&](const Chunk& chunk, const Extent& xs, const Extent& zs) {
    const size_t words = chunk.solid.size() / kChunkColumns;
    forEachColumn(xs, zs, [&](int32_t x, int32_t z) {
      solid.fill(x, z, std::span(chunk.solid).subspan(columnInChunk(x, z) * words, words), world_.shape.minY);
    });
  });
  return true;
}

Tint BlockStore::groundTintAt(Position block) const {
  return groundTints_[blockAt({block.x, std::max(block.y, world_.shape.minY), block.z})];
}

}  // namespace tuff::mesh
