#include "frontend/review.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "frontend/input_limits.h"

namespace tuff::frontend {
namespace {

using enum FunctionType;

/// What holds on at least one path from the root to a node.
struct Reach {
  bool withFreeY = false;
  bool belowInterpolated = false;
  int searchDepth = 0;
};

std::vector<bool> findUsersOfY(const SourceGraph& graph, std::span<const SourceId> order) {
  std::vector<bool> usesY(graph.size());
  for (SourceId id : order) {
    const SourceNode& node = graph[id];
    const auto seen = std::span(node.operands)
                          .subspan(node.type == FlatCache || node.type == FindTopSurface || node.type == At ? 1 : 0);
    usesY[id] = readsY(node) || std::ranges::any_of(seen, [&](SourceId operand) { return bool{usesY[operand]}; });
  }
  return usesY;
}

Reach reachOfOperand(const SourceNode& node, size_t operand, const Reach& own) {
  if (node.type == FlatCache || (node.type == At && operand == 0)) return {.searchDepth = own.searchDepth};
  if (node.type == FindTopSurface && operand == 0) return {.withFreeY = true, .searchDepth = own.searchDepth + 1};
  return {own.withFreeY, own.belowInterpolated || (node.type == Interpolated && own.withFreeY), own.searchDepth};
}

}  // namespace

std::vector<Diagnostic> review(const SourceGraph& graph, std::span<const SourceId> order) {
  const std::vector<bool> usesY = findUsersOfY(graph, order);
  std::vector<Reach> reach(graph.size());
  reach[order.back()].withFreeY = true;
  std::vector<Diagnostic> warnings;
  for (SourceId id : order | std::views::reverse) {
    const SourceNode& node = graph[id];
    if (node.type == Interpolated && reach[id].belowInterpolated) {
      warnings.push_back({node.location,
                          "interpolated inside interpolated: the game's value depends on evaluation order, and Tuff "
                          "ignores the inner one",
                          "remove one of the two"});
    }
    if (node.type == Cache2d && reach[id].withFreeY && usesY[id]) {
      warnings.push_back(
          {node.location,
           "cache_2d of a function of y: the game's value depends on evaluation order, and Tuff ignores the marker",
           "use cache_once, or flat_cache to take the value at y = 0"});
    }
    if (node.type == FindTopSurface && reach[id].searchDepth == kMaxSearchNesting) {
      throw InputError(node.location, fmt::format("find_top_surface is nested more than {} deep", kMaxSearchNesting));
    }
    for (size_t i = 0; i < node.operands.size(); ++i) {
      const Reach path = reachOfOperand(node, i, reach[id]);
      Reach& all = reach[node.operands[i]];
      all = {all.withFreeY || path.withFreeY, all.belowInterpolated || path.belowInterpolated,
             std::max(all.searchDepth, path.searchDepth)};
    }
  }
  return warnings;
}

}  // namespace tuff::frontend
