#include <atomic>

#include "runtime/arguments.h"
#include "runtime/handles.h"
#include "runtime/seeded_world.h"

namespace tuff {
namespace {

constexpr int32_t kFurthestCell = kFurthestBlock / kQuartWidth;

/// Where the chunks of an area go. Arrays that are not wanted are empty.
class ChunkWriter {
 public:
  ChunkWriter(const tuff_chunk_buffers& buffers, const Box& area, const WorldShape& shape, Reach stage)
      : area_(area), height_(shape.height) {
    const auto room = [&](auto* buffer, size_t each, size_t capacity, const char* name) {
      return roomFor(buffer != nullptr ? area.columns() / kChunkColumns : 0, each, buffer, capacity, name);
    };
    blocks_ = room(buffers.blocks, kChunkColumns * height_, buffers.block_capacity, "blocks");
    worldSurface_ = room(buffers.world_surface, kChunkColumns, buffers.height_capacity, "world_surface");
    oceanFloor_ = room(buffers.ocean_floor, kChunkColumns, buffers.height_capacity, "ocean_floor");
    biomes_ = room(buffers.biomes, kQuartWidth * height_, buffers.biome_capacity, "biomes");
    if (!biomes_.empty() && stage != Reach::Surface) throw BadArgument("only the surface stage gives biomes");
  }

  void operator()(const Chunk& chunk) const {
    const size_t number =
        static_cast<size_t>((chunk.origin.z - area_.z.origin) / kChunkWidth) * (area_.x.size / kChunkWidth) +
        (chunk.origin.x - area_.x.origin) / kChunkWidth;
    for (int column = 0; !blocks_.empty() && column < kChunkColumns; ++column)
      chunk.unpackColumn(column, &blocks_[(number * kChunkColumns + column) * height_]);
    const auto copy = [&](const auto& own, auto all) {
      if (!all.empty()) std::ranges::copy(own, &all[number * own.size()]);
    };
    copy(chunk.worldSurface, worldSurface_);
    copy(chunk.oceanFloor, oceanFloor_);
    copy(chunk.biomes, biomes_);
  }

 private:
  Box area_;
  size_t height_;
  std::span<BlockId> blocks_;
  std::span<int32_t> worldSurface_;
  std::span<int32_t> oceanFloor_;
  std::span<BiomeId> biomes_;
};

/// The view lasts as long as the chunk and `sections`.
tuff_chunk viewOf(const Chunk& chunk, std::vector<tuff_section>& sections) {
  sections.clear();
  for (const auto& [palette, planes] : chunk.sections) {
    sections.push_back({palette.data(), reinterpret_cast<const uint16_t*>(planes.data()),
                        static_cast<int32_t>(palette.size()), static_cast<int32_t>(planes.size())});
  }
  return {
      chunk.origin.x / kChunkWidth, chunk.origin.z / kChunkWidth, sections.data(),
      chunk.worldSurface.data(),    chunk.oceanFloor.data(),      chunk.biomes.empty() ? nullptr : chunk.biomes.data()};
}

/// Calls `sample(positions, results)` on so many at a time that memory does not grow with their number.
template <class T, class Sample>
void forEachBatchOf(const tuff_position* positions, size_t count, int64_t limit, T* results, Sample sample) {
  constexpr size_t kBatch = 4096;
  const std::span all = roomFor(count, 1, positions, count, "the array of positions");
  const std::span out = roomFor(count, 1, results, count, "the array for results");
  for (size_t first = 0; first < count; first += kBatch) {
    const size_t size = std::min(kBatch, count - first);
    sample(positionsOf(all.subspan(first, size), limit), out.subspan(first, size));
  }
}

class SamplerHandle final : public tuff_sampler {
 public:
  SamplerHandle(std::shared_ptr<const RecipeWorld> world, int64_t seed)
      : world_(std::move(world)), seeded_(*world_, seed) {}

  void release() noexcept override { delete this; }

  tuff_status points(const char* function, tuff_view view, const tuff_position* blocks, size_t count, double* values,
                     tuff_error* error) noexcept override {
    return serve(error, [&] {
      if (view != TUFF_VIEW_CHUNK && view != TUFF_VIEW_POINT)
        throw BadArgument("there is no view " + std::to_string(view));
      const Query query = view == TUFF_VIEW_POINT ? Query::Points : Query::ChunkPoints;
      forEachBatchOf(blocks, count, limitOf(query), values,
                     std::bind_front(&SeededWorld::points, &seeded_, seeded_.functionNamed(function), query));
    });
  }

  tuff_status grid(const char* function, const tuff_box* given, double* values, size_t capacity,
                   tuff_error* error) noexcept override {
    return serve(error, [&] {
      const Box box = boxOf(given, kCoordinateLimit);
      seeded_.values(seeded_.functionNamed(function), box,
                     roomFor(box.columns(), box.y.size, values, capacity, "values"));
    });
  }

  tuff_status solid(const char* function, const tuff_box* given, uint64_t* words, size_t capacity,
                    tuff_error* error) noexcept override {
    return serve(error, [&] {
      const Box box = boxOf(given, kCoordinateLimit);
      seeded_.solid(seeded_.functionNamed(function), box,
                    roomFor(box.columns(), box.wordsPerColumn(), words, capacity, "words"));
    });
  }

  tuff_status heights(const char* function, const tuff_box* given, int32_t* heights, size_t capacity,
                      tuff_error* error) noexcept override {
    return serve(error, [&] {
      const Box box = boxOf(given, kCoordinateLimit);
      seeded_.heights(seeded_.functionNamed(function), box, roomFor(box.columns(), 1, heights, capacity, "heights"));
    });
  }

  tuff_status biomes(const tuff_position* blocks, size_t count, uint16_t* biomes, tuff_error* error) noexcept override {
    return serve(error, [&] {
      forEachBatchOf(blocks, count, kFurthestBlock, biomes,
                     [&](std::span<const Position> some, std::span<BiomeId> out) {
                       std::ranges::copy(seeded_.biomes().ofBlocks(some), out.begin());
                     });
    });
  }

  tuff_status biomeCells(const tuff_position* cells, size_t count, uint16_t* biomes,
                         tuff_error* error) noexcept override {
    return serve(error, [&] {
      forEachBatchOf(cells, count, kCoordinateLimit / kQuartWidth, biomes,
                     std::bind_front(&BiomeLookup::points, seeded_.biomes().cells.get()));
    });
  }

  tuff_status biomeGrid(const tuff_box* given, uint16_t* biomes, size_t capacity, tuff_error* error) noexcept override {
    return serve(error, [&] {
      const Box cells = boxOf(given, kFurthestCell);
      seeded_.biomeGrid(cells, roomFor(cells.columns(), cells.y.size, biomes, capacity, "biomes"));
    });
  }

  tuff_status chunks(tuff_stage stage, const tuff_area* given, const tuff_chunk_buffers* buffers,
                     tuff_error* error) noexcept override {
    return serve(error, [&] {
      const WorldShape& shape = world_->facts().shape;
      const Box area = blocksOf(given, shape);
      seeded_.chunks(reachOf(stage), area, ChunkWriter(required(buffers, "buffers"), area, shape, reachOf(stage)));
    });
  }

  tuff_status visitChunks(tuff_stage stage, const tuff_area* area, tuff_visitor visitor, void* context,
                          tuff_error* error) noexcept override {
    return serve(error, [&] {
      required(visitor, "visitor");
      std::vector<tuff_section> sections;
      seeded_.chunks(reachOf(stage), blocksOf(area, world_->facts().shape), [&](const Chunk& chunk) {
        const tuff_chunk view = viewOf(chunk, sections);
        if (visitor(&view, context) != 0) throw StatusError(TUFF_STOPPED, "the visitor asked to stop");
      });
    });
  }

  tuff_status setBeardifier(const tuff_box* given, const double* values, size_t count,
                            tuff_error* error) noexcept override {
    return serve(error, [&] {
      if (given == nullptr) return seeded_.beard().remove();
      const Box box = boxOf(given, kCoordinateLimit);
      if (std::max({box.x.step, box.y.step, box.z.step}) > 1) throw BadArgument("the box must have steps of 1");
      seeded_.beard().fit(box, roomFor(box.columns(), box.y.size, values, count, "values"));
    });
  }

 private:
  template <class Work>
  tuff_status serve(tuff_error* error, Work work) noexcept {
    if (isBusy_.test_and_set(std::memory_order_acquire))
      return report(TUFF_BAD_ARGUMENT, "the sampler is in another call; give each thread its own", error);
    const tuff_status status = guarded(error, work);
    if (status == TUFF_NO_MEMORY || status == TUFF_INTERNAL_ERROR) seeded_.recover();
    isBusy_.clear(std::memory_order_release);
    return status;
  }

  std::shared_ptr<const RecipeWorld> world_;
  SeededWorld seeded_;
  std::atomic_flag isBusy_;
};

}  // namespace

tuff_sampler* makeSamplerHandle(std::shared_ptr<const RecipeWorld> world, int64_t seed) {
  return new SamplerHandle(std::move(world), seed);
}

}  // namespace tuff
