// The two hashes that the game seeds with. They are written out because the runtime goes into libraries for other
// processors, where it can count on nothing but the C and C++ runtime. The tests compare them with libmd's.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace tuff {

std::array<uint8_t, 16> md5(std::string_view bytes);
std::array<uint8_t, 32> sha256(std::string_view bytes);

}  // namespace tuff
