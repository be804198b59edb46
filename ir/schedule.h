#pragma once

#include "ir/graph.h"
#include "runtime/program.h"

namespace tuff::ir {

/// A function cut into stages, which the runtime puts together again. A stage without results has no work.
struct Schedule {
  Layout layout;
  PerStage<Graph> stages;
};

constexpr bool isFlat(Stage stage) {
  return stage != Stage::Corners && stage != Stage::Blocks && stage != Stage::CoarseCells && stage != Stage::FineCells;
}

constexpr std::string_view nameOf(Stage stage) {
  return PerStage<std::string_view>{{"points", "quart_columns", "corner_columns", "corner_rows", "corners",
                                     "block_columns", "block_rows", "blocks", "coarse_cells", "fine_cells"}}[stage];
}

inline auto allStages() {
  return std::views::iota(size_t{0}, kStageCount) |
         std::views::transform([](size_t i) { return static_cast<Stage>(i); });
}

}  // namespace tuff::ir
