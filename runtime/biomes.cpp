#include "runtime/biomes.h"

#include <bit>
#include <cstring>
#include <tuple>
#include <utility>

#include "runtime/digests.h"

namespace tuff {

namespace {

Climate climateAt(const double* values, size_t pitch) {
  Climate climate{};
  for (size_t axis = 0; axis < kClimateAxes; ++axis) climate[axis] = quantiseClimate(values[axis * pitch]);
  return climate;
}

}  // namespace

using enum BiomeRecipe::Kind;

BiomeCells::BiomeCells(const BiomeRecipe& recipe, SamplerFactory samplers)
    : recipe_(recipe), samplers_(std::move(samplers)) {
  if (recipe.index) cursor_.emplace(*recipe.index);
}

size_t BiomeCells::climateValues() const {
  return recipe_.kind == MultiNoise ? size_t{kClimateAxes} : recipe_.kind == End ? 1 : 0;
}

BiomeId BiomeCells::choose(Position cell, const double* climate, size_t pitch) {
  const std::vector<BiomeId>& choices = recipe_.choices;
  if (recipe_.kind == MultiNoise) return choices[cursor_->nearest(climateAt(climate, pitch))];
  if (recipe_.kind == Checkerboard) {
    return choices[cellOffset((cell.x >> recipe_.squareBits) + (cell.z >> recipe_.squareBits),
                              static_cast<int32_t>(choices.size()))];
  }
  const int64_t chunkX = cell.x >> 2;
  const int64_t chunkZ = cell.z >> 2;
  using enum BiomeRecipe::EndBiome;
  if (chunkX * chunkX + chunkZ * chunkZ <= 4096) return choices[kCentre];
  return choices[*climate > 0.25       ? kHighlands
                 : *climate >= -0.0625 ? kMidlands
                 : *climate < -0.21875 ? kSmallIslands
                                       : kBarrens];
}

void BiomeCells::points(std::span<const Position> cells, std::span<BiomeId> out) {
  values_.resize(std::max<size_t>(1, climateValues()) * cells.size());
  if (climateValues() > 0) {
    if (!atPoints_) atPoints_ = samplers_(recipe_.climateAtPoints);
    blocks_.resize(cells.size());
    std::ranges::transform(cells, blocks_.begin(), [](Position cell) {
      return Position{cell.x * kQuartWidth, cell.y * kQuartWidth, cell.z * kQuartWidth};
    });
    atPoints_->points(blocks_, values_);
  }
  if (recipe_.kind != MultiNoise) {
    for (size_t i = 0; i < cells.size(); ++i) out[i] = choose(cells[i], &values_[i], cells.size());
    return;
  }
  // The search would wait for each climate, if that were written just before it.
  climates_.resize(cells.size());
  for (size_t i = 0; i < cells.size(); ++i) climates_[i] = climateAt(&values_[i], cells.size());
  for (size_t i = 0; i < cells.size(); ++i) out[i] = recipe_.choices[cursor_->nearest(climates_[i])];
}

/// Noise is quickest where the positions of a call lie close together, so it goes down narrow strips.
void BiomeLookup::map(const Extent& xs, const Extent& zs, std::span<const int32_t> ys, std::span<BiomeId> out) {
  constexpr int32_t kStrip = 16;
  std::vector<Position> cells;
  std::vector<BiomeId> biomes;
  for (int32_t left = 0; left < xs.size; left += kStrip) {
    const Extent strip = xs.slice(left, kStrip);
    cells.resize(static_cast<size_t>(strip.size) * zs.size);
    biomes.resize(cells.size());
    const auto startOf = [&](int32_t z) { return static_cast<size_t>(z) * xs.size + left; };
    for (int32_t z = 0, next = 0; z < zs.size; ++z) {
      for (int32_t x = 0; x < strip.size; ++x) cells[next++] = {strip[x], ys[startOf(z) + x], zs[z]};
    }
    points(cells, biomes);
    for (int32_t z = 0; z < zs.size; ++z)
      std::copy_n(&biomes[static_cast<size_t>(z) * strip.size], strip.size, &out[startOf(z)]);
  }
}

void BiomeCells::box(const Box& cells, std::span<BiomeId> out) {
  values_.resize(std::max<size_t>(1, climateValues()) * cells.volume());
  if (climateValues() > 0) {
    if (!inBoxes_) inBoxes_ = samplers_(recipe_.climateInBoxes);
    const auto inBlocks = [](const Extent& extent) {
      return Extent{extent.origin * kQuartWidth, extent.size, extent.step * kQuartWidth};
    };
    inBoxes_->values({inBlocks(cells.x), inBlocks(cells.y), inBlocks(cells.z)}, values_);
  }
  const bool isLayered = recipe_.kind == MultiNoise && recipe_.isLayered;
  const size_t volume = cells.volume();
  for (size_t column = 0; column < cells.columns(); ++column) {
    const Position cell{cells.x[static_cast<int32_t>(column % cells.x.size)], 0,
                        cells.z[static_cast<int32_t>(column / cells.x.size)]};
    const std::span biomes = out.subspan(column * cells.y.size, cells.y.size);
    const double* climate = &values_[column * cells.y.size];
    biomes[0] = choose(cell, climate, volume);
    if (recipe_.kind == Checkerboard || (isLayered && recipe_.index->ignoresDepth())) {
      std::ranges::fill(biomes, biomes[0]);
      continue;
    }
    for (size_t row = 1; row < biomes.size(); ++row) {
      biomes[row] = isLayered
                        ? recipe_.choices[cursor_->nearestAtDepth(quantiseClimate(climate[kDepth * volume + row]))]
                        : choose(cell, climate + row, volume);
    }
  }
}

BiomeJitter::BiomeJitter(int64_t seed) {
  static_assert(std::endian::native == std::endian::little);
  const std::array digest = sha256({reinterpret_cast<const char*>(&seed), sizeof seed});
  std::memcpy(&salt_, digest.data(), sizeof salt_);
}

const std::array<double, 3>& BiomeJitter::shiftOf(Position cell) {
  Shift& shift = shifts_[(cell.x & 3) << 7 | (cell.z & 3) << 5 | (cell.y & 31)];
  if (std::exchange(shift.cell, cell) == cell) return shift.by;
  uint64_t hash = salt_;
  const auto stir = [&](uint64_t addend) { hash = hash * (hash * 6364136223846793005 + 1442695040888963407) + addend; };
  for (int64_t coordinate : {cell.x, cell.y, cell.z, cell.x, cell.y, cell.z}) stir(static_cast<uint64_t>(coordinate));
  for (double& amount : shift.by) {
    amount = (static_cast<double>(hash >> 24 & 1023) / 1024 - 0.5) * 0.9;
    stir(salt_);
  }
  return shift.by;
}

Position BiomeJitter::cellOf(Position block) {
  const Position first = firstCellNear(block);
  Position nearest;
  double least = std::numeric_limits<double>::infinity();
  for (int corner = 0; corner < 8; ++corner) {
    const Position cell{first.x + (corner >> 2), first.y + (corner >> 1 & 1), first.z + (corner & 1)};
    const std::array<double, 3>& shift = shiftOf(cell);
    const auto squared = [](int32_t at, int32_t centre, double by) {
      const double distance = (at - 2 - centre * kQuartWidth) / 4.0 + by;
      return distance * distance;
    };
    const double distance =
        squared(block.z, cell.z, shift[2]) + squared(block.y, cell.y, shift[1]) + squared(block.x, cell.x, shift[0]);
    if (distance < least) std::tie(least, nearest) = std::pair(distance, cell);
  }
  return nearest;
}

void findBiomes(BiomeLookup& cells, BiomeJitter& jitter, const WorldShape& shape, std::span<const Position> blocks,
                std::span<BiomeId> out) {
  std::vector<Position> chosen;
  for (Position block : blocks) {
    Position& cell = chosen.emplace_back(jitter.cellOf(block));
    cell.y = nearestCellRow(shape, cell.y);
  }
  cells.points(chosen, out);
}

}  // namespace tuff
