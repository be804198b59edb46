#include "ir/verifier.h"

#include <fmt/format.h>

namespace tuff::ir {
namespace {

void require(bool holds, const Graph& graph, Id id, std::string_view fault) {
  if (!holds) throw InternalError(fmt::format("invalid IR: %{} = {} {}", id, infoOf(graph[id].op).name, fault));
}

/// `shared` is the type that the letters r and t have stood for so far.
bool matches(char letter, Type type, std::optional<Type>& shared) {
  if (letter == 'r' && type != Type::F32 && type != Type::F64) return false;
  if (letter != 'r' && letter != 't') return letter == '.' || letter == "bifd"[static_cast<size_t>(type)];
  if (!shared) shared = type;
  return type == *shared;
}

void verifySignature(const Graph& graph, Id id) {
  std::vector<Type> operands;
  for (Id operand : graph[id].operands) {
    require(operand < id, graph, id, "uses a later value");
    operands.push_back(graph[operand].type);
  }
  require(fitsSignature(graph[id].op, graph[id].type, operands), graph, id, "does not fit its signature");
}

/// The number of slots that a stage's ports of the given op can read.
size_t slotCount(const Schedule& schedule, Stage stage, Op port) {
  const auto results = [&](Stage source) { return schedule.stages[source].results.size(); };
  if (port == Op::PointInput) return stage == Stage::Points ? 3 : 0;
  if (isFlat(stage)) {
    const size_t free = stage == Stage::BlockColumns ? results(Stage::QuartColumns)
                        : stage == Stage::Points     ? schedule.layout.inputs
                                                     : 0;
    return port == Op::LaneInput ? kFirstFreeSlot + free : 0;
  }
  const auto byStage = [&](Stage forCorners, Stage forBlocks, const std::vector<HullSource>& hulls) {
    return isCornerStage(stage) ? results(forCorners) : isBlockStage(stage) ? results(forBlocks) : 2 * hulls.size();
  };
  switch (port) {
    case Op::ColumnInput: return byStage(Stage::CornerColumns, Stage::BlockColumns, schedule.layout.columnHulls);
    case Op::RowInput: return byStage(Stage::CornerRows, Stage::BlockRows, schedule.layout.rowHulls);
    case Op::CornerInput:
      return isCellStage(stage) && stage != Stage::CoarseCells
                 ? 8 * (results(Stage::Corners) + results(Stage::Estimates))
                 : 0;
    case Op::MixedInput: return isBlockStage(stage) ? results(Stage::Corners) : 0;
    default: return 0;
  }
}

}  // namespace

bool fitsSignature(Op op, Type type, std::span<const Type> operands) {
  std::string_view signature = infoOf(op).signature;
  const bool repeats = signature.ends_with('*');
  if (repeats) signature.remove_suffix(1);
  const size_t count = operands.size() + 1;
  std::optional<Type> shared;
  bool fits =
      (repeats ? count + 1 >= signature.size() : count == signature.size()) && matches(signature[0], type, shared);
  for (size_t i = 0; fits && i < operands.size(); ++i)
    fits = matches(signature[std::min(i + 1, signature.size() - 1)], operands[i], shared);
  return fits;
}

void verify(const Graph& graph) {
  for (Id id : graph.ids()) {
    verifySignature(graph, id);
    const Node& node = graph[id];
    require(node.range.lo <= node.range.hi, graph, id, "has an empty range");
    if (node.op == Op::Min || node.op == Op::Max) {
      require(graph[node.operands[2]].op == Op::Constant, graph, id, "has a declared end that is no constant");
    }
    if (node.op == Op::Search) verify(graph.tables().searches.at(node.attribute).test);
  }
  for (Id result : graph.results) check(result < graph.size(), "a result is in its graph");
}

void verify(const Schedule& schedule) {
  const Graph& corners = schedule.stages[Stage::Corners];
  for (Id result : corners.results)
    check(corners[result].type == corners[corners.results[0]].type, "all corners have one type");
  for (Stage stage : allStages()) {
    const Graph& graph = schedule.stages[stage];
    verify(graph);
    for (Id id : graph.ids()) {
      const Node& node = graph[id];
      const bool needsPosition = node.kind() == OpKind::Coordinate || node.kind() == OpKind::Marker;
      require(!needsPosition && node.op != Op::TopSurface, graph, id, "is left in a stage");
      require(node.kind() != OpKind::Port || node.attribute < slotCount(schedule, stage, node.op), graph, id,
              "reads a slot that nothing writes");
    }
  }
}

}  // namespace tuff::ir
