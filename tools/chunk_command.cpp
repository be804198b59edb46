#include <fmt/format.h>

#include <ranges>

#include "frontend/json_writer.h"
#include "tools/commands.h"

namespace tuff::tools {
namespace {

/// A line for each column. `nameAt` takes a column and a row.
template <class NameAt>
void printRuns(const WorldShape& shape, NameAt nameAt) {
  for (int column = 0; column < kChunkColumns; ++column) {
    fmt::print("{} {}", column % kChunkWidth, column / kChunkWidth);
    for (int32_t start = 0, end = 0; start < shape.height; start = end) {
      while (end < shape.height && nameAt(column, end) == nameAt(column, start)) ++end;
      fmt::print(" {}*{}", nameAt(column, start), end - start);
    }
    fmt::print("\n");
  }
}

void printSolid(const CommonOptions& common, const ChunkOptions& options) {
  Session session(common, Query::Solid);
  const frontend::World& world = session.world();
  const Box box = world.shape.chunks(options.x, options.z);
  std::vector<uint64_t> solid(box.columns() * box.wordsPerColumn());
  session.samplers().local().solid(box, solid);
  printRuns(world.shape, [&](int column, int32_t row) -> std::string_view {
    const bool isSolid = row < box.y.size && hasRow(std::span(solid).subspan(column * box.wordsPerColumn()), row);
    return isSolid ? std::string_view(world.defaultBlock) : "minecraft:air";
  });
}

template <class Range, class Convert>
frontend::Json listOf(const Range& range, Convert convert) {
  std::vector<frontend::Json> items;
  for (const auto& item : range) items.push_back(convert(item));
  return frontend::json::list(std::move(items));
}

frontend::Json jsonOf(const Chunk& chunk, const WorldSource& world) {
  namespace json = frontend::json;
  int32_t y = chunk.origin.y;
  const auto section = [&](const Section& blocks) {
    frontend::Json object = json::object({{"y", json::number(std::exchange(y, y + kChunkWidth))},
                                          {"palette", listOf(blocks.palette, [&](BlockId block) {
                                             return json::string(world.facts().blocks[block].describe());
                                           })}});
    if (blocks.palette.size() == 1) return object;
    json::set(object, "blocks", listOf(std::views::iota(0, kChunkColumns * kChunkWidth), [&](int block) {
                return json::number(static_cast<double>(blocks.indexAt(block % kChunkColumns, block / kChunkColumns)));
              }));
    return object;
  };
  frontend::Json all = json::object({{"x", json::number(chunk.origin.x)},
                                     {"z", json::number(chunk.origin.z)},
                                     {"sections", listOf(chunk.sections, section)},
                                     {"world_surface", listOf(chunk.worldSurface, json::number)},
                                     {"ocean_floor", listOf(chunk.oceanFloor, json::number)}});
  if (hasBiomes(world.facts().reach))
    json::set(all, "biomes",
              listOf(chunk.biomes, [&](BiomeId biome) { return json::string(world.biomeNames()[biome]); }));
  return all;
}

}  // namespace

void chunkCommand(const CommonOptions& common, const ChunkOptions& options) {
  const bool isSolid = options.stage == Reach::Solid;
  const int32_t furthest = (isSolid ? kCoordinateLimit : kFurthestBlock) / kChunkWidth - 1;
  if (std::max(std::abs(options.x), std::abs(options.z)) > furthest) {
    throw UsageError(fmt::format("--at: no chunk coordinate may be beyond {}", furthest));
  }
  if (isSolid && options.json) throw UsageError("--json needs --stage noise or --stage surface");
  if (isSolid) return printSolid(common, options);
  const WorldSession session(common, options.stage);
  session.world->prepareForChunks(/*includesRules=*/false);
  const WorldFacts& world = session.world->facts();
  session.world->makeGenerator(session.seed)
      ->generate(world.shape.chunks(options.x, options.z), [&](const Chunk& chunk) {
        if (options.json) return fmt::print("{}", frontend::writeJson(jsonOf(chunk, *session.world)));
        printRuns(world.shape, [&](int column, int32_t row) -> std::string_view {
          return world.blocks[chunk.at(column, chunk.origin.y + row)].name;
        });
      });
}

}  // namespace tuff::tools
