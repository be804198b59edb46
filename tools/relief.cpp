#include "tools/relief.h"

#include <algorithm>
#include <cmath>

#include "runtime/sampler.h"

namespace tuff::tools {
namespace {

using Colour = Relief::Colour;

/// A colour at some blocks above or below the shore.
struct Stop {
  int32_t distance;
  Colour colour;
};
using Ramp = std::vector<Stop>;

Ramp landOf(std::string_view block) {
  if (block.find("sand") != std::string_view::npos) {
    return {
        {0, {96, 150, 72}}, {5, {132, 164, 84}}, {12, {206, 184, 118}}, {35, {228, 190, 122}}, {70, {246, 218, 160}}};
  }
  if (block == "minecraft:netherrack") return {{0, {96, 38, 38}}, {100, {168, 84, 76}}};
  if (block == "minecraft:end_stone") return {{0, {150, 150, 112}}, {70, {226, 228, 172}}};
  return {{0, {208, 200, 150}}, {2, {112, 158, 82}},    {25, {78, 130, 66}},
          {60, {134, 134, 92}}, {100, {142, 134, 128}}, {140, {240, 242, 246}}};
}

Ramp fluidOf(std::string_view block) {
  if (block == "minecraft:lava") return {{0, {250, 160, 50}}, {20, {196, 70, 16}}};
  return {{0, {96, 176, 196}}, {6, {56, 128, 180}}, {40, {22, 52, 112}}};
}

Colour colourAt(const Ramp& ramp, int32_t distance) {
  const auto next = std::ranges::upper_bound(ramp, distance, {}, &Stop::distance);
  if (next == ramp.end()) return ramp.back().colour;
  const Stop& previous = *std::prev(next);
  const float t =
      static_cast<float>(distance - previous.distance) / static_cast<float>(next->distance - previous.distance);
  Colour colour{};
  for (size_t i = 0; i < colour.size(); ++i) colour[i] = std::lerp(previous.colour[i], next->colour[i], t);
  return colour;
}

}  // namespace

Relief::Relief(const frontend::World& world, int32_t blocksPerPixel)
    : minY_(world.shape.minY),
      shore_(world.defaultFluid == "minecraft:air" ? minY_ : std::max(minY_, world.seaLevel - 1)),
      blocksPerPixel_(static_cast<float>(blocksPerPixel)) {
  constexpr Colour kVoid{16, 14, 24};
  const Ramp land = landOf(world.defaultBlock);
  const Ramp fluid = fluidOf(world.defaultFluid);
  for (int32_t y = minY_ - 1; y < minY_ + world.shape.height; ++y) {
    colours_.push_back(y >= shore_       ? colourAt(land, y - shore_)
                       : shore_ == minY_ ? kVoid
                                         : colourAt(fluid, shore_ - 1 - y));
  }
}

Rgb Relief::shade(const Neighbourhood& heights) const {
  const int32_t height = std::max(heights[1][1], minY_ - 1);
  // The void casts no shade, and lies flat itself.
  const auto rise = [&](int row, int column) {
    return heights[row][column] == kNoHeight || height < minY_ ? 0.0F
                                                               : static_cast<float>(heights[row][column] - height);
  };
  // Weighting three pairs of neighbours smooths the steps between whole blocks.
  const float east = rise(0, 2) - rise(0, 0) + 2 * (rise(1, 2) - rise(1, 0)) + rise(2, 2) - rise(2, 0);
  const float south = rise(2, 0) - rise(0, 0) + 2 * (rise(2, 1) - rise(0, 1)) + rise(2, 2) - rise(0, 2);
  // Slopes flatten as a map zooms out, so they are exaggerated by the root of the scale.
  const float slope = (east + south) / (8 * std::sqrt(blocksPerPixel_));
  const float light =
      1 + (height >= shore_ ? 0.42F : 0.1F) * slope / (0.9F + std::abs(slope)) * (slope > 0 ? 0.6F : 1.2F);

  const Colour& colour = colours_[height - minY_ + 1];
  const auto channel = [&](size_t i) { return static_cast<uint8_t>(std::min(colour[i] * light, 255.0F)); };
  return {channel(0), channel(1), channel(2)};
}

}  // namespace tuff::tools
