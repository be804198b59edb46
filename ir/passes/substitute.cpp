#include "ir/passes/substitute.h"

#include "ir/walk.h"

namespace tuff::ir {

std::optional<Value> substituteCoordinates(Builder& builder, Value value, const std::array<Value, 3>& coordinates) {
  const Graph& graph = builder.graph();
  std::unordered_map<Id, Value> mapped;
  const Id root = value.id();
  for (Id id : postorder({&root, 1}, [&](Id user) { return std::span(graph[user].operands); })) {
    const Node& node = graph[id];
    if (node.op == Op::TopSurface || node.op == Op::EndIslands) return std::nullopt;
    std::vector<Value> operands;
    for (Id operand : node.operands) operands.push_back(mapped.at(operand));
    if (node.kind() == OpKind::Coordinate) {
      mapped[id] = coordinates[std::countr_zero(node.axes)];
    } else if (node.kind() == OpKind::Marker || node.op == Op::Convert) {
      // A coordinate is only ever converted, and its replacement is a real already.
      mapped[id] = operands[0].to(node.type);
    } else {
      mapped[id] = builder.copy(node, operands);
    }
  }
  return mapped.at(root);
}

}  // namespace tuff::ir
