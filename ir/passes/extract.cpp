#include "ir/passes/extract.h"

#include "ir/walk.h"

namespace tuff::ir {

Graph extract(const Graph& graph, std::span<const Id> results, Graph piece, const Boundary& boundary) {
  Builder builder(std::move(piece), Folding::Off);
  std::unordered_map<Id, Value> mapped;
  const auto mapAll = [&](std::span<const Id> ids) {
    std::vector<Value> values;
    for (Id id : ids) values.push_back(mapped.at(id));
    return values;
  };
  const std::vector<Id> order = postorder(results, [&](Id id) {
    mapped[id] = graph[id].op == Op::Constant ? Value{} : boundary(builder, id);
    return mapped[id].isSet() ? std::span<const Id>() : std::span(graph[id].operands);
  });
  for (Id id : order) {
    if (!mapped[id].isSet()) mapped[id] = builder.copy(graph[id], mapAll(graph[id].operands));
  }
  return builder.finish(mapAll(results));
}

uint32_t Slots::slotOf(Id id) {
  const auto [entry, isNew] = slots_.try_emplace(id, ids_.size());
  if (isNew) ids_.push_back(id);
  return entry->second;
}

}  // namespace tuff::ir
