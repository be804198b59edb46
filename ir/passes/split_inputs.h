#pragma once

#include "ir/graph.h"

namespace tuff::ir {

/// A function of one input, as two that the back ends can evaluate.
struct InputSplit {
  /// The greatest values that do not depend on the input, which may have markers.
  Graph parts;
  /// Has none. Its inputs are that one and then the parts.
  Graph join;
};

/// Nothing if the function has another input, or reads this one at other positions.
std::optional<InputSplit> splitAtInput(const Graph& function);

}  // namespace tuff::ir
