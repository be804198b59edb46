#pragma once

#include <optional>

#include "ir/graph.h"
#include "jit/buffer.h"

namespace tuff::jit {

struct SearchCall {
  ir::Descent descent;
  std::optional<Buffer> guard;
  Buffer upperBound;
  /// Runs the test on some rows, from `y` to `stops`.
  std::function<void(const Value& rows)> test;
  Buffer y;
  Buffer stops;
  /// Room for the lanes that are still descending.
  Buffer descending;
  Buffer out;
};

/// Lowers all lanes in step, and tests the rows that have a lane left.
void emitSearch(const SearchCall& call, const Value& rows);

}  // namespace tuff::jit
