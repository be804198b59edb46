// The C API's arguments, checked and in the runtime's types. All of it throws `BadArgument`.
#pragma once

#include <span>

#include "runtime/boundary.h"
#include "runtime/chunk.h"

namespace tuff {

/// Memory grows with a box's height, although not with its area.
constexpr int32_t kMaxBoxHeight = 1'000'000;

/// No coordinate may be beyond `limit`.
Box boxOf(const tuff_box* box, int64_t limit);
/// The filled blocks of the chunks.
Box blocksOf(const tuff_area* area, const WorldShape& shape);
std::span<const Position> positionsOf(std::span<const tuff_position> positions, int64_t limit);

/// The start of a buffer that must hold `groups` times `each` elements.
template <class T>
std::span<T> roomFor(size_t groups, size_t each, T* buffer, size_t capacity, const char* name) {
  if (groups == 0) return {};
  required(buffer, name);
  if (groups > capacity / each) {
    throw BadArgument(std::string(name) + " has room for " + std::to_string(capacity) + " elements, and needs " +
                      std::to_string(groups) + " times " + std::to_string(each));
  }
  return {buffer, groups * each};
}

}  // namespace tuff
