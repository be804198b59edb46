#include "tools/layers.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <numeric>

namespace tuff::tools {
namespace {

constexpr float kLandRelief = 0.42F;
constexpr float kSeaRelief = 0.1F;

class BlockPainter {
 public:
  BlockPainter(const WorldFacts& world, std::optional<int32_t> y)
      : blocks_(world.blocks), minY_(world.shape.minY), maxY_(y.value_or(INT32_MAX)) {
    constexpr int32_t kDarkestDepth = 40;
    for (const BlockState& block : world.blocks) {
      const bool isFluid = block.kind() == BlockState::Kind::Water || block.kind() == BlockState::Kind::Lava;
      std::vector<Colour>& byDepth = colours_.emplace_back();
      for (int32_t depth = 0; depth <= (isFluid ? kDarkestDepth : 0); ++depth)
        byDepth.push_back(isFluid ? colourOfFluid(block.name, depth) : colourOfBlock(block.name));
    }
  }

  Spot paint(const Chunk& chunk, int column) const {
    const auto descend = [&](int32_t above, bool passesFluids) {
      int32_t y = std::max(minY_ - 1, std::min(above - 1, maxY_));
      const auto passes = [&](BlockState::Kind kind) {
        return kind == BlockState::Kind::Air || (passesFluids && kind != BlockState::Kind::Hard);
      };
      while (y >= minY_ && y < above - 1 && passes(blocks_[chunk.at(column, y)].kind())) --y;
      return y;
    };
    const int32_t top = descend(chunk.worldSurface[column], /*passesFluids=*/false);
    const int32_t floor = descend(chunk.oceanFloor[column], /*passesFluids=*/true);
    const Colour& ground = floor < minY_ ? kVoidColour : colours_[chunk.at(column, floor)][0];
    if (top == floor) return {ground, floor < minY_ ? kNoHeight : floor, kLandRelief};
    const std::vector<Colour>& byDepth = colours_[chunk.at(column, top)];
    const Colour& fluid = byDepth[std::min<size_t>(top - floor - 1, byDepth.size() - 1)];
    return {blend(ground, fluid, std::min(1.0F, 0.6F + 0.06F * static_cast<float>(top - floor))), floor, kSeaRelief};
  }

 private:
  std::span<const BlockState> blocks_;
  int32_t minY_;
  int32_t maxY_;
  std::vector<std::vector<Colour>> colours_;
};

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

void renderHeights(ThreadSamplers& samplers, const frontend::World& world, const MapOptions& options,
                   const Poll& poll) {
  const int32_t minY = world.shape.minY;
  const int32_t shore = world.defaultFluid == "minecraft:air" ? minY : std::max(minY, world.seaLevel - 1);
  // From one below the world's floor, which stands for the void.
  std::vector<Colour> colours;
  for (int32_t y = minY - 1; y < minY + world.shape.height; ++y) {
    colours.push_back(y >= shore      ? colourOfLand(world.defaultBlock, y - shore)
                      : shore == minY ? kVoidColour
                                      : colourOfFluid(world.defaultFluid, shore - 1 - y));
  }
  const auto survey = [&](const Extent& xs, const Extent& zs, std::span<Spot> spots) {
    poll();
    std::vector<int32_t> heights(spots.size());
    samplers.local().heights({xs, world.shape.filledRows(), zs}, heights);
    std::ranges::transform(heights, spots.begin(), [&](int32_t height) {
      return Spot{colours[std::max(height, minY - 1) - minY + 1], height, height >= shore ? kLandRelief : kSeaRelief};
    });
  };
  writeMap(options, {survey});
}

void renderTerrain(const WorldSource& source, int64_t seed, std::optional<int32_t> y, const MapOptions& options,
                   const Poll& poll) {
  source.prepareForChunks(/*includesRules=*/false);
  const BlockPainter painter(source.facts(), y);
  ThreadGenerators generators(source, seed);
  const auto survey = [&](const Extent& xs, const Extent& zs, std::span<Spot> spots) {
    const auto paint = [&](const Chunk& chunk) {
      forEachColumn(placesIn(xs, chunk.origin.x), placesIn(zs, chunk.origin.z), [&](int32_t x, int32_t z) {
        spots[z * xs.size + x] = painter.paint(chunk, columnInChunk(xs[x], zs[z]));
      });
    };
    const auto chunksOf = [](const Extent& run) { return (run[run.size - 1] >> 4) - (run.origin >> 4) + 1; };
    for (const Extent& along : runsOf(zs)) {
      for (const Extent& across : runsOf(xs)) {
        poll();
        generators.local().generate(
            source.facts().shape.chunks(across.origin >> 4, along.origin >> 4, chunksOf(across), chunksOf(along)),
            paint);
      }
    }
  };
  writeMap(options, {survey});
}

std::string renderBiomes(const WorldSource& source, int64_t seed, std::optional<int32_t> y, const MapOptions& options,
                         const Poll& poll) {
  const WorldFacts& world = source.facts();
  const std::span<const std::string> names = source.biomeNames();
  std::vector<Colour> colours;
  for (const std::string& name : names) colours.push_back(colourOfBiome(name));
  std::vector<std::atomic<int64_t>> counts(names.size());
  ThreadBiomeFinders finders(source, seed);
  ThreadSamplers ground([&] { return source.makeSampler(Query::Solid, seed); });

  const auto survey = [&](const Extent& xs, const Extent& zs, std::span<Spot> spots) {
    poll();
    std::vector<int32_t> heights(spots.size(), kNoHeight);
    if (!y) ground.local().heights({xs, world.shape.filledRows(), zs}, heights);
    for (int32_t& height : heights) height = y.value_or(std::max(height, world.seaLevel - 1));
    std::vector<int64_t> found(names.size());
    for (size_t i = 0; BiomeId biome : mapBiomes(finders.local(), xs, zs, heights)) {
      spots[i++] = {colours[biome]};
      ++found[biome];
    }
    for (size_t biome = 0; biome < found.size(); ++biome) counts[biome] += found[biome];
  };
  const auto legend = [&] {
    std::vector<size_t> order(names.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](size_t biome) { return counts[biome].load(); });
    const double total = std::accumulate(counts.begin(), counts.end(), 0.0,
                                         [](double sum, int64_t count) { return sum + static_cast<double>(count); });
    std::string text;
    for (size_t biome : order) {
      const auto channel = [&](size_t i) { return static_cast<int>(colours[biome][i]); };
      if (counts[biome] > 0)
        text += fmt::format("#{:02x}{:02x}{:02x} {:5.1f}% {}\n", channel(0), channel(1), channel(2),
                            100 * static_cast<double>(counts[biome]) / total, names[biome]);
    }
    return text;
  };
  writeMap(options, {survey, legend});
  return legend();
}

}  // namespace tuff::tools
