#pragma once

#include "tools/tile_layer.h"

namespace tuff::tools {

/// In version 2 of Sponge's format. Throws `UsageError` past the limits of size.
void writeSchematic(const std::filesystem::path& output, const TileLayer& blocks, const Box& area);

}  // namespace tuff::tools
