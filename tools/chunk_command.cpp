#include <fmt/format.h>

#include "tools/commands.h"

namespace tuff::tools {

void chunkCommand(const CommonOptions& common, const ChunkOptions& options) {
  constexpr int32_t kFurthestChunk = kCoordinateLimit / kChunkWidth - 1;
  if (std::max(std::abs(options.x), std::abs(options.z)) > kFurthestChunk) {
    throw UsageError(fmt::format("--at: no chunk coordinate may be beyond {}", kFurthestChunk));
  }
  const Session session(common);
  const frontend::World& world = session.world();
  const Box box = world.shape.chunks(options.x, options.z);
  std::vector<uint64_t> solid(box.columns() * box.wordsPerColumn());
  session.compile(Goal::Solid).makeSampler(session.seed())->solid(box, solid);

  for (size_t column = 0; column < box.columns(); ++column) {
    const auto blockAt = [&](int32_t row) -> std::string_view {
      const bool isSolid =
          row < box.y.size && ((solid[column * box.wordsPerColumn() + row / 64] >> (row % 64)) & 1) != 0;
      return isSolid ? std::string_view(world.defaultBlock) : "minecraft:air";
    };
    fmt::print("{} {}", column % kChunkWidth, column / kChunkWidth);
    for (int32_t start = 0, end = 0; start < world.shape.height; start = end) {
      while (end < world.shape.height && blockAt(end) == blockAt(start)) ++end;
      fmt::print(" {}*{}", blockAt(start), end - start);
    }
    fmt::print("\n");
  }
}

}  // namespace tuff::tools
