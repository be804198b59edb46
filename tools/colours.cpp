#include "tools/colours.h"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

namespace tuff::tools {
namespace {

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
  return blend(
      previous.colour, next->colour,
      static_cast<float>(distance - previous.distance) / static_cast<float>(next->distance - previous.distance));
}

using Named = std::pair<std::string_view, uint32_t>;

// clang-format off
constexpr auto kBlocks = std::to_array<Named>({
    {"basalt", 0x505155}, {"bedrock", 0x3a3a3a}, {"blackstone", 0x2a2329}, {"brown_terracotta", 0x4d3323},
    {"calcite", 0xdfe0dc}, {"cinnabar", 0x9b4a43}, {"coarse_dirt", 0x77553b}, {"crimson_nylium", 0x831f1f},
    {"deepslate", 0x4d4d52}, {"dirt", 0x866043}, {"end_stone", 0xdbde9e}, {"granite", 0x956755},
    {"grass_block", 0x6a9c48}, {"gravel", 0x857f7c}, {"ice", 0x9dbdf5}, {"light_gray_terracotta", 0x876a61},
    {"moss_block", 0x596e2d}, {"mud", 0x3d393c}, {"mycelium", 0x6f6265}, {"nether_wart_block", 0x730303},
    {"netherrack", 0x6e2e2e}, {"oak_leaves", 0x37692f}, {"orange_terracotta", 0xa15325}, {"packed_ice", 0x8db4ec},
    {"podzol", 0x5c4020}, {"powder_snow", 0xeef4fa}, {"red_sand", 0xbe6621}, {"red_sandstone", 0xb5621f},
    {"red_terracotta", 0x8f3d2e}, {"sand", 0xe0cf9a}, {"sandstone", 0xd2bd84}, {"snow_block", 0xf4f8fa},
    {"soul_sand", 0x513e32}, {"soul_soil", 0x4b392e}, {"stone", 0x7d7d7d}, {"sulfur", 0xc9c25e},
    {"terracotta", 0x985e43}, {"tuff", 0x6c6d66}, {"warped_nylium", 0x2b7265}, {"warped_wart_block", 0x167879},
    {"white_terracotta", 0xd1b2a1}, {"yellow_terracotta", 0xba8523},
});

constexpr auto kBiomes = std::to_array<Named>({
    {"badlands", 0xc9662c}, {"bamboo_jungle", 0x86b81e}, {"basalt_deltas", 0x504a50}, {"beach", 0xeadda2},
    {"birch_forest", 0x5f9c5a}, {"cherry_grove", 0xeeb0cc}, {"cold_ocean", 0x3a549e}, {"crimson_forest", 0xd01c2c},
    {"dark_forest", 0x28501f}, {"deep_cold_ocean", 0x283a74}, {"deep_dark", 0x0e2e36},
    {"deep_frozen_ocean", 0x6473a8}, {"deep_lukewarm_ocean", 0x215f99}, {"deep_ocean", 0x1b3f85},
    {"desert", 0xf0c872}, {"dripstone_caves", 0x86664c}, {"end_barrens", 0x8e9066}, {"end_highlands", 0xdbde9e},
    {"end_midlands", 0xbcbf84}, {"eroded_badlands", 0xe07f40}, {"flower_forest", 0x68a850}, {"forest", 0x3c8238},
    {"frozen_ocean", 0x8c9fd6}, {"frozen_peaks", 0xc0cde8}, {"frozen_river", 0xa9c6f2}, {"grove", 0xb4cfc8},
    {"ice_spikes", 0xb8e2ea}, {"jagged_peaks", 0xdcdce2}, {"jungle", 0x2f9a1c}, {"lukewarm_ocean", 0x2f82c0},
    {"lush_caves", 0x4cc060}, {"mangrove_swamp", 0x3c6b54}, {"meadow", 0x83c48a}, {"mushroom_fields", 0xb06cb0},
    {"nether_wastes", 0x9c3434}, {"ocean", 0x2a5db0}, {"old_growth_birch_forest", 0x78ab74},
    {"old_growth_pine_taiga", 0x55683f}, {"old_growth_spruce_taiga", 0x44603f}, {"pale_garden", 0x99a394},
    {"plains", 0x93bd62}, {"river", 0x4a8fe0}, {"savanna", 0xb9ad58}, {"savanna_plateau", 0xa39850},
    {"small_end_islands", 0x40345c}, {"snowy_beach", 0xf0ead2}, {"snowy_plains", 0xf2f5f7},
    {"snowy_slopes", 0xd8e2ea}, {"snowy_taiga", 0x9fc0b4}, {"soul_sand_valley", 0x5c4638},
    {"sparse_jungle", 0x62ac2c}, {"stony_peaks", 0x9c9890}, {"stony_shore", 0x8f8f84}, {"sunflower_plains", 0xb9cf58},
    {"swamp", 0x4f6b48}, {"taiga", 0x36705a}, {"the_end", 0x8878b0}, {"warm_ocean", 0x35a7c9},
    {"warped_forest", 0x1f9088}, {"windswept_forest", 0x527050}, {"windswept_gravelly_hills", 0x868c86},
    {"windswept_hills", 0x71806c}, {"windswept_savanna", 0xc4b478}, {"wooded_badlands", 0xa8763c}});
// clang-format on

Colour unpacked(uint32_t rgb) {
  return {static_cast<float>(rgb >> 16 & 255), static_cast<float>(rgb >> 8 & 255), static_cast<float>(rgb & 255)};
}

Colour lookUp(std::span<const Named> known, std::string_view id) {
  const auto found =
      std::ranges::find(known, id.starts_with("minecraft:") ? id.substr(id.find(':') + 1) : "", &Named::first);
  // Neither too dark nor too light to shade.
  const uint32_t rgb = found != known.end()
                           ? found->second
                           : (crc32_z(0, reinterpret_cast<const Bytef*>(id.data()), id.size()) & 0x7f7f7f) + 0x505050;
  return unpacked(rgb);
}

}  // namespace

Colour blend(const Colour& from, const Colour& to, float share) {
  return {std::lerp(from[0], to[0], share), std::lerp(from[1], to[1], share), std::lerp(from[2], to[2], share)};
}

Rgb roundedRgb(const Colour& colour) {
  const auto channel = [&](size_t i) { return static_cast<uint8_t>(std::lround(colour[i])); };
  return {channel(0), channel(1), channel(2)};
}

std::string hexOf(const Colour& colour) {
  const auto [red, green, blue] = roundedRgb(colour);
  return fmt::format("#{:02x}{:02x}{:02x}", red, green, blue);
}

Colour colourAlong(std::span<const uint32_t> ramp, double share) {
  const double along = share > 0 ? std::min(share, 1.0) * static_cast<double>(ramp.size() - 1) : 0;
  const size_t stop = std::min(static_cast<size_t>(along), ramp.size() - 2);
  return blend(unpacked(ramp[stop]), unpacked(ramp[stop + 1]), static_cast<float>(along - static_cast<double>(stop)));
}

Colour colourOfLand(std::string_view block, int32_t height) { return colourAt(landOf(block), height); }
Colour colourOfFluid(std::string_view block, int32_t depth) { return colourAt(fluidOf(block), depth); }
Colour colourOfBlock(std::string_view id) { return lookUp(kBlocks, id); }
Colour colourOfState(const BlockState& block) {
  const bool isFluid = block.kind() == BlockState::Kind::Water || block.kind() == BlockState::Kind::Lava;
  return isFluid ? colourOfFluid(block.name, 6) : colourOfBlock(block.name);
}
Colour colourOfBiome(std::string_view id) { return lookUp(kBiomes, id); }

}  // namespace tuff::tools
