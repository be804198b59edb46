// Constant folding and algebra that keeps every bit. Nothing is reassociated, and a zero's sign counts.
#pragma once

#include <span>

#include "ir/builder.h"

namespace tuff::ir {

Graph fold(const Graph& graph);

/// A simpler value that equals `node` applied to `operands`, or an unset one. A folding builder calls this.
Value simplify(Builder& builder, const Node& node, std::span<const Value> operands);
/// A constant if the value's range holds just one, or else the value.
Value foldByRange(Value value);

}  // namespace tuff::ir
