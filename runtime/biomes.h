#pragma once

#include <algorithm>

#include "runtime/recipe.h"

namespace tuff {

/// Finds the biomes of cells, which are 4 blocks each way, under one seed. Each thread needs its own.
class BiomeLookup {
 public:
  virtual ~BiomeLookup() = default;

  virtual void points(std::span<const Position> cells, std::span<BiomeId> out) = 0;
  /// The box is in cells, and is best many cells high.
  virtual void box(const Box& cells, std::span<BiomeId> out) = 0;
  /// A map, by z and then x, in which each column has a height of its own. All are in cells.
  void map(const Extent& xs, const Extent& zs, std::span<const int32_t> ys, std::span<BiomeId> out);
};

class BiomeCells final : public BiomeLookup {
 public:
  /// `recipe` must outlive it. It asks for each of its two functions only if it needs that one.
  BiomeCells(const BiomeRecipe& recipe, SamplerFactory samplers);

  void points(std::span<const Position> cells, std::span<BiomeId> out) override;
  void box(const Box& cells, std::span<BiomeId> out) override;

 private:
  /// `climate` is the first of the values at the cell, which are `pitch` apart.
  BiomeId choose(Position cell, const double* climate, size_t pitch);
  size_t climateValues() const;

  const BiomeRecipe& recipe_;
  SamplerFactory samplers_;
  std::unique_ptr<Sampler> atPoints_;
  std::unique_ptr<Sampler> inBoxes_;
  std::optional<ClimateIndex::Cursor> cursor_;
  std::vector<Position> blocks_;
  std::vector<double> values_;
  std::vector<Climate> climates_;
};

/// A block has the biome of the nearest of the eight cells around it, each of which is moved by a random amount.
class BiomeJitter {
 public:
  explicit BiomeJitter(int64_t seed);

  /// The lowest of the eight.
  static Position firstCellNear(Position block) { return {(block.x - 2) >> 2, (block.y - 2) >> 2, (block.z - 2) >> 2}; }
  /// It may be above or below the world.
  Position cellOf(Position block);

 private:
  struct Shift {
    std::optional<Position> cell;
    std::array<double, 3> by{};
  };

  const std::array<double, 3>& shiftOf(Position cell);

  uint64_t salt_ = 0;
  std::array<Shift, 512> shifts_;
};

/// The cells that a world has in height.
inline Extent cellRowsOf(const WorldShape& shape) { return {shape.minY >> 2, shape.height / kQuartWidth}; }

/// A cell above or below the world has the biome of the nearest one in it.
inline int32_t nearestCellRow(const WorldShape& shape, int32_t cellY) {
  const Extent rows = cellRowsOf(shape);
  return std::clamp(cellY, rows.origin, rows[rows.size - 1]);
}

/// The biome of each block.
void findBiomes(BiomeLookup& cells, BiomeJitter& jitter, const WorldShape& shape, std::span<const Position> blocks,
                std::span<BiomeId> out);

}  // namespace tuff
