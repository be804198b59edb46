#pragma once

#include <cstdint>

#include "runtime/geometry.h"

namespace tuff::frontend {

/// The game evaluates a function in several ways.
enum class View : uint8_t {
  /// As for biomes and the debug screen.
  Point,
  /// As for filling the chunk that each block is in.
  Chunk,
  /// From 26.3, as for filling one given box. In earlier games it is the same as `Chunk`.
  Volume,
  /// From 26.3, as for filling the columns of each chunk at y = 0, which is the only height to ask at.
  Floor,
  /// With no marker acting, which is what `Point` means before 26.3.
  Bare,
};

struct Question {
  View view = View::Chunk;
  /// For `View::Volume`.
  Box volume;
  /// Before 26.3 some router fields are asked for a block at a time, and then interpolate along y first.
  bool isPerBlock = false;
  /// Whether `beardifier` is not 0, but input 0 at the block that is being filled, and input 1 anywhere else.
  bool takesBeardifier = false;
};

}  // namespace tuff::frontend
