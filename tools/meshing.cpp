#include "tools/meshing.h"

namespace tuff::tools {

mesh::BlockStore storeBlocks(const WorldSource& world, int64_t seed, const Box& blocks, Sight sight) {
  std::vector<mesh::Tint> tints;
  for (const BlockState& block : world.facts().blocks) tints.push_back(tintOf(colourOfState(block)));
  ThreadGenerators generators(world, seed, sight);
  return {world.facts(), blocks, tints,
          [&](const Box& area, const auto& take) { generators.local().generate(area, take); }};
}

}  // namespace tuff::tools
