#include "ir/passes/split_inputs.h"

#include "ir/analysis.h"
#include "ir/passes/extract.h"
#include "ir/passes/markers.h"

namespace tuff::ir {

std::optional<InputSplit> splitAtInput(const Graph& function) {
  const Graph graph = resolveMarkers(function);
  const std::vector<bool> readsInput = dependsOn(graph, OpKind::Port);
  for (Id id : graph.ids()) {
    const Node& node = graph[id];
    const bool isElsewhere =
        node.kind() == OpKind::Marker || node.op == Op::TopSurface || (node.op == Op::Input && node.attribute > 0);
    if (readsInput[id] && isElsewhere) return std::nullopt;
  }

  Slots slots;
  InputSplit split;
  split.join = extract(graph, graph.results, graph.emptySibling(), [&](Builder& builder, Id id) {
    return readsInput[id] ? Value() : builder.port(Op::Input, 1 + slots.slotOf(id), graph[id].type, graph[id].range);
  });
  Builder builder(graph, Folding::Off);
  std::vector<Value> parts;
  for (Id id : slots.ids()) {
    const Value part(builder, id);
    const Value one = builder.constant(1);
    parts.push_back(part.type() == Type::Bool  ? select(part, one, one.like(0))
                    : part.type() == Type::I32 ? part.to(Type::F64)
                                               : part);
  }
  if (parts.empty()) parts.push_back(builder.constant(0));
  split.parts = builder.finish(parts);
  return split;
}

}  // namespace tuff::ir
