#include "ir/graph.h"

#include "ir/analysis.h"

namespace tuff::ir {
namespace {

uint64_t hashOf(const Node& node) {
  uint64_t hash = static_cast<uint64_t>(node.op) * 4 + static_cast<uint64_t>(node.type);
  const auto absorb = [&](uint64_t word) { hash = std::rotl((hash ^ word) * 0x9E3779B97F4A7C15, 29); };
  absorb(0);
  absorb(node.attribute);
  for (Id operand : node.operands) absorb(operand);
  return hash;
}

bool areEqual(const Node& a, const Node& b) {
  return a.op == b.op && a.type == b.type && a.attribute == b.attribute && a.operands == b.operands;
}

}  // namespace

Graph::Graph() : tables_(std::make_shared<Tables>()) {}

Id Graph::add(Node node) {
  const uint64_t hash = hashOf(node);
  for (auto [entry, end] = idsByHash_.equal_range(hash); entry != end; ++entry) {
    if (areEqual(nodes_[entry->second], node)) return entry->second;
  }
  node.axes = axesOf(*this, node);
  node.range = rangeOf(*this, node);
  idsByHash_.emplace(hash, size());
  nodes_.push_back(std::move(node));
  return size() - 1;
}

}  // namespace tuff::ir
