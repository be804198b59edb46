#include "ir/passes/staging.h"

#include <algorithm>

#include "ir/analysis.h"
#include "ir/passes/extract.h"

namespace tuff::ir {
namespace {

class Stager {
 public:
  Stager(const Graph& graph, Goal goal) : graph_(graph) {
    schedule_.layout.goal = goal;
    schedule_.layout.readsChunk = readsChunk(graph);
  }

  Schedule run() {
    const std::vector<bool> isMarked = dependsOn(graph_, OpKind::Marker);
    const bool isPlain = std::ranges::count(isMarked, true) == 0;
    Layout& layout = schedule_.layout;
    layout.isSheet = layout.goal == Goal::Values && isPlain && !layout.readsChunk &&
                     std::ranges::none_of(graph_.results, [&](Id id) { return (graph_[id].axes & kAxisY) != 0; });
    if (layout.goal == Goal::Points && isPlain) {
      cutFlat(Stage::Points);
      return std::move(schedule_);
    }
    // Each stage is cut after all those that ask it for values.

    cutVolume(Stage::Blocks, Stage::BlockColumns, Stage::BlockRows);
    cutVolume(Stage::Corners, Stage::CornerColumns, Stage::CornerRows);
    cutFlat(Stage::QuartColumns);
    return std::move(schedule_);
  }

 private:
  void cut(Stage stage, const Boundary& boundary) {
    const bool isLast = stage == Stage::Points || stage == Stage::Blocks;
    schedule_.stages[stage] =
        extract(graph_, isLast ? graph_.results : results_[stage].ids(), graph_.emptySibling(), boundary);
  }

  void cutVolume(Stage stage, Stage columns, Stage rows) {
    cut(stage, [&](Builder& builder, Id id) {
      const Node& node = graph_[id];
      const auto read = [&](Op port, Stage from, Id value) {
        return builder.port(port, results_[from].slotOf(value), node.type, node.range);
      };
      if (node.op == Op::Interpolated) {
        adopt(graph_.tables().interpolations[node.attribute]);
        return read(Op::MixedInput, Stage::Corners, node.operands[0]);
      }
      const Axes rowAxis = schedule_.layout.isSheet ? kAxisZ : kAxisY;
      if ((node.axes & rowAxis) == 0) return read(Op::ColumnInput, columns, id);
      // What is made of the number of a row's cell stays here, so that kernels see that it all changes together.
      const bool followsCell = node.type == Type::I32 && node.kind() == OpKind::Pure && node.op != Op::Word;
      return node.axes == rowAxis && !followsCell ? read(Op::RowInput, rows, id) : Value{};
    });
    cutFlat(columns);
    cutFlat(rows);
  }

  void cutFlat(Stage stage) {
    cut(stage, [&](Builder& builder, Id id) {
      const Node& node = graph_[id];
      const auto read = [&](uint32_t slot) { return builder.port(Op::LaneInput, slot, node.type, node.range); };
      const auto coordinate = [&](FlatSlot slot) {
        return stage == Stage::Points ? builder.port(Op::PointInput, slot, node.type, node.range) : read(slot);
      };
      switch (node.op) {
        case Op::X: return coordinate(kSlotX);
        case Op::Y: return coordinate(kSlotY);
        case Op::Z: return coordinate(stage == Stage::BlockRows ? kSlotY : kSlotZ);
        case Op::ChunkX: return read(kSlotChunkX);
        case Op::ChunkZ: return read(kSlotChunkZ);
        case Op::Input:
          schedule_.layout.inputs = std::max<size_t>(schedule_.layout.inputs, node.attribute + 1);
          return read(kFirstFreeSlot + node.attribute);
        case Op::FlatCache: return read(kFirstFreeSlot + results_[Stage::QuartColumns].slotOf(node.operands[0]));
        default: return Value{};
      }
    });
  }

  void adopt(const Interpolation& how) {
    check(interpolation_.value_or(how) == how, "a function interpolates in one way");
    interpolation_ = how;
    schedule_.layout.cell = how.cell;
    schedule_.layout.sharesFaces = how.order != MixOrder::Stepped;
    schedule_.order = how.order;
  }

  const Graph& graph_;
  Schedule schedule_;
  std::optional<Interpolation> interpolation_;
  PerStage<Slots> results_;
};

}  // namespace

Schedule cutIntoStages(const Graph& graph, Goal goal) { return Stager(graph, goal).run(); }

}  // namespace tuff::ir
