#include "ir/passes/value_bounds.h"

#include <algorithm>

namespace tuff::ir {
namespace {

/// Bounds that are derived at run time lie within the node's range, give or take a margin, so they need no watching
/// for NaN and overflow unless the range does.
ValueBounds trustRange(const Node& node, ValueBounds bounds) {
  if (node.isTame()) bounds.wild = bounds.wild.truth(false);
  return bounds;
}

}  // namespace

ValueBounds staticBounds(Builder& builder, const Node& node) {
  if (const auto constant = node.constant()) return bounds::exactly(builder.constant(*constant, node.type));
  return {builder.constant(node.range.lo, node.type), builder.constant(node.range.hi, node.type),
          builder.constant(node.range.wild, Type::Bool)};
}

ValueBounds enclosedBounds(const Node& node, Value lo, Value hi) {
  const Value never = lo.truth(false);
  return node.isTame() ? ValueBounds{lo, hi, never} : bounds::between(lo, hi, never);
}

ValueBounds derivedBounds(Builder& builder, const Node& node, std::span<const ValueBounds> operands) {
  const auto isStatic = [](const ValueBounds& b) {
    return b.lo.node().op == Op::Constant && b.hi.node().op == Op::Constant;
  };
  if (std::ranges::all_of(operands, isStatic) || node.type == Type::I32) return staticBounds(builder, node);
  if (node.op == Op::Spline) {
    return trustRange(node, bounds::ofSpline(builder.graph().tables().splines[node.attribute], operands));
  }
  return trustRange(node, bounds::ofPure(node.op, node.type, operands));
}

}  // namespace tuff::ir
