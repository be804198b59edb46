#include "frontend/canonical.h"

#include <bit>
#include <map>
#include <tuple>

namespace tuff::frontend {

Merger canonicalise(const SourceGraph& graph, std::span<const SourceId> order, std::span<const SourceId> roots,
                    References references) {
  CanonicalGraph canonical;
  std::vector<SourceId> merged(graph.size());
  std::map<std::tuple<FunctionType, std::vector<SourceId>, std::vector<uint64_t>, std::string>, SourceId> known;
  for (SourceId id : order) {
    SourceNode node = graph[id];
    for (SourceId& operand : node.operands) operand = merged[operand];
    if (references == References::Resolved && node.type == FunctionType::Reference) {
      merged[id] = node.operands[0];
      continue;
    }
    std::vector<uint64_t> bits;
    for (double number : node.numbers) bits.push_back(std::bit_cast<uint64_t>(number));
    const auto [entry, isNew] = known.try_emplace({node.type, node.operands, bits, node.name}, canonical.nodes.size());
    if (isNew) canonical.nodes.push_back(std::move(node));
    merged[id] = entry->second;
  }
  for (SourceId root : roots) canonical.roots.push_back(merged[root]);
  return {std::move(canonical), std::move(merged)};
}

SourceId targetOf(const CanonicalGraph& graph, SourceId id) {
  while (graph.nodes[id].type == FunctionType::Reference) id = graph.nodes[id].operands[0];
  return id;
}

}  // namespace tuff::frontend
