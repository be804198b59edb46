#pragma once

#include "runtime/ground.h"
#include "runtime/rule_painter.h"

namespace tuff {

/// The surface stage: biomes, pillars, the rule, and icebergs.
class Surface {
 public:
  /// `world` and `ground` must outlive it. The ground is needed only if the recipe reads it and has none of its own.
  Surface(const WorldRecipe& world, int64_t seed, const SamplerFactory& samplers, const Ground* ground);

  /// Whether a hole could change a slope, and that the next hole, so that a column depends on its whole chunk.
  bool maySpreadHoles() const;
  /// Prepares for some chunks, or parts of them in whole cells of biomes, whose blocks are likely to end below
  /// `ceiling` or the sea's level.
  void survey(const Box& area, int32_t ceiling);
  /// Begins one of them, which has its stone and its fluids, and which the ground must have entered. Returns whether a
  /// hole or a pillar could depend on which of its hidden blocks are veins.
  bool enter(const Box& chunk, const Canvas& canvas);
  void build(const Box& chunk, PaintedBlocks wanted, Canvas& canvas);
  /// After a survey that reached the top of the world.
  void listBiomes(const Box& chunk, std::vector<BiomeId>& biomes) const;

 private:
  using Tops = std::array<int32_t, kChunkColumns>;

  struct Site {
    Position at;
    SurfaceRecipe::Biome::Landmark landmark;
    double size = 0;
  };

  Tops topsOf(const Canvas& canvas);
  void describeColumns(const Box& chunk);
  void findGround(const Box& chunk);
  std::vector<Site> findSites(const Box& chunk);
  bool updateSlopes(const Tops& before, const Tops& raised, const Tops& after);

  const WorldRecipe& world_;
  const SurfaceRecipe& recipe_;
  const Ground* roughGround_;
  RandomFamily draws_;
  BiomeArea biomes_;
  RulePainter painter_;
  std::unique_ptr<Sampler> columnNoise_;
  std::unique_ptr<Sampler> landmarks_;
  std::unique_ptr<Sampler> ground_;
  Box area_;
  std::vector<double> groundLevels_;
  /// As the chunk was entered.
  Tops tops_{};
  bool mayHaveSites_ = false;
  RuleColumns columns_;
  Batch batch_;
  ChunkBits filled_;
};

}  // namespace tuff
