#include "frontend/review.h"

#include <fmt/format.h>

#include <algorithm>

#include "frontend/input_limits.h"

namespace tuff::frontend {
namespace {

using enum FunctionType;

/// What holds on at least one path from a root to a node.
struct Nesting {
  bool isUsed = false;
  bool withFreeY = false;
  bool belowInterpolated = false;
  int searchDepth = 0;
};

bool usesY(const SourceNode& node, std::span<const ir::Axes> operands) {
  return node.type != Beardifier && (axesOf(node, operands) & ir::kAxisY) != 0;
}

Nesting reachOfOperand(const SourceNode& node, size_t operand, const Nesting& own) {
  if (node.type == FlatCache || node.type == Derivative || (node.type == At && operand == 0))
    return {.searchDepth = own.searchDepth};
  if (node.type == Warp && operand == 0) return {.withFreeY = own.withFreeY, .searchDepth = own.searchDepth};
  if (node.type == FindTopSurface && operand == 0) return {.withFreeY = true, .searchDepth = own.searchDepth + 1};
  return {false, own.withFreeY, own.belowInterpolated || (node.type == Interpolated && own.withFreeY), own.searchDepth};
}

bool isUnsorted(const SourceNode& spline) {
  for (size_t i = 2; i < spline.numbers.size(); i += 2) {
    if (spline.numbers[i] < spline.numbers[i - 2]) return true;
  }
  return false;
}

}  // namespace

std::vector<Diagnostic> review(const CanonicalGraph& graph, const Game& game, Thoroughness thoroughness) {
  const std::vector<ir::Axes> heights =
      deriveAll<ir::Axes>(graph, [](const SourceNode& node, std::span<const ir::Axes> operands) {
        return usesY(node, operands) ? ir::kAxisY : 0;
      });
  const bool isFull = thoroughness == Thoroughness::Full;
  std::vector<Nesting> reaches(graph.nodes.size());
  std::vector<bool> isRoot(graph.nodes.size());
  for (SourceId root : graph.roots) isRoot[root] = true;

  std::vector<Diagnostic> problems;
  for (size_t id = graph.nodes.size(); id-- > 0;) {
    const SourceNode& node = graph.nodes[id];
    Nesting& reach = reaches[id];
    if (!reach.isUsed && !isRoot[id]) continue;
    reach.withFreeY |= !reach.isUsed;
    const auto warn = [&](const char* message, const char* hint) {
      problems.push_back({node.location, message, hint, Severity::Warning});
    };
    if (node.type == Interpolated && reach.belowInterpolated && !game.isBinary32) {
      warn(
          "interpolated inside interpolated: the game's value depends on evaluation order, and Tuff ignores the inner "
          "one",
          "remove one of the two");
    } else if (node.type == Interpolated && reach.belowInterpolated && isFull) {
      warn("interpolated inside interpolated is sampled only at the outer one's corners",
           "with the same cells it does nothing, and with others it multiplies the work");
    }
    if (node.type == Cache2d && reach.withFreeY && heights[id] != 0) {
      warn("cache_2d of a function of y: the game's value depends on evaluation order, and Tuff ignores the marker",
           "use cache_once, or flat_cache to take the value at y = 0");
    }
    if (isFull && node.type == FlatCache && heights[node.operands[0]] != 0) {
      warn("flat_cache of a function of y: chunks take its value at y = 0, and biomes do not",
           "give its noises a y_scale of 0, or use cache_once");
    }
    if (isFull && node.type == Spline && isUnsorted(node)) {
      warn("the spline's points are not in order, so the game's search for them passes some by",
           "sort them by location");
    }
    if (node.type == FindTopSurface && reach.searchDepth == kMaxSearchNesting) {
      problems.push_back(
          {node.location, fmt::format("find_top_surface is nested more than {} deep", kMaxSearchNesting)});
    }
    for (size_t i = 0; i < node.operands.size(); ++i) {
      const Nesting path = reachOfOperand(node, i, reach);
      Nesting& all = reaches[node.operands[i]];
      all = {true, all.withFreeY || path.withFreeY, all.belowInterpolated || path.belowInterpolated,
             std::max(all.searchDepth, path.searchDepth)};
    }
  }
  return problems;
}

}  // namespace tuff::frontend
