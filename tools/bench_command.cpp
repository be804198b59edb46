#include <fmt/format.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>

#include <random>

#include "tools/commands.h"
#include "tools/counting.h"
#include "tools/meshing.h"
#include "tools/stopwatch.h"

namespace tuff::tools {
namespace {

/// The `points` stage samples this many random blocks of each chunk.
constexpr size_t kPointsPerChunk = 256;

/// One thread's output memory.
class Worker {
 public:
  /// Returns the number of solid blocks among those sampled, or for heights the number of blocks up to them.
  int64_t run(Sampler& sampler, BenchStage stage, const Box& box) {
    switch (stage) {
      case BenchStage::Density:
        values_.resize(box.volume());
        sampler.values(box, values_);
        return countAboveZero(values_);
      case BenchStage::Points: return samplePoints(sampler, box);
      case BenchStage::Solid: return fillSolid(sampler, box);
      default: return findHeights(sampler, box);
    }
  }

 private:
  int64_t fillSolid(Sampler& sampler, const Box& box) {
    masks_.resize(box.columns() * box.wordsPerColumn());
    sampler.solid(box, masks_);
    return countBits(masks_);
  }

  int64_t findHeights(Sampler& sampler, const Box& box) {
    heights_.resize(box.columns());
    sampler.heights(box, heights_);
    int64_t count = 0;
    for (int32_t height : heights_) count += height == kNoHeight ? 0 : height - box.y.origin + 1;
    return count;
  }

  int64_t samplePoints(Sampler& sampler, const Box& box) {
    std::minstd_rand random(static_cast<uint32_t>(box.x.origin) * 31 + static_cast<uint32_t>(box.z.origin));
    const auto pick = [&](const Extent& extent) { return extent[static_cast<int32_t>(random() % extent.size)]; };
    positions_.resize(box.columns() / (size_t{kChunkWidth} * kChunkWidth) * kPointsPerChunk);
    for (Position& position : positions_) position = {pick(box.x), pick(box.y), pick(box.z)};
    values_.resize(positions_.size());
    sampler.points(positions_, values_);
    return countAboveZero(values_);
  }

  std::vector<double> values_;
  std::vector<uint64_t> masks_;
  std::vector<int32_t> heights_;
  std::vector<Position> positions_;
};

Query queryOf(BenchStage stage) {
  return stage == BenchStage::Density ? Query::Values : stage == BenchStage::Points ? Query::Points : Query::Solid;
}

int64_t countNotAir(const Chunk& chunk) {
  int64_t count = 0;
  for (const Section& section : chunk.sections) {
    std::array<uint64_t, kChunkColumns / 4> filled{};
    if (section.palette[0] != kAir) filled.fill(~uint64_t{0});
    for (const auto& plane : section.planes)
      std::ranges::transform(filled, std::bit_cast<decltype(filled)>(plane), filled.begin(), std::bit_or());
    count += countBits(filled);
  }
  return count;
}

struct Figures {
  double compileMs = 0;
  bool isCached = false;
  double seconds = 0;
  int64_t blocks = 0;
};

/// Adjacent chunks are asked for in squares `width` blocks wide, as a region would be. `run` returns a count of blocks.
void timeSquares(const WorldShape& shape, const BenchOptions& options, int32_t width, Figures& figures,
                 const std::function<int64_t(const Box&)>& run) {
  const Stopwatch working;
  const int32_t side = options.side;
  const int32_t together = options.stride == 1 ? width / kChunkWidth : 1;
  const int64_t squares = (side + together - 1) / together;
  std::atomic<int64_t> blocks = 0;
  tbb::parallel_for(int64_t{0}, squares * squares, [&](int64_t square) {
    const auto x = static_cast<int32_t>(square % squares * together);
    const auto z = static_cast<int32_t>(square / squares * together);
    blocks += run(shape.chunks((x - side / 2) * options.stride, (z - side / 2) * options.stride,
                               std::min(together, side - x), std::min(together, side - z)));
  });
  figures.seconds = working.seconds();
  figures.blocks = blocks;
}

Figures timeFunction(const CommonOptions& common, const BenchOptions& options) {
  const Stopwatch waiting;
  Session session(common, queryOf(options.stage));
  Figures figures{waiting.seconds() * 1e3, session.cameFromCache()};
  tbb::enumerable_thread_specific<Worker> workers;
  // The values of a whole tile would not stay in the processor's cache.
  const int32_t width = session.samplers().local().usualWidth() / (options.stage == BenchStage::Density ? 2 : 1);
  timeSquares(session.world().shape, options, width, figures,
              [&](const Box& box) { return workers.local().run(session.samplers().local(), options.stage, box); });
  return figures;
}

Figures timeChunks(const CommonOptions& common, const BenchOptions& options) {
  const Stopwatch waiting;
  const WorldSession session(common, options.stage == BenchStage::Noise ? Reach::Noise : Reach::Surface);
  const bool isCached = session.world->prepareForChunks(/*includesRules=*/true);
  Figures figures{waiting.seconds() * 1e3, isCached};
  ThreadGenerators generators(*session.world, session.seed);
  timeSquares(session.world->facts().shape, options, Sampler::kUsualWidth, figures, [&](const Box& box) {
    int64_t count = 0;
    generators.local().generate(box, [&](const Chunk& chunk) { count += countNotAir(chunk); });
    return count;
  });
  return figures;
}

/// The 16 cells of each chunk at sea level. It counts those that have the source's first biome.
Figures timeBiomes(const CommonOptions& common, const BenchOptions& options) {
  const Stopwatch waiting;
  const WorldSession session(common, Reach::Biomes);
  ThreadBiomeFinders finders(*session.world, session.seed);
  finders.local().ofBlocks(std::array{Position{}});
  Figures figures{waiting.seconds() * 1e3};
  timeSquares(session.world->facts().shape, options, Sampler::kUsualWidth, figures, [&](const Box& box) {
    std::vector<BiomeId> biomes(box.columns() / (size_t{kQuartWidth} * kQuartWidth));
    finders.local().cells->map({box.x.origin >> 2, box.x.size >> 2}, {box.z.origin >> 2, box.z.size >> 2},
                               std::vector(biomes.size(), session.world->facts().seaLevel >> 2), biomes);
    return std::ranges::count(biomes, 0);
  });
  return figures;
}

/// As `mesh` makes it by default, with the generating of its blocks. It counts triangles.
Figures timeMesh(const CommonOptions& common, const BenchOptions& options) {
  if (options.stride != 1) throw UsageError("a mesh's chunks are adjacent, so it takes no --stride");
  const Stopwatch waiting;
  Mesher mesher(common, {.area = {.width = options.side * kChunkWidth, .length = options.side * kChunkWidth}},
                /*compilesAllRules=*/true);
  Figures figures{waiting.seconds() * 1e3};
  const Stopwatch working;
  const std::vector<mesh::Piece> pieces = mesher.run();
  figures.seconds = working.seconds();
  for (const mesh::Piece& piece : pieces) figures.blocks += std::ssize(piece.levels[0]) / 3;
  return figures;
}

}  // namespace

void benchCommand(const CommonOptions& common, const BenchOptions& options) {
  if ((int64_t{options.side / 2} * options.stride + 1) * kChunkWidth > kFurthestBlock) {
    throw UsageError(fmt::format("--side and --stride reach beyond coordinate {}", kFurthestBlock));
  }
  const auto time = options.stage == BenchStage::Biomes                                          ? timeBiomes
                    : options.stage == BenchStage::Mesh                                          ? timeMesh
                    : options.stage == BenchStage::Noise || options.stage == BenchStage::Surface ? timeChunks
                                                                                                 : timeFunction;
  const auto [compileMs, isCached, seconds, blocks] = time(common, options);
  const int64_t chunks = int64_t{options.side} * options.side;
  const double usPerChunk = seconds * 1e6 / static_cast<double>(chunks);

  const int threads = tbb::this_task_arena::max_concurrency();
  if (options.json) {
    fmt::print(
        R"({{"us_per_chunk": {:.2f}, "compile_ms": {:.1f}, "non_air_blocks": {}, "chunks": {}, "threads": {}, "cached": {}}})"
        "\n",
        usPerChunk, compileMs, blocks, chunks, threads, isCached);
  } else {
    fmt::print("{:.1f} us per chunk: {} chunks on {} thread{}, {} {}, {:.0f} ms to load and compile{}\n", usPerChunk,
               chunks, threads, threads == 1 ? "" : "s", blocks,
               options.stage == BenchStage::Biomes ? "cells of the first biome"
               : options.stage == BenchStage::Mesh ? "triangles"
                                                   : "non-air blocks",
               compileMs, isCached ? " (cached)" : "");
  }
}

}  // namespace tuff::tools
