#include "ir/passes/outline.h"

#include "ir/passes/extract.h"
#include "ir/passes/guards.h"

namespace tuff::ir {
namespace {

class Outliner {
 public:
  Outliner(const Graph& graph, bool guardTests)
      : builder_(graph.emptySibling(), Folding::Off), guardTests_(guardTests) {
    mapped_.reserve(graph.size());
    for (Id id : graph.ids()) {
      const std::vector<Value> operands = mapOperands(graph[id], mapped_);
      mapped_.push_back(graph[id].op == Op::TopSurface ? outline(graph[id], operands[0], operands[1])
                                                       : builder_.copy(graph[id], operands));
    }
  }

  Graph finish(const std::vector<Id>& results) const {
    return builder_.finish(mapOperands({.operands = results}, mapped_));
  }

 private:
  /// Searches inside the test have been outlined already, since operands come first.
  Value outline(const Node& node, Value upperBound, Value holds) {
    const Graph& graph = builder_.graph();
    Slots captured;
    const Id root = holds.id();
    Graph test = extract(graph, {&root, 1}, graph.emptyTenant(), [&](Builder& inner, Id id) {
      const Node& input = graph[id];
      if (input.op != Op::Y && (input.axes & kAxisY) != 0) return Value{};
      return inner.port(Op::LaneInput, input.op == Op::Y ? 0 : 1 + captured.slotOf(id), input.type, input.range);
    });

    Tables& tables = graph.tables();
    tables.searches.push_back({tables.descents[node.attribute], guardTests_ ? guardCostlyOps(test) : std::move(test)});
    std::vector<Value> operands{holds.truth(true), upperBound};
    for (Id id : captured.ids()) operands.emplace_back(builder_, id);
    return builder_.make(Op::Search, node.type, operands, tables.searches.size() - 1);
  }

  Builder builder_;
  std::vector<Value> mapped_;
  bool guardTests_;
};

}  // namespace

Graph outlineSearches(const Graph& graph, bool guardTests) { return Outliner(graph, guardTests).finish(graph.results); }

}  // namespace tuff::ir
