#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <vector>

#include "runtime/program.h"

namespace tuff {

constexpr size_t roundUp(size_t count, size_t multiple) { return (count + multiple - 1) / multiple * multiple; }

/// The lowest `count` rows.
constexpr RowMask firstRows(size_t count) { return count >= kMaxRows ? ~RowMask{0} : (RowMask{1} << count) - 1; }

/// Zeroed memory that is aligned for any vector, and only grows. Like all that kernels address by computed
/// offsets it comes from the default memory resource, which tests surround with guard pages.
class Storage {
 public:
  void reserve(size_t bytes) {
    if (bytes > lines_.size() * sizeof(Line)) lines_.resize(roundUp(bytes, sizeof(Line)) / sizeof(Line));
  }
  std::byte* data() { return reinterpret_cast<std::byte*>(lines_.data()); }
  const std::byte* data() const { return reinterpret_cast<const std::byte*>(lines_.data()); }

 private:
  struct alignas(64) Line {
    std::array<double, 8> values;
  };
  std::pmr::vector<Line> lines_;
};

/// Slots of equal length, each padded to whole vectors.
class Table {
 public:
  /// Leaves the contents unspecified. `overrun` more elements may be read past the last slot.
  void reshape(size_t slots, size_t length, size_t overrun = 0) {
    pitch_ = roundUp(length, kMaxLanes);
    storage_.reserve((slots * pitch_ + overrun) * sizeof(double));
  }

  /// Null in a table that never had a slot.
  double* operator[](size_t slot) { return reinterpret_cast<double*>(storage_.data()) + slot * pitch_; }
  const double* operator[](size_t slot) const {
    return reinterpret_cast<const double*>(storage_.data()) + slot * pitch_;
  }
  /// The address of an element of slot 0, for a kernel that may have no use for it.
  const double* at(size_t index) const { return storage_.data() != nullptr ? (*this)[0] + index : nullptr; }
  int64_t pitch() const { return static_cast<int64_t>(pitch_); }

 private:
  Storage storage_;
  size_t pitch_ = 0;
};

}  // namespace tuff
