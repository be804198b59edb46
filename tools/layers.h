// What pictures can show. All that is passed by reference must outlive the result.
#pragma once

#include "tools/map_writer.h"
#include "tools/session.h"

namespace tuff::tools {

/// From above: the solid ground, coloured by its height.
MapSource heightLayer(ThreadSamplers& solid, const frontend::World& world);
/// From above: the top block of each column, or the highest up to `y`, seen through any fluid.
MapSource terrainLayer(const WorldSource& source, int64_t seed, std::optional<int32_t> y, const Poll& poll = [] {});
/// From above: the ground's own heights, in the colours of its biomes. Unlike terrain, it costs by the pixel.
MapSource overviewLayer(const WorldSource& source, int64_t seed, std::optional<int32_t> y);

/// At each block, or from above on the ground or the sea. The legend has a line for each biome, the commonest first.
MapSource biomeLayer(const WorldSource& source, int64_t seed, bool isFromAbove);
/// At each block: what is there. Air is sky above the ground, and dark within it.
MapSource blockLayer(const WorldSource& source, int64_t seed);
/// At each block: whether it is solid.
MapSource solidLayer(ThreadSamplers& solid, const frontend::World& world);

/// Grey where two pictures are the same. The second is red where it is higher, blue where lower, and else yellow.
MapSource differenceLayer(MapSource first, MapSource second);

}  // namespace tuff::tools
