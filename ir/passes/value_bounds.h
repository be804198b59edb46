// The interval rules as IR, for the passes that bound values at run time.
#pragma once

#include <span>

#include "ir/builder.h"

namespace tuff::ir {

using ValueBounds = Bounds<Value>;

/// A node's range, as constants.
ValueBounds staticBounds(Builder& builder, const Node& node);
/// Bounds of `node` from two values that are known to enclose it, or to be NaN if it may be.
ValueBounds enclosedBounds(const Node& node, Value lo, Value hi);
/// Bounds of a pure op or a spline from those of its operands.
ValueBounds derivedBounds(Builder& builder, const Node& node, std::span<const ValueBounds> operands);

}  // namespace tuff::ir
