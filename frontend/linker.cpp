#include "frontend/linker.h"

#include <fmt/format.h>

#include <algorithm>

#include "frontend/function_reader.h"
#include "ir/walk.h"

namespace tuff::frontend {

std::vector<SourceId> Linker::link(std::span<const SourceId> roots) {
  // A script may have redefined a function since the last time.
  functions_.clear();
  const std::vector<SourceId> order = ir::postorder(roots, [&](SourceId id) {
    if (graph_[id].type == FunctionType::Reference) bind(graph_[id]);
    return std::span<const SourceId>(graph_[id].operands);
  });
  // Only an edge that closes a cycle leads to a node that the walk finished later.
  std::vector<bool> finished(graph_.size());
  for (SourceId id : order) {
    if (!std::ranges::all_of(graph_[id].operands, [&](SourceId operand) { return bool{finished[operand]}; })) {
      reportCycle(order, id);
    }
    finished[id] = true;
  }
  return order;
}

void Linker::bind(SourceNode& reference) {
  auto known = functions_.find(reference.name);
  if (known == functions_.end()) {
    const Document& document = resources_.get(kFunctions, reference.name, reference.location);
    known = functions_.emplace(reference.name, readFunction(graph_, game_, JsonCursor(document))).first;
  }
  reference.operands = {known->second};
}

void Linker::reportCycle(std::span<const SourceId> order, SourceId last) const {
  std::vector<size_t> rank(graph_.size());
  for (size_t i = 0; i < order.size(); ++i) rank[order[i]] = i;
  // From `last`, the earliest operand that finished no earlier than it is the next node of the cycle.
  const auto next = [&](SourceId id) {
    return *std::ranges::find_if(graph_[id].operands, [&](SourceId operand) { return rank[operand] >= rank[last]; });
  };
  std::vector<std::string_view> names;
  SourceId id = last;
  do {
    if (graph_[id].type == FunctionType::Reference) names.push_back(graph_[id].name);
    id = next(id);
  } while (id != last);
  names.push_back(names.front());
  constexpr size_t kMaxShown = 12;
  if (names.size() > kMaxShown) {
    names.erase(names.begin() + kMaxShown - 2, names.end() - 2);
    names[kMaxShown - 2] = "...";
  }
  throw InputError(graph_[last].location, fmt::format("a function depends on itself: {}", fmt::join(names, " -> ")),
                   "remove one of these references");
}

}  // namespace tuff::frontend
