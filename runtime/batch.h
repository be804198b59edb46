#pragma once

#include <algorithm>

#include "runtime/sampler.h"
#include "runtime/table.h"

namespace tuff {

/// Positions and their inputs, gathered for `Sampler::evaluate`.
class Batch {
 public:
  /// Empties it.
  void reserve(size_t inputs, size_t capacity) {
    inputs_.reshape(kFirstFreeSlot + inputs, capacity);
    positions_.resize(std::max(positions_.size(), capacity));
    size_ = 0;
  }
  size_t size() const { return size_; }

  /// Returns its place.
  size_t add(Position position) {
    positions_[size_] = position;
    return size_++;
  }
  double* input(size_t number) { return inputs_[kFirstFreeSlot + number]; }

  /// `asker` is any block of the chunk that asks.
  const Table& evaluate(Sampler& sampler, Position asker) {
    std::fill_n(inputs_[kSlotChunkX], size_, roundDown(asker.x, kChunkWidth));
    std::fill_n(inputs_[kSlotChunkZ], size_, roundDown(asker.z, kChunkWidth));
    sampler.evaluate(std::span(positions_).first(size_), inputs_, results_);
    return results_;
  }

 private:
  std::vector<Position> positions_;
  Table inputs_;
  Table results_;
  size_t size_ = 0;
};

/// Java's cast: it saturates, and NaN gives 0.
inline int32_t castToInt(double value) {
  return value == value ? static_cast<int32_t>(std::clamp<double>(value, INT32_MIN, INT32_MAX)) : 0;
}

/// Java's sum, which wraps.
constexpr int32_t wrappingSum(int32_t a, int32_t b) { return static_cast<int32_t>(int64_t{a} + b); }

}  // namespace tuff
