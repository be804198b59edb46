#pragma once

#include "ir/graph.h"
#include "runtime/program.h"

namespace tuff::ir {

/// A function cut into stages, which the runtime puts together again. A stage without results has no work.
struct Schedule {
  Layout layout;
  MixOrder order = MixOrder::XYZ;
  /// That of most of its work.
  Type precision = Type::F64;
  PerStage<Graph> stages;
};

constexpr bool isCornerStage(Stage stage) { return stage == Stage::Corners || stage == Stage::Estimates; }
constexpr bool isBlockStage(Stage stage) { return stage == Stage::Blocks || stage == Stage::BaseBlocks; }
constexpr bool isCellStage(Stage stage) {
  return stage == Stage::CoarseCells || stage == Stage::MediumCells || stage == Stage::FineCells;
}
constexpr bool isFlat(Stage stage) { return !isCornerStage(stage) && !isBlockStage(stage) && !isCellStage(stage); }

constexpr std::string_view nameOf(Stage stage) {
  return PerStage<std::string_view>{{"points", "quart_columns", "corner_columns", "corner_rows", "estimates", "corners",
                                     "block_columns", "block_rows", "coarse_cells", "medium_cells", "fine_cells",
                                     "blocks", "base_blocks"}}[stage];
}

inline auto allStages() {
  return std::views::iota(size_t{0}, kStageCount) |
         std::views::transform([](size_t i) { return static_cast<Stage>(i); });
}

}  // namespace tuff::ir
