#pragma once

#include <array>
#include <vector>

#include "frontend/world.h"
#include "tools/png_writer.h"

namespace tuff::tools {

/// Colours a height map by the world's block and fluid, lit from the north-west.
class Relief {
 public:
  /// A pixel's height among its neighbours', by row from north to south.
  using Neighbourhood = std::array<std::array<int32_t, 3>, 3>;
  using Colour = std::array<float, 3>;

  Relief(const frontend::World& world, int32_t blocksPerPixel);

  Rgb shade(const Neighbourhood& heights) const;

 private:
  int32_t minY_;
  /// The lowest height that is dry land.
  int32_t shore_;
  float blocksPerPixel_;
  /// By height, from one below the world's floor, which stands for the void.
  std::vector<Colour> colours_;
};

}  // namespace tuff::tools
