#pragma once

#include "runtime/biomes.h"
#include "runtime/column_bits.h"

namespace tuff {

/// The biomes of some chunks, and of the cells just around them.
class BiomeArea {
 public:
  /// The recipe must outlive it.
  BiomeArea(const BiomeRecipe& recipe, const WorldShape& shape, int64_t seed, const SamplerFactory& samplers)
      : source_(recipe, samplers), jitter_(seed), shape_(shape) {}

  static Extent cellsAround(const Extent& blocks) { return {(blocks.origin >> 2) - 1, blocks.size / kQuartWidth + 2}; }

  /// Finds those of the blocks up to `highest`.
  void survey(const Box& blocks, int32_t highest);
  /// Finds them all, unless those up to `highest` are known.
  void reach(int32_t highest);

  BiomeId at(Position block);
  /// From the bottom up.
  std::span<const BiomeId> column(int32_t cellX, int32_t cellZ) const {
    return std::span(biomes_).subspan(cells_.columnOf(cellX, cellZ) * cells_.y.size, cells_.y.size);
  }

  /// For each biome that the 4 by 4 columns with the same first cell as this one may have, the rows where they may.
  struct Candidate {
    BiomeId biome = 0;
    std::vector<RowMask> rows;
  };
  void findCandidates(int32_t x, int32_t z, size_t words, std::vector<Candidate>& candidates) const;

 private:
  Extent rowsUpTo(int32_t highest) const;
  void findRows(const Extent& rows);
  BiomeId ofCell(Position cell) const {
    return column(cell.x, cell.z)[nearestCellRow(shape_, cell.y) - cells_.y.origin];
  }

  BiomeCells source_;
  BiomeJitter jitter_;
  WorldShape shape_;
  Box cells_;
  std::vector<BiomeId> biomes_;
};

}  // namespace tuff
