#include "runtime/surface.h"

#include <cmath>
#include <utility>

namespace tuff {

using Landmark = SurfaceRecipe::Biome::Landmark;

Surface::Surface(const WorldRecipe& world, int64_t seed, const SamplerFactory& samplers, const Ground* ground)
    : world_(world),
      recipe_(*world.surface),
      roughGround_(ground),
      draws_(world.family(seed)),
      biomes_(*world.biomes, world.shape, seed, samplers),
      painter_(world, seed, samplers, biomes_),
      columnNoise_(samplers(recipe_.columnNoise)),
      landmarks_(recipe_.landmarks ? samplers(*recipe_.landmarks) : nullptr),
      ground_(recipe_.ground ? samplers(*recipe_.ground) : nullptr) {}

void Surface::survey(const Box& area, int32_t ceiling) {
  area_ = area;
  biomes_.survey(area, std::max(ceiling, world_.seaLevel));
  painter_.survey(area);
  if (!ground_) return;
  groundLevels_.resize(area.columns());
  ground_->values({area.x, {0}, area.z}, groundLevels_);
}

Surface::Tops Surface::topsOf(const Canvas& canvas) {
  canvas.gather(/*alsoFluids=*/true, filled_);
  Tops tops{};
  for (int column = 0; column < kChunkColumns; ++column) {
    tops[column] =
        world_.shape.minY + highestRowBelow(world_.shape.height, [&](size_t word) { return filled_[column][word]; });
  }
  return tops;
}

void Surface::describeColumns(const Box& chunk) {
  batch_.reserve(0, kChunkColumns);
  forEachColumn(chunk.x, chunk.z, [&](int32_t x, int32_t z) { batch_.add({x, 0, z}); });
  const Table& noise = batch_.evaluate(*columnNoise_, {chunk.x.origin, 0, chunk.z.origin});
  forEachColumn(chunk.x, chunk.z, [&](int32_t x, int32_t z) {
    const int index = columnInChunk(x, z);
    columns_[index] = {noise[1][index],
                       castToInt(noise[0][index] * 2.75 + 3 + draws_.at({x, 0, z}).nextDouble() * 0.25)};
  });
  if (recipe_.readsGround) findGround(chunk);
}

void Surface::findGround(const Box& chunk) {
  std::array<double, 4> corners{};
  for (int corner = 0; !ground_ && corner < 4; ++corner)
    corners[corner] = roughGround_->at(chunk.x[corner % 2 * kChunkWidth], chunk.z[corner / 2 * kChunkWidth]);
  const auto mix = [](int32_t block, double a, double b) {
    return a + cellOffset(block, kChunkWidth) / 16.0 * (b - a);
  };
  forEachColumn(chunk.x, chunk.z, [&](int32_t x, int32_t z) {
    const double level = ground_ ? groundLevels_[area_.columnOf(x, z)]
                                 : mix(z, mix(x, corners[0], corners[1]), mix(x, corners[2], corners[3]));
    RuleColumn& column = columns_[columnInChunk(x, z)];
    column.ground = wrappingSum(wrappingSum(castToInt(std::floor(level)), column.depth), -8);
  });
}

std::vector<Surface::Site> Surface::findSites(const Box& chunk, const Tops& tops) {
  const auto hasLandmark = [&](BiomeId biome) { return recipe_.biomes[biome].landmark != Landmark::None; };
  bool isPossible = false;
  forEachColumn({(chunk.x.origin >> 2) - 1, 6}, {(chunk.z.origin >> 2) - 1, 6}, [&](int32_t x, int32_t z) {
    isPossible = isPossible || (landmarks_ && std::ranges::any_of(biomes_.column(x, z), hasLandmark));
  });
  std::vector<Site> sites;
  if (!isPossible) return sites;

  batch_.reserve(SurfaceRecipe::kLandmarkInputs, kChunkColumns);
  forEachColumn(chunk.x, chunk.z, [&](int32_t x, int32_t z) {
    const int32_t open = tops[columnInChunk(x, z)] + 1;
    const BiomeId id = biomes_.at({x, world_.algorithm == RandomAlgorithm::Legacy ? 0 : open, z});
    if (!hasLandmark(id)) return;
    const size_t place = batch_.add({x, world_.seaLevel, z});
    batch_.input(SurfaceRecipe::kWarmth)[place] = recipe_.biomes[id].warmth;
    batch_.input(SurfaceRecipe::kIsFrozen)[place] = recipe_.biomes[id].isFrozen ? 1 : 0;
    sites.push_back({{x, open, z}, recipe_.biomes[id].landmark});
  });
  const Table& sizes = batch_.evaluate(*landmarks_, {chunk.x.origin, 0, chunk.z.origin});
  for (size_t i = 0; i < sites.size(); ++i)
    sites[i].size =
        sizes[sites[i].landmark == Landmark::Pillars ? SurfaceRecipe::kPillarTop : SurfaceRecipe::kIcebergRise][i];
  std::erase_if(sites, [](const Site& site) { return std::isnan(site.size); });
  return sites;
}

/// The game finishes one column before it starts the next, along z and then x. So a column sees the neighbours before
/// it as they end up, itself with its pillar, and the others untouched. Returns whether any slope has changed.
bool Surface::updateSlopes(const Tops& before, const Tops& raised, const Tops& after) {
  bool hasChanged = false;
  forEachColumn({0, kChunkWidth}, {0, kChunkWidth}, [&](int32_t x, int32_t z) {
    const int own = columnInChunk(x, z);
    const int32_t west = x > 0 ? after[own - 1] : raised[own];
    const int32_t north = z > 0 ? after[own - kChunkWidth] : raised[own];
    const int32_t east = x + 1 < kChunkWidth ? before[own + 1] : raised[own];
    const int32_t south = z + 1 < kChunkWidth ? before[own + kChunkWidth] : raised[own];
    const bool isSteep = south >= north + 4 || west >= east + 4;
    const int32_t rise = raised[own] - std::min({west, north, east, south});
    hasChanged |= std::exchange(columns_[own].isSteep, isSteep) != isSteep;
    hasChanged |= std::exchange(columns_[own].rise, rise) != rise;
  });
  return hasChanged;
}

void Surface::listBiomes(const Box& chunk, std::vector<BiomeId>& biomes) const {
  forEachColumn({chunk.x.origin >> 2, 4}, {chunk.z.origin >> 2, 4},
                [&](int32_t x, int32_t z) { std::ranges::copy(biomes_.column(x, z), std::back_inserter(biomes)); });
}

bool Surface::build(const Box& chunk, PaintedBlocks wanted, Canvas& canvas) {
  describeColumns(chunk);
  const Tops before = topsOf(canvas);
  // A site goes by the biome above its top, or at 0.
  biomes_.reach(wanted.sight == Sight::All ? kCoordinateLimit : std::max(0, std::ranges::max(before) + 1));
  const std::vector<Site> sites = findSites(chunk, before);
  if (wanted.sight != Sight::All) {
    updateSlopes(before, before, before);
    return sites.empty() && !painter_.paint(chunk, wanted, columns_, canvas);
  }
  const auto viewOf = [&](const Site& site) { return ColumnView{canvas, world_, columnInChunk(site.at.x, site.at.z)}; };
  for (const Site& site : sites) {
    if (site.landmark == Landmark::Pillars) raisePillar(viewOf(site), site.at.y, castToInt(site.size));
  }
  const Tops raised = sites.empty() ? before : topsOf(canvas);
  updateSlopes(before, raised, raised);

  // Painting seldom moves a top. If it does, each repeat gets at least one more column right.
  canvas.remember();
  while (true) {
    const bool hasOpened = painter_.paint(chunk, {}, columns_, canvas);
    for (const Site& site : sites) {
      if (site.landmark != Landmark::Icebergs) continue;
      floatIceberg(viewOf(site), site.at.y, columns_[viewOf(site).column].ground, site.size,
                   draws_.at({site.at.x, 0, site.at.z}));
    }
    if (!recipe_.readsSlope || (!hasOpened && sites.empty()) || !updateSlopes(before, raised, topsOf(canvas)))
      return true;
    canvas.restore();
  }
}

}  // namespace tuff
