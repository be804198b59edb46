#include <fmt/format.h>

#include "tools/commands.h"
#include "tools/position_input.h"

namespace tuff::tools {

void biomeCommand(const CommonOptions& common, const BiomeOptions& options) {
  const WorldSession session(common, Reach::Biomes);
  const std::span<const std::string> names = session.world->biomeNames();
  BiomeFinder finder(*session.world, session.seed);
  forEachBatch(options.positions, kFurthestBlock, [&](std::span<const Position> batch) {
    for (BiomeId biome : finder.ofBlocks(batch)) fmt::print("{}\n", names[biome]);
  });
}

}  // namespace tuff::tools
