#pragma once

#include <optional>
#include "runtime/geometry.h"

namespace tuff::tools {

/// In blocks.
struct Area {
  int32_t centerX = 0;
  int32_t centerZ = 0;
  int32_t width = 1024;
  int32_t length = 1024;
  /// Blocks per pixel.
  int32_t scale = 1;

  /// Its pixels at one height. Throws `UsageError` if it reaches too far.
  Box pixels(int32_t y = 0) const;
};

/// The rows that the user has asked for.
struct RowChoice {
  /// The lowest and the highest.
  std::optional<std::pair<int32_t, int32_t>> ends;

  Extent given(const Extent& otherwise) const {
    return ends ? Extent{ends->first, ends->second - ends->first + 1} : otherwise;
  }
  /// Those of them that a world has. Throws `UsageError` if there are none.
  Extent within(const Extent& world) const;
};

/// Cuts an extent into pieces that end at multiples of `side` steps. Those of one grid then share no chunk.
std::vector<Extent> alignedPieces(const Extent& all, int32_t side);

}  // namespace tuff::tools
