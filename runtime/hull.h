#pragma once

#include <cmath>
#include <cstddef>
#include <limits>

#include "runtime/table.h"

namespace tuff {

/// The least and greatest of some values, or NaN for both if any of them is NaN.
class Hull {
 public:
  void include(double value) {
    least_ = value < least_ ? value : least_;
    greatest_ = value > greatest_ ? value : greatest_;
    hasNan_ |= std::isnan(value);
  }

  /// Writes hull number `number` of a cell where cell stages expect it.
  void store(Table& table, size_t number, size_t cell) const {
    constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
    table[2 * number][cell] = hasNan_ ? kNan : least_;
    table[2 * number + 1][cell] = hasNan_ ? kNan : greatest_;
  }

 private:
  double least_ = std::numeric_limits<double>::infinity();
  double greatest_ = -std::numeric_limits<double>::infinity();
  bool hasNan_ = false;
};

}  // namespace tuff
