// What maps can show. `poll` is called from any thread between pieces of work, and may throw to stop it.
#pragma once

#include "tools/map_writer.h"
#include "tools/session.h"

namespace tuff::tools {

using Poll = std::function<void()>;

/// The solid ground, coloured by its height.
void renderHeights(ThreadSamplers& samplers, const frontend::World& world, const MapOptions& options, const Poll& poll);

/// The top block of each column, or the highest up to `y`, seen through any fluid.
void renderTerrain(const WorldSource& source, int64_t seed, std::optional<int32_t> y, const MapOptions& options,
                   const Poll& poll);

/// At a height, or else on the ground or the sea. Returns the legend: a line for each biome, the commonest first.
std::string renderBiomes(const WorldSource& source, int64_t seed, std::optional<int32_t> y, const MapOptions& options,
                         const Poll& poll);

}  // namespace tuff::tools
