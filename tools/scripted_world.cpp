#include "tools/scripted_world.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

namespace tuff::tools {
namespace {

using frontend::InputError;

/// Writes a chunk's columns to a box of the world's full height.
void unpack(const Chunk& chunk, const Box& box, std::span<uint16_t> out) {
  forEachColumn({chunk.origin.x, kChunkWidth}, {chunk.origin.z, kChunkWidth}, [&](int32_t x, int32_t z) {
    const std::span blocks = out.subspan(box.columnOf(x, z) * box.y.size, box.y.size);
    chunk.unpackColumn(columnInChunk(x, z), blocks.data());
    for (uint16_t& block : blocks) ++block;
  });
}

}  // namespace

void ScriptedWorld::followSeed() {
  if (!seed.update()) return;
  generators_.emplace(engine_, seed.value());
  finders_.emplace(engine_, seed.value());
}

void ScriptedWorld::chunks(int32_t chunkX, int32_t chunkZ, int32_t side, SampleArray& array) {
  const WorldShape& shape = recipe().shape;
  if (side < 1 || (int64_t{std::max(std::abs(chunkX), std::abs(chunkZ))} + side) * kChunkWidth > kFurthestBlock)
    throw InputError({}, fmt::format("the side must be positive, and the blocks within ±{}", kFurthestBlock));
  Box box = shape.chunks(chunkX, chunkZ, side, side);
  box.y.size = shape.height;
  SampleArray::Ids out = array.takeMemory<uint16_t>(box.columns(), box.y.size);
  followSeed();
  engine_.prepareForChunks(/*includesRules=*/false);
  constexpr int32_t kTogether = Generator::kUsualSide;
  const int32_t across = (side + kTogether - 1) / kTogether;
  tbb::parallel_for(0, across * across, [&](int32_t square) {
    poll_();
    const int32_t x = square % across * kTogether;
    const int32_t z = square / across * kTogether;
    generators_.value().local().generate(
        shape.chunks(chunkX + x, chunkZ + z, std::min(kTogether, side - x), std::min(kTogether, side - z)),
        [&](const Chunk& chunk) { unpack(chunk, box, out); });
  });
  array = {{static_cast<size_t>(box.z.size), static_cast<size_t>(box.x.size), static_cast<size_t>(box.y.size)},
           std::move(out)};
}

SampleArray ScriptedWorld::biomes(std::span<const Position> blocks) {
  if (!recipe().biomes) throw InputError({}, "the noise stage has no biomes");
  if (std::ranges::any_of(blocks,
                          [](Position at) { return std::max(std::abs(at.x), std::abs(at.z)) > kFurthestBlock; }))
    throw InputError({}, fmt::format("no coordinate may be beyond {}", kFurthestBlock));
  followSeed();
  constexpr size_t kTogether = 4096;
  SampleArray::Ids out(blocks.size());
  tbb::parallel_for(size_t{0}, blocks.size(), kTogether, [&](size_t first) {
    poll_();
    for (BiomeId biome :
         finders_.value().local().ofBlocks(blocks.subspan(first, std::min(kTogether, blocks.size() - first))))
      out[first++] = biome + 1;
  });
  return {{blocks.size()}, std::move(out)};
}

std::string ScriptedWorld::render(const RenderOptions& options) const {
  if (options.layer == Layer::Biomes && !recipe().biomes) throw InputError({}, "the noise stage has no biomes");
  const MapSource source = options.layer == Layer::Biomes ? biomeLayer(engine_, seed.value(), !options.y)
                                                          : terrainLayer(engine_, seed.value(), options.y, poll_);
  writeMap(options.output, options.area.pixels(options.y.value_or(0)), source, poll_);
  return source.legend ? source.legend() : "";
}

}  // namespace tuff::tools
