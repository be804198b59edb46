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

bool Surface::maySpreadHoles() const {
  return std::ranges::any_of(recipe_.rules, [](const auto& rule) { return rule.mayOpen && rule.readsSlope(); });
}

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
    const size_t place = chunk.columnOf(x, z);
    columns_[columnInChunk(x, z)] = {noise[1][place],
                                     castToInt(noise[0][place] * 2.75 + 3 + draws_.at({x, 0, z}).nextDouble() * 0.25)};
  });
  if (recipe_.readsGround) findGround(chunk);
}

void Surface::findGround(const Box& chunk) {
  std::array<double, 4> corners{};
  for (int corner = 0; !ground_ && corner < 4; ++corner)
    corners[corner] = roughGround_->at(roundDown(chunk.x.origin, kChunkWidth) + corner % 2 * kChunkWidth,
                                       roundDown(chunk.z.origin, kChunkWidth) + corner / 2 * kChunkWidth);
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

bool Surface::enter(const Box& chunk, const Canvas& canvas) {
  tops_ = topsOf(canvas);
  // A site goes by the biome above its top, or at 0.
  biomes_.reach(std::max(0, std::ranges::max(tops_) + 1));
  std::vector<uint8_t> occurs(recipe_.biomes.size());
  forEachColumn(BiomeArea::cellsAround(chunk.x), BiomeArea::cellsAround(chunk.z), [&](int32_t x, int32_t z) {
    for (BiomeId biome : biomes_.column(x, z)) occurs[biome] = 1;
  });
  bool mayOpen = false;
  mayHaveSites_ = false;
  for (size_t biome = 0; biome < occurs.size(); ++biome) {
    if (occurs[biome] == 0) continue;
    mayHaveSites_ |= landmarks_ && recipe_.biomes[biome].landmark != Landmark::None;
    for (size_t rule : recipe_.biomes[biome].rules) mayOpen |= recipe_.rules[rule].mayOpen;
  }
  return mayOpen || mayHaveSites_;
}

std::vector<Surface::Site> Surface::findSites(const Box& chunk) {
  std::vector<Site> sites;
  if (!mayHaveSites_) return sites;

  batch_.reserve(SurfaceRecipe::kLandmarkInputs, kChunkColumns);
  forEachColumn(chunk.x, chunk.z, [&](int32_t x, int32_t z) {
    const int32_t open = tops_[columnInChunk(x, z)] + 1;
    const BiomeId id = biomes_.at({x, world_.algorithm == RandomAlgorithm::Legacy ? 0 : open, z});
    if (recipe_.biomes[id].landmark == Landmark::None) return;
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

void Surface::build(const Box& chunk, PaintedBlocks wanted, Canvas& canvas) {
  describeColumns(chunk);
  const std::vector<Site> sites = findSites(chunk);
  const auto viewOf = [&](const Site& site) { return ColumnView{canvas, world_, columnInChunk(site.at.x, site.at.z)}; };
  for (const Site& site : sites) {
    if (site.landmark == Landmark::Pillars) raisePillar(viewOf(site), site.at.y, castToInt(site.size));
  }
  const Tops raised = sites.empty() ? tops_ : topsOf(canvas);
  biomes_.reach(std::ranges::max(raised));
  updateSlopes(tops_, raised, raised);

  // Painting seldom moves a top. If it does, each repeat gets at least one more column right.
  canvas.remember();
  if (wanted.sight == Sight::Tops) {
    // A hole would bring other blocks to the top.
    if (sites.empty() && !painter_.paint(chunk, wanted, columns_, canvas).hasOpened) return;
    canvas.restore();
    wanted = {};
  }
  while (true) {
    const auto [hasOpened, hasReadSlope] = painter_.paint(chunk, wanted, columns_, canvas);
    for (const Site& site : sites) {
      if (site.landmark != Landmark::Icebergs) continue;
      floatIceberg(viewOf(site), site.at.y, columns_[viewOf(site).column].ground, site.size,
                   draws_.at({site.at.x, 0, site.at.z}));
    }
    if (!hasReadSlope || (!hasOpened && sites.empty()) || !updateSlopes(tops_, raised, topsOf(canvas))) return;
    canvas.restore();
  }
}

}  // namespace tuff
