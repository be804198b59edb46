#include "ir/passes/extrema.h"

#include "ir/builder.h"

namespace tuff::ir {
namespace {

constexpr int kMaxDepth = 4;

bool isNeverNegativeZero(Value value, int depth = kMaxDepth) {
  const Node& node = value.node();
  if (node.range.lo > 0 || node.range.hi < 0 || value.is(0.0) || node.op == Op::Abs || node.op == Op::Square) {
    return true;
  }
  if (depth == 0) return false;
  const auto holdsFor = [&](size_t operand) { return isNeverNegativeZero(value.operand(operand), depth - 1); };
  switch (node.op) {
    // Only -0 plus -0 is -0.
    case Op::Add: return holdsFor(0) || holdsFor(1);
    case Op::Lesser:
    case Op::Greater: return holdsFor(0) && holdsFor(1);
    case Op::Select: return holdsFor(1) && holdsFor(2);
    default: return false;
  }
}

}  // namespace

Graph relaxExtrema(const Graph& graph) {
  return rewrite(graph, [](Builder& builder, const Node& node, const std::vector<Value>& in) {
    const bool isMin = node.op == Op::Min;
    const double noShortcut = (isMin ? -1 : 1) * std::numeric_limits<double>::infinity();
    if ((isMin || node.op == Op::Max) && in[2].is(noShortcut) && node.isTame()) {
      // A tie goes to the second operand of `lesser` and `greater`.
      for (size_t positive : {0, 1}) {
        if (!isNeverNegativeZero(in[positive])) continue;
        return isMin ? lesser(in[positive], in[1 - positive]) : greater(in[1 - positive], in[positive]);
      }
    }
    return builder.copy(node, in);
  });
}

}  // namespace tuff::ir
