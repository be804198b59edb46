#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace tuff::tools {

size_t countAboveZero(std::span<const double> values);
size_t countBits(std::span<const uint64_t> masks);

}  // namespace tuff::tools
