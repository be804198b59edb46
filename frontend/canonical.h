#pragma once

#include <span>
#include <vector>

#include "frontend/source_graph.h"

namespace tuff::frontend {

/// Part of a source graph with equal nodes merged, and each after its operands. References keep their targets.
struct CanonicalGraph {
  std::vector<SourceNode> nodes;
  std::vector<SourceId> roots;
};

enum class References : uint8_t { Kept, Resolved };

struct Merger {
  CanonicalGraph graph;
  /// By a node of the source graph, what it became.
  std::vector<SourceId> merged;
};

/// `order` is from `Linker::link`, and holds the roots.
Merger canonicalise(const SourceGraph& graph, std::span<const SourceId> order, std::span<const SourceId> roots,
                    References references = References::Kept);

/// What a node stands for behind any references.
SourceId targetOf(const CanonicalGraph& graph, SourceId id);

/// Derives a fact for each node, by `derive(node, the facts of its operands)`.
template <class Fact, class Derive>
std::vector<Fact> deriveAll(const CanonicalGraph& graph, Derive derive) {
  std::vector<Fact> facts;
  std::vector<Fact> operands;
  for (const SourceNode& node : graph.nodes) {
    operands.clear();
    for (SourceId operand : node.operands) operands.push_back(facts[operand]);
    facts.push_back(derive(node, std::span<const Fact>(operands)));
  }
  return facts;
}

/// Appends nodes that all come from one place.
class Sketch {
 public:
  Sketch(std::vector<SourceNode>& nodes, Location location) : nodes_(nodes), location_(std::move(location)) {}

  SourceId add(FunctionType type, std::vector<SourceId> operands, std::vector<double> numbers = {},
               std::string name = {}) {
    nodes_.push_back({type, std::move(operands), std::move(numbers), std::move(name), location_});
    return static_cast<SourceId>(nodes_.size() - 1);
  }
  SourceId constant(double value) { return add(FunctionType::Constant, {}, {value}); }
  SourceId with(FunctionType type, SourceId operand, double value) { return add(type, {operand, constant(value)}); }

 private:
  std::vector<SourceNode>& nodes_;
  Location location_;
};

}  // namespace tuff::frontend
