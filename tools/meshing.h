#pragma once

#include "mesh/mesh.h"
#include "tools/colours.h"
#include "tools/session.h"

namespace tuff::tools {

inline mesh::Tint tintOf(const Colour& colour) {
  const auto [red, green, blue] = roundedRgb(colour);
  return {red, green, blue, 255};
}

/// A region's blocks, in the colours of maps.
mesh::BlockStore storeBlocks(const WorldSource& world, int64_t seed, const Box& blocks, Sight sight = Sight::All);

}  // namespace tuff::tools
