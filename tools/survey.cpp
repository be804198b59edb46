#include "tools/survey.h"

#include <algorithm>

namespace tuff::tools {
namespace {

/// Cuts evenly spaced blocks into runs whose chunks are adjacent, and no more than is usual together.
std::vector<Extent> runsOf(const Extent& blocks) {
  std::vector<Extent> runs;
  for (int32_t i = 0; i < blocks.size; ++i) {
    const int32_t chunk = blocks[i] >> 4;
    const bool joins =
        i > 0 && chunk - (blocks[i - 1] >> 4) <= 1 && chunk - (runs.back().origin >> 4) < ChunkSource::kUsualSide;
    if (joins) {
      ++runs.back().size;
    } else {
      runs.push_back(blocks.slice(i, 1));
    }
  }
  return runs;
}

/// The places among `blocks` of those in a chunk, as an origin and a size.
Extent placesIn(const Extent& blocks, int32_t chunkStart) {
  const auto countBefore = [&](int32_t block) {
    return std::clamp(-floorDivide(blocks.origin - block, blocks.step), 0, blocks.size);
  };
  return {countBefore(chunkStart), countBefore(chunkStart + kChunkWidth) - countBefore(chunkStart)};
}

/// Where each pixel covers whole cells it shows the first of them, and the jitter would be noise.
std::vector<BiomeId> mapBiomes(BiomeFinder& finder, const Extent& xs, const Extent& zs, std::vector<int32_t> heights) {
  if (xs.step % kQuartWidth != 0) {
    std::vector<Position> blocks;
    forEachColumn({0, xs.size}, {0, zs.size},
                  [&](int32_t x, int32_t z) { blocks.push_back({xs[x], heights[blocks.size()], zs[z]}); });
    return finder.ofBlocks(blocks);
  }

  for (int32_t& height : heights) height = nearestCellRow(finder.shape, height >> 2);
  const auto inCells = [](const Extent& blocks) { return Extent{blocks.origin >> 2, blocks.size, blocks.step >> 2}; };
  std::vector<BiomeId> biomes(heights.size());
  finder.cells->map(inCells(xs), inCells(zs), heights, biomes);
  return biomes;
}

}  // namespace

void forEachColumnOfChunks(ChunkSource& generator, const WorldShape& shape, const Box& box, const Poll& poll,
                           const std::function<void(const Chunk&, int32_t, int32_t)>& take) {
  const auto chunksOf = [](const Extent& run) { return (run[run.size - 1] >> 4) - (run.origin >> 4) + 1; };
  for (const Extent& along : runsOf(box.z)) {
    for (const Extent& across : runsOf(box.x)) {
      poll();
      generator.generate(shape.chunks(across.origin >> 4, along.origin >> 4, chunksOf(across), chunksOf(along)),
                         [&](const Chunk& chunk) {
                           forEachColumn(placesIn(box.x, chunk.origin.x), placesIn(box.z, chunk.origin.z),
                                         [&](int32_t x, int32_t z) { take(chunk, x, z); });
                         });
    }
  }
}

void findBlocks(ChunkSource& generator, const WorldShape& shape, const Box& box, std::span<BlockId> out) {
  std::vector<BlockId> column(shape.height);
  forEachColumnOfChunks(
      generator, shape, box, [] {},
      [&](const Chunk& chunk, int32_t x, int32_t z) {
        chunk.unpackColumn(columnInChunk(box.x[x], box.z[z]), column.data());
        std::copy_n(&column[box.y.origin - shape.minY], box.y.size,
                    &out[(static_cast<size_t>(z) * box.x.size + x) * box.y.size]);
      });
}

void BiomeSurveyor::find(const Box& box, bool isFromAbove, std::span<BiomeId> out) {
  std::vector<int32_t> heights;
  for (int32_t row = 0; row < box.y.size; ++row) {
    const std::vector<BiomeId> level =
        isFromAbove ? onGround(box, heights) : mapBiomes(finder_, box.x, box.z, std::vector(box.columns(), box.y[row]));
    for (size_t column = 0; column < level.size(); ++column) out[column * box.y.size + row] = level[column];
  }
}

std::vector<BiomeId> BiomeSurveyor::onGround(const Box& box, std::vector<int32_t>& heights, int32_t ceiling) {
  if (!ground_) ground_ = source_.makeSampler(Query::Solid, seed_);
  const Extent rows = source_.facts().shape.filledRows();
  heights.assign(box.columns(), kNoHeight);
  if (ceiling >= rows.origin) ground_->heights({box.x, rows.slice(0, ceiling - rows.origin + 1), box.z}, heights);
  std::vector<int32_t> tops = heights;
  for (int32_t& top : tops) top = std::max(top, std::min(ceiling, source_.facts().seaLevel - 1));
  return mapBiomes(finder_, box.x, box.z, std::move(tops));
}

std::shared_ptr<PerThread<BiomeSurveyor>> makeSurveyors(const WorldSource& source, int64_t seed) {
  return std::make_shared<PerThread<BiomeSurveyor>>(
      [&source, seed] { return std::make_unique<BiomeSurveyor>(source, seed); });
}

}  // namespace tuff::tools
