#include "frontend/moved_samples.h"

#include <cmath>
#include <optional>
#include <unordered_map>

#include "ir/walk.h"

namespace tuff::frontend {
namespace {

using enum FunctionType;

/// Copies part of a graph with another function in place of y.
class HeightReplacer : Sketch {
 public:
  HeightReplacer(std::vector<SourceNode>& nodes, SourceId height, Location location)
      : Sketch(nodes, std::move(location)), nodes_(nodes), height_(height) {}

  std::optional<SourceId> replaceIn(SourceId root) {
    std::unordered_map<SourceId, SourceId> copies;
    for (SourceId id :
         ir::postorder({&root, 1}, [&](SourceId user) { return std::span<const SourceId>(nodes_[user].operands); })) {
      SourceNode node = nodes_[id];
      for (SourceId& operand : node.operands) operand = copies.at(operand);
      const bool isSame =
          node.operands == nodes_[id].operands && !readsY(node) && node.type != FlatCache && node.type != Interpolated;
      const std::optional<SourceId> copy = isSame ? id : replace(std::move(node));
      if (!copy) return std::nullopt;
      copies[id] = *copy;
    }
    return copies.at(root);
  }

 private:
  std::optional<SourceId> replace(SourceNode node) {
    if (node.type == Reference) return node.operands[0];
    if (node.type == Derivative || node.type == FindTopSurface || node.type == Slice || node.type == At ||
        node.type == Warp)
      return std::nullopt;
    // `at` ignores markers, and what is left of one must still not count as a constant.
    if (node.type == FlatCache || node.type == Interpolated || node.type == Cache2d) {
      return add(CacheOnce, node.operands);
    }
    if (node.type == YClampedGradient) return gradient(node.numbers);
    if (readsY(node)) {
      if (node.type != Noise && node.type != ShiftedNoise) return std::nullopt;
      node.operands.resize(3, constant(0));
      node.operands[1] = add(Add, {with(Mul, height_, node.numbers[1]), node.operands[1]});
      return add(ShiftedNoise, node.operands, {node.numbers[0], 0}, node.name);
    }
    return add(node.type, node.operands, node.numbers, node.name);
  }

  std::optional<SourceId> gradient(std::span<const double> numbers) {
    const double span = numbers[1] - numbers[0];
    const double rise = numbers[3] - numbers[2];
    int exponent = 0;
    const auto isBitwise = [](double a, double b) { return a == b && std::signbit(a) == std::signbit(b); };
    const bool hasExactEnds = isBitwise(numbers[2] + 0 * rise, numbers[2]) && isBitwise(numbers[2] + rise, numbers[3]);
    if (std::abs(std::frexp(span, &exponent)) != 0.5 || !hasExactEnds) return std::nullopt;
    const SourceId t = add(Clamp, {with(Mul, with(Add, height_, -numbers[0]), 1 / span)}, {0, 1});
    return with(Add, with(Mul, t, rise), numbers[2]);
  }

  std::vector<SourceNode>& nodes_;
  SourceId height_;
};

}  // namespace

CanonicalGraph expandMovedSamples(const CanonicalGraph& graph) {
  CanonicalGraph expanded;
  std::vector<SourceId> moved;
  for (SourceNode node : graph.nodes) {
    for (SourceId& operand : node.operands) operand = moved[operand];
    if (node.type == At && expanded.nodes[node.operands[1]].type == BlockX &&
        expanded.nodes[node.operands[3]].type == BlockZ) {
      if (const auto copy =
              HeightReplacer(expanded.nodes, node.operands[2], node.location).replaceIn(node.operands[0])) {
        node = {.type = CacheOnce, .operands = {*copy}, .location = node.location};
      }
    }
    moved.push_back(static_cast<SourceId>(expanded.nodes.size()));
    expanded.nodes.push_back(std::move(node));
  }
  for (SourceId root : graph.roots) expanded.roots.push_back(moved[root]);
  return expanded;
}

}  // namespace tuff::frontend
