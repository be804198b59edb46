#include "runtime/arguments.h"

#include "runtime/generator.h"

namespace tuff {
namespace {

void checkCoordinate(int64_t coordinate, int64_t limit) {
  if (std::abs(coordinate) > limit)
    throw BadArgument("the coordinate " + std::to_string(coordinate) + " is beyond the limit of " +
                      std::to_string(limit));
}

Extent extentOf(const tuff_extent& extent, int64_t limit) {
  if (extent.size < 1 || extent.step < 1) throw BadArgument("every size and step must be positive");
  checkCoordinate(extent.origin, limit);
  checkCoordinate(extent.origin + int64_t{extent.size - 1} * extent.step, limit);
  return {extent.origin, extent.size, extent.size == 1 ? 1 : extent.step};
}

}  // namespace

Box boxOf(const tuff_box* box, int64_t limit) {
  if (required(box, "box").y.size > kMaxBoxHeight)
    throw BadArgument("the box has over a million rows; sample it in pieces");
  return {extentOf(box->x, limit), extentOf(box->y, limit), extentOf(box->z, limit)};
}

Box blocksOf(const tuff_area* area, const WorldShape& shape) {
  const auto [x, z, across, along] = required(area, "area");
  extentOf({x, across, 1}, kFurthestBlock / kChunkWidth - 1);
  extentOf({z, along, 1}, kFurthestBlock / kChunkWidth - 1);
  return shape.chunks(x, z, across, along);
}

std::span<const Position> positionsOf(std::span<const tuff_position> positions, int64_t limit) {
  static_assert(sizeof(Position) == sizeof(tuff_position));
  for (size_t i = 0; limit <= INT32_MAX && i < positions.size(); ++i) {
    for (int32_t coordinate : {positions[i].x, positions[i].y, positions[i].z}) checkCoordinate(coordinate, limit);
  }
  return {reinterpret_cast<const Position*>(positions.data()), positions.size()};
}

}  // namespace tuff
