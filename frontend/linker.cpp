#include "frontend/linker.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "frontend/noise_file.h"
#include "ir/walk.h"

namespace tuff::frontend {
namespace {

/// Tracing each takes time, and one mistake can close many.
constexpr int kMaxCycles = 20;

/// When a depth-first walk reached each node, and when it left it.
struct Times {
  std::unordered_map<SourceId, size_t> reached;
  std::unordered_map<SourceId, size_t> left;
};

/// The cycle that closes where `last` leads back to `first`.
Diagnostic describeCycle(const SourceGraph& graph, const Times& times, SourceId first, SourceId last) {
  std::vector<std::string_view> names;
  for (SourceId id = first;;) {
    if (graph[id].type == FunctionType::Reference) names.push_back(graph[id].name);
    if (id == last) break;
    // The walk was still below this operand when it was at `last`.
    id = *std::ranges::find_if(graph[id].operands, [&](SourceId operand) {
      return times.reached.at(operand) > times.reached.at(id) && times.left.at(operand) >= times.left.at(last);
    });
  }
  names.insert(names.begin(), names.back());
  constexpr size_t kMaxShown = 12;
  if (names.size() > kMaxShown) {
    names.erase(names.begin() + kMaxShown - 2, names.end() - 2);
    names[kMaxShown - 2] = "...";
  }
  return {graph[last].location, fmt::format("a function depends on itself: {}", fmt::join(names, " -> ")),
          "remove one of these references"};
}

}  // namespace

Linker::Linked Linker::link(std::span<const SourceId> roots) {
  // A script may have redefined something since the last time.
  functions_.clear();
  noises_.clear();
  Times times;
  const std::vector<SourceId> order = ir::postorder(roots, [&](SourceId id) {
    times.reached.emplace(id, times.reached.size());
    if (graph_[id].type == FunctionType::Reference) graph_[id].operands = {targetOf(graph_[id])};
    return std::span<const SourceId>(graph_[id].operands);
  });
  for (SourceId id : order) times.left.emplace(id, times.left.size());

  Linked linked;
  std::vector<bool> isSound(graph_.size());
  int cycles = 0;
  for (SourceId id : order) {
    const SourceNode& node = graph_[id];
    bool sound = (!namesNoise(node) || hasSoundNoise(node, linked.faults)) && node.type != FunctionType::Invalid;
    if (node.type == FunctionType::Invalid) std::ranges::copy(graph_.faultsOf(node), std::back_inserter(linked.faults));
    for (SourceId operand : node.operands) {
      sound &= isSound[operand];
      // Only an edge that closes a cycle leads to a node that the walk left later.
      if (times.left.at(operand) >= times.left.at(id) && ++cycles <= kMaxCycles)
        linked.faults.push_back(describeCycle(graph_, times, operand, id));
    }
    isSound[id] = sound;
    if (sound) linked.order.push_back(id);
  }
  return linked;
}

SourceId Linker::targetOf(const SourceNode& reference) {
  if (const auto known = functions_.find(reference.name); known != functions_.end()) return known->second;
  try {
    const Document* document = resources_.find(kFunctions, reference.name);
    // Each use of an undefined id is a fault of its own.
    if (document == nullptr)
      return graph_.addFault(InputError(resources_.describeMissing(kFunctions, reference.name, reference.location)));
    return functions_[reference.name] = reader_.read(JsonCursor(*document));
  } catch (const InputError& error) {
    return functions_[reference.name] = graph_.addFault(error);
  }
}

bool Linker::hasSoundNoise(const SourceNode& node, std::vector<Diagnostic>& faults) {
  if (const auto known = noises_.find(node.name); known != noises_.end()) return known->second;
  try {
    const Document* document = resources_.find(kNoises, node.name);
    if (document == nullptr) {
      faults.push_back(
          resources_.describeMissing(kNoises, node.name, node.nameLocation ? *node.nameLocation : node.location));
      return false;
    }
    readNoiseParameters(*document, game_);
    return noises_[node.name] = true;
  } catch (const InputError& error) {
    std::ranges::copy(error.diagnostics(), std::back_inserter(faults));
    return noises_[node.name] = false;
  }
}

}  // namespace tuff::frontend
