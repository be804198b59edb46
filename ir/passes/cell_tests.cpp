#include "ir/passes/cell_tests.h"

#include <algorithm>

#include "ir/passes/value_bounds.h"

namespace tuff::ir {
namespace {

/// Bounding a spline takes some thirty ops a piece. A test bounds this many pieces, and takes the range of the rest.
constexpr size_t kPieceBudget = 128;

bool isMix(const Node& node) { return node.op == Op::MixXYZ || node.op == Op::MixYXZ; }

class CellTestBuilder {
 public:
  CellTestBuilder(const Schedule& schedule, Stage test)
      : schedule_(schedule), test_(test), builder_(schedule.stages[Stage::Blocks].emptySibling(), Folding::On) {
    if (test == Stage::CoarseCells) corners_ = boundsOfResults(Stage::Corners);
  }

  /// Its ports are numbered by `hullPort`.
  Graph build() {
    const ValueBounds solid = boundsOfResults(Stage::Blocks)[0];
    if (solid.lo.is(0) && solid.hi.is(1)) return {};
    return builder_.finish(std::array{solid.lo, solid.hi});
  }

  static uint64_t hullPort(Stage source, uint64_t slot) {
    return 2 * (slot * kStageCount + static_cast<size_t>(source));
  }
  static HullSource sourceOf(uint64_t port) {
    return {static_cast<Stage>(port / 2 % kStageCount), static_cast<uint32_t>(port / 2 / kStageCount)};
  }

 private:
  std::vector<ValueBounds> boundsOfResults(Stage stage) {
    const Graph& graph = schedule_.stages[stage];
    std::vector<ValueBounds> bounds;
    const auto pick = [&](std::span<const Id> ids) {
      std::vector<ValueBounds> picked;
      for (Id id : ids) picked.push_back(bounds[id]);
      return picked;
    };
    for (Id id : graph.ids()) bounds.push_back(boundsOf(stage, graph[id], pick(graph[id].operands)));
    return pick(graph.results);
  }

  ValueBounds boundsOf(Stage stage, const Node& node, std::span<const ValueBounds> operands) {
    const bool ofCorners = stage == Stage::Corners;
    if (node.op == Op::ColumnInput) return hullOf(node, ofCorners ? Stage::CornerColumns : Stage::BlockColumns);
    if (node.op == Op::RowInput) return hullOf(node, ofCorners ? Stage::CornerRows : Stage::BlockRows);
    if (isMix(node)) return test_ == Stage::CoarseCells ? corners_[node.attribute] : hullOfCorners(node);
    if (node.op == Op::Spline) pieces_ += builder_.graph().tables().splines[node.attribute].size();
    const bool derives = node.kind() == OpKind::Pure || (node.op == Op::Spline && pieces_ <= kPieceBudget);
    return derives ? derivedBounds(builder_, node, operands) : staticBounds(builder_, node);
  }

  ValueBounds hullOf(const Node& input, Stage source) {
    const uint64_t port = hullPort(source, input.attribute);
    return enclosedBounds(input, builder_.port(input.op, port, input.type, input.range),
                          builder_.port(input.op, port + 1, input.type, input.range));
  }

  ValueBounds hullOfCorners(const Node& mix) {
    const auto corner = [&](uint64_t number) {
      const Value value = builder_.port(Op::CornerInput, 8 * mix.attribute + number, mix.type, mix.range);
      return enclosedBounds(mix, value, value);
    };
    ValueBounds hull = corner(0);
    for (uint64_t number = 1; number < 8; ++number) {
      const ValueBounds next = corner(number);
      hull = {lesser(hull.lo, next.lo), greater(hull.hi, next.hi), hull.wild || next.wild};
    }
    return hull;
  }

  const Schedule& schedule_;
  Stage test_;
  Builder builder_;
  std::vector<ValueBounds> corners_;
  size_t pieces_ = 0;
};

/// Gives slots to the hulls that a test turned out to read, so that the runtime takes no others.
Graph numberHulls(const Graph& test, Layout& layout) {
  return rewrite(test, [&](Builder& builder, const Node& node, const std::vector<Value>& operands) {
    if (node.op != Op::ColumnInput && node.op != Op::RowInput) return builder.copy(node, operands);
    std::vector<HullSource>& hulls = node.op == Op::ColumnInput ? layout.columnHulls : layout.rowHulls;
    const HullSource source = CellTestBuilder::sourceOf(node.attribute);
    const auto number = static_cast<size_t>(std::ranges::find(hulls, source) - hulls.begin());
    if (number == hulls.size()) hulls.push_back(source);
    return builder.port(node.op, 2 * number + node.attribute % 2, node.type, node.range);
  });
}

bool isTameThroughout(const Graph& graph) {
  return std::ranges::all_of(graph.ids(), [&](Id id) { return graph[id].isTame() || graph[id].op == Op::Constant; });
}

}  // namespace

void addCellTests(Schedule& schedule) {
  for (Stage test : {Stage::CoarseCells, Stage::FineCells}) {
    if (test == Stage::FineCells && schedule.stages[Stage::Corners].results.empty()) continue;
    schedule.stages[test] = numberHulls(CellTestBuilder(schedule, test).build(), schedule.layout);
  }
  // A corner of weight 0 adds 0 * (far - near). If that is finite it can only change the sign of a zero, and only a
  // division, which would be wild, could turn that into a difference between solid and air.
  schedule.layout.needsWeightlessCorners = !isTameThroughout(schedule.stages[Stage::Blocks]);
}

}  // namespace tuff::ir
