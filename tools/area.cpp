#include "tools/area.h"

#include <fmt/format.h>
#include "tools/session.h"

namespace tuff::tools {
namespace {

/// Pixels lie on multiples of the scale. Maps of one scale then line up, and from a scale of 4 up pixels tend to fall
/// on the corners of cells, which makes them cheaper.
Extent pixelsOf(int32_t center, int32_t blocks, int32_t scale) {
  if (blocks < 1 || scale < 1) throw UsageError("the size and the scale must be positive");
  const Extent pixels{roundDown(center - blocks / 2, scale), (blocks + scale - 1) / scale, scale};

  if (pixels.origin < -kFurthestBlock || !pixels.isValid() || pixels[pixels.size - 1] > kFurthestBlock)
    throw UsageError(fmt::format("the area reaches beyond coordinate {}", kFurthestBlock));
  return pixels;
}

}  // namespace

Box Area::pixels(int32_t y) const { return {pixelsOf(centerX, width, scale), {y}, pixelsOf(centerZ, length, scale)}; }

Extent RowChoice::within(const Extent& world) const {
  const Extent asked = given(world);
  const int32_t bottom = std::max(asked.origin, world.origin);
  const int32_t end = std::min(asked[asked.size], world[world.size]);
  if (end <= bottom)
    throw UsageError(
        fmt::format("y must overlap the world, which is from {} to {}", world.origin, world[world.size - 1]));
  return {bottom, end - bottom};
}

std::vector<Extent> alignedPieces(const Extent& all, int32_t side) {
  std::vector<Extent> pieces;
  for (int32_t first = 0; first < all.size; first += pieces.back().size)
    pieces.push_back(all.slice(first, side - cellOffset(floorDivide(all[first], all.step), side)));
  return pieces;
}

}  // namespace tuff::tools
