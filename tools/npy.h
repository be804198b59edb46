#pragma once

#include <fmt/format.h>
#include <bit>
#include <span>

namespace tuff::tools {

/// What comes before the elements in a file for NumPy. `type` is as in "<f8".
inline std::string npyHeader(std::string_view type, std::span<const size_t> shape) {
  static_assert(std::endian::native == std::endian::little);
  const std::string magic("\x93NUMPY\x01\x00", 8);
  std::string text =
      fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({},), }}", type, fmt::join(shape, ", "));
  // The data starts at a multiple of 64 bytes, after the magic, the text's length and its closing newline.
  text.append(63 - (magic.size() + 2 + text.size()) % 64, ' ').push_back('\n');
  return magic + static_cast<char>(text.size()) + static_cast<char>(text.size() >> 8) + text;
}

}  // namespace tuff::tools
