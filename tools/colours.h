#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "runtime/blocks.h"

namespace tuff::tools {

/// Red, green and blue, from 0 to 255.
using Colour = std::array<float, 3>;

struct Rgb {
  uint8_t red = 0;
  uint8_t green = 0;
  uint8_t blue = 0;
};

constexpr Colour kVoidColour{16, 14, 24};

Rgb roundedRgb(const Colour& colour);
/// As `#rrggbb`.
std::string hexOf(const Colour& colour);
/// From 0 to 1 through two or more colours as 0xRRGGBB. NaN has the first.
Colour colourAlong(std::span<const uint32_t> ramp, double share);

Colour blend(const Colour& from, const Colour& to, float share);

/// For a world of one block, at some blocks above its shore.
Colour colourOfLand(std::string_view block, int32_t height);
Colour colourOfFluid(std::string_view block, int32_t depth);

/// One that Tuff does not know has a colour that depends on its id alone.
Colour colourOfBlock(std::string_view id);
/// The same, and for a fluid that of its shallows.
Colour colourOfState(const BlockState& block);
Colour colourOfBiome(std::string_view id);

}  // namespace tuff::tools
