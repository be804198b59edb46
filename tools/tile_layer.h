#pragma once

#include "tools/commands.h"

namespace tuff::tools {

/// What `generate` can write, under one seed.
struct TileLayer {
  std::string game;
  std::string name;
  /// As NumPy names it.
  std::string type;
  size_t elementBytes = 1;
  /// Those that are sampled, or nothing for biomes on the ground.
  std::optional<Extent> rows;
  /// The elements of a column, if it is not just one.
  std::optional<size_t> depth;
  std::vector<std::string> palette;
  /// On all cores. Any thread may call it.
  std::function<void(const Extent& xs, const Extent& zs, std::byte* out)> fill;

  size_t columnBytes() const { return depth.value_or(1) * elementBytes; }
};

TileLayer openTileLayer(const CommonOptions& common, const GenerateOptions& options);

}  // namespace tuff::tools
