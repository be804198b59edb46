#include "ir/passes/dead_code.h"

#include "ir/walk.h"

namespace tuff::ir {

Graph keepLive(const Graph& graph, std::span<const Id> results) {
  Graph live = graph.emptySibling();
  std::vector<Id> renamed(graph.size());
  for (Id id : postorder(results, [&](Id user) { return std::span(graph[user].operands); })) {
    Node node = graph[id];
    for (Id& operand : node.operands) operand = renamed[operand];
    renamed[id] = live.add(std::move(node));
  }
  for (Id result : results) live.results.push_back(renamed[result]);
  return live;
}

}  // namespace tuff::ir
