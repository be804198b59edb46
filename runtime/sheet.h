#pragma once

#include "runtime/band.h"

namespace tuff {

/// Evaluates a function whose layout is a sheet. Its rows are those of a map, so kernels write straight to the result.
class Sheet {
 public:
  explicit Sheet(Machine& machine) : machine_(machine) {}

  /// The bands cover the box along z.
  void values(std::span<Band> bands, const Box& box, std::span<double> out);

 private:
  void fillSlab(const Band& band, Slab& slab, size_t firstColumn, size_t columns, const Box& box,
                std::span<double> out);

  Machine& machine_;
  Table positions_;
  Table columns_;
  /// For a vector that is cut short, or whose values are repeated up a column.
  Table spare_;
};

}  // namespace tuff
