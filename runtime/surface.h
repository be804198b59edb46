#pragma once

#include "runtime/ground.h"
#include "runtime/rule_painter.h"

namespace tuff {

/// The surface stage: biomes, pillars, the rule, and icebergs.
class Surface {
 public:
  /// `world` and `ground` must outlive it. The ground is needed only if the recipe reads it and has none of its own.
  Surface(const WorldRecipe& world, int64_t seed, const SamplerFactory& samplers, const Ground* ground);

  /// Prepares for some whole chunks, whose blocks are likely to end below `ceiling` or the sea's level.
  void survey(const Box& area, int32_t ceiling);
  /// For one of them, which the ground must have entered. It gives up, and spoils the canvas, if less than all is
  /// wanted and a hole, a pillar or an iceberg could bring other blocks into sight.
  bool build(const Box& chunk, PaintedBlocks wanted, Canvas& canvas);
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
  std::vector<Site> findSites(const Box& chunk, const Tops& tops);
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
  RuleColumns columns_;
  Batch batch_;
  ChunkBits filled_;
};

}  // namespace tuff
