#pragma once

#include "ir/graph.h"

namespace tuff::jit {

/// Watches the steps of a program's kernels. The code holds its address, so it can be neither moved nor cached.
class Probe {
 public:
  /// A loop or a routine.
  struct Site {
    const ir::Graph* stage = nullptr;
    std::vector<ir::Id> nodes;
  };

  virtual ~Probe() = default;
  /// A step has ended, or with site 0 a kernel has begun. `guard` is null, or for each row the lanes that were needed.
  virtual void mark(size_t site, RowMask rows, const uint8_t* guard) noexcept = 0;

  /// Generating the code adds them.
  std::vector<Site> sites{1};
};

}  // namespace tuff::jit
