#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <variant>
#include <vector>

#include "frontend/diagnostic.h"
#include "tools/large_vector.h"

namespace tuff::tools {

/// Samples for scripts: values, heights, places in a palette, or solid blocks as a bit each, in a sampler's own layout.
struct SampleArray {
  using Values = LargeVector<double>;
  using Heights = LargeVector<int32_t>;
  using Ids = LargeVector<uint16_t>;
  using Bits = LargeVector<uint64_t>;

  struct Statistics {
    /// Of the elements that are not NaN, which are all that the rest cover.
    size_t count = 0;
    size_t aboveZero = 0;
    double least = 0;
    double greatest = 0;
    double mean = 0;
    double deviation = 0;
  };

  /// The last axis varies fastest.
  std::vector<size_t> shape{0};
  std::variant<Values, Heights, Ids, Bits> data;

  /// Empties the array, which is how an interruption leaves it, and returns room for what will replace it: its own
  /// memory, if that fits. Throws `InputError` past the limit of size.
  template <class T>
  LargeVector<T> takeMemory(size_t columns, size_t perColumn) {
    if (static_cast<double>(columns) * static_cast<double>(perColumn * sizeof(T)) > 0x1p32)
      throw frontend::InputError({}, "the array would be larger than 4 GB", "sample it in pieces");
    auto* held = std::get_if<LargeVector<T>>(&data);
    LargeVector<T> memory = held != nullptr ? std::move(*held) : LargeVector<T>();
    *this = {};
    memory.clear();
    memory.resize(columns * perColumn);
    return memory;
  }

  size_t size() const;
  size_t bytes() const;
  /// NaN for a column that has no height.
  double operator[](size_t index) const;

  Statistics statistics() const;
  /// Elements outside the range are not counted.
  std::vector<size_t> histogram(size_t bins, double least, double greatest) const;

  void saveNpy(const std::filesystem::path& path) const;
  /// From `black` to `white`, through two or more colours as 0xRRGGBB. Two axes must be longer than 1; if one of them
  /// is y, it points up.
  void savePng(const std::filesystem::path& path, double black, double white, std::span<const uint32_t> ramp) const;
};

}  // namespace tuff::tools
