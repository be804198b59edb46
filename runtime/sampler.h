#pragma once

#include <cstdint>
#include <limits>
#include <span>

#include "runtime/geometry.h"

namespace tuff {

/// The question that a function is compiled to answer.
enum class Goal : uint8_t {
  Points,  ///< `Sampler::points` and `Sampler::evaluate`
  Values,  ///< `Sampler::values`
  Solid,   ///< `Sampler::solid` and `Sampler::heights`
};

/// The height of a column that has no solid block.
constexpr int32_t kNoHeight = std::numeric_limits<int32_t>::min();

class Table;

/// Evaluates one function under one seed. If it has several results, `points` and `values` give all of the first, then
/// all of the second, and so on. A sampler owns working memory, so each thread needs its own.
/// Every NaN that it returns is the quiet NaN of std::numeric_limits.
class Sampler {
 public:
  /// A tile of the usual cells.
  static constexpr int32_t kUsualWidth = 64;

  virtual ~Sampler() = default;

  /// Boxes are best about this many columns each way.
  virtual int32_t usualWidth() const { return kUsualWidth; }

  virtual void points(std::span<const Position> positions, std::span<double> out) = 0;
  virtual void values(const Box& box, std::span<double> out) = 0;
  /// The same for at least the blocks that have a bit in `wanted`, which is laid out as `solid` does it.
  virtual void wantedValues(const Box& box, std::span<const uint64_t> /*wanted*/, std::span<double> out) {
    values(box, out);
  }
  /// For a function without markers, which may have inputs. Takes the chunk and the inputs in their `FlatSlot`s,
  /// and gives a slot for each result.
  virtual void evaluate(std::span<const Position> positions, Table& inputs, Table& results) = 0;
  /// Sets a bit for each block whose value is above 0, in `box.wordsPerColumn()` words per column.
  virtual void solid(const Box& box, std::span<uint64_t> out) = 0;
  /// The y of each column's highest solid block in the box.
  virtual void heights(const Box& box, std::span<int32_t> out) = 0;
};

}  // namespace tuff
