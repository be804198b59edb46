#pragma once

#include <initializer_list>
#include <span>
#include <vector>

#include "ir/graph.h"

namespace tuff::ir {

class Builder;

/// A term that stands for a node of the graph being built.
class Value : public TermBase {
 public:
  Value() = default;
  Value(Builder& builder, Id id) : builder_(&builder), id_(id) {}

  static Value apply(Op op, std::initializer_list<Value> operands);
  Value like(double constant) const;
  Value to(Type type) const;
  Value truth(bool holds) const;

  Id id() const { return id_; }
  bool isSet() const { return builder_ != nullptr; }
  const Node& node() const;
  Type type() const { return node().type; }
  Value operand(size_t number) const { return {*builder_, node().operands[number]}; }
  /// Whether this is the given constant, sign and all.
  bool is(double constant) const {
    return node().op == Op::Constant && node().attribute == std::bit_cast<uint64_t>(constant);
  }

 private:
  Builder* builder_ = nullptr;
  Id id_ = 0;
};

enum class Folding : uint8_t { Off, On };

class Builder {
 public:
  Builder(Graph graph, Folding folding) : graph_(std::move(graph)), folding_(folding) {}
  Builder(const Builder&) = delete;
  Builder& operator=(const Builder&) = delete;

  Value make(Op op, Type type, std::span<const Value> operands, uint64_t attribute = 0);
  Value make(Op op, Type type, std::initializer_list<Value> operands, uint64_t attribute = 0) {
    return make(op, type, std::span(operands), attribute);
  }
  /// Repeats a node of a sibling graph on new operands.
  Value copy(const Node& node, std::span<const Value> operands);

  Value constant(double value, Type type = Type::F64);
  Value coordinate(Op axis) { return make(axis, Type::I32, {}); }
  Value port(Op op, uint64_t slot, Type type, const Range& range);
  Value spline(Value coordinate, std::span<const SplinePoint> points, std::span<const Value> values);
  Value perlin(const NoiseStack& stack, Value x, Value y, Value z, Type type = Type::F64);

  /// For the nodes that are made next. `copy` sets it too.
  void setOrigin(uint32_t origin) { origin_ = origin; }

  const Graph& graph() const { return graph_; }
  /// The part of the graph that `results` need.
  Graph finish(std::span<const Value> results) const;
  Graph finish(Value result) const { return finish(std::span(&result, 1)); }

 private:
  Graph graph_;
  Folding folding_;
  uint32_t origin_ = kNoOrigin;
};

inline const Node& Value::node() const { return builder_->graph()[id_]; }

/// What `node`'s operands have been mapped to.
std::vector<Value> mapOperands(const Node& node, std::span<const Value> mapped);

/// Rebuilds a graph with folding, replacing each node by `visit(builder, node, new operands)`.
template <class Visit>
Graph rewrite(const Graph& graph, Visit visit) {
  Builder builder(graph.emptySibling(), Folding::On);
  std::vector<Value> mapped;
  mapped.reserve(graph.size());
  for (Id id : graph.ids()) {
    builder.setOrigin(graph[id].origin);
    mapped.push_back(visit(builder, graph[id], mapOperands(graph[id], mapped)));
  }
  return builder.finish(mapOperands({.operands = graph.results}, mapped));
}

}  // namespace tuff::ir
