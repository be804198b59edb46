#pragma once

#include <cstdint>

namespace tuff::ir {

/// The game evaluates a function in two ways.
enum class View : uint8_t {
  Point,  ///< As for biomes and the debug screen: markers do nothing.
  Chunk,  ///< As for filling a chunk: `interpolated` and `flat_cache` take effect.
};

}  // namespace tuff::ir
