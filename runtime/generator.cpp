#include "runtime/generator.h"
#include <utility>

namespace tuff {

Generator::Generator(const WorldRecipe& world, int64_t seed, const SamplerFactory& samplers, std::optional<Reach> stage,
                     const Beard* beard)
    : world_(world), beard_(beard), solid_(samplers(world.solid)), canvas_(world.blocks, world.shape) {
  const Reach reach = stage.value_or(world.reach);
  if (!hasFluids(reach)) return;
  if (world.ground && (world.aquifers || reach == Reach::Surface))
    ground_ = std::make_unique<Ground>(*world.ground, samplers);
  fluids_.emplace(world, seed, samplers, ground_.get(), beard);
  for (const VeinRecipe& vein : world.veins) veins_.emplace_back(world, vein, seed, samplers);
  if (reach == Reach::Surface) surface_.emplace(world, seed, samplers, ground_.get());
}

void Generator::generate(const Box& area, const std::function<void(const Chunk&)>& take) {
  solidBlocks_.resize(area.columns() * area.wordsPerColumn());
  solid_->solid(area, solidBlocks_);
  if (beard_ != nullptr) beard_->correctSolid(area, solidBlocks_);
  for (Vein& vein : veins_) vein.survey(area);
  if (surface_) surface_->survey(area);
  for (int32_t z = 0; z < area.z.size; z += kChunkWidth) {
    for (int32_t x = 0; x < area.x.size; x += kChunkWidth) {
      const Box piece{area.x.slice(x, kChunkWidth), area.y, area.z.slice(z, kChunkWidth)};
      if (ground_) ground_->enter(piece, world_.aquifers.has_value());
      fill(area, piece);
      if (surface_ && sight_ == Sight::Exposed) findExposed(area, piece);
      if (surface_) surface_->build(piece, {sight_, &exposed_}, canvas_, chunk_.biomes);
      chunk_.origin = {roundDown(piece.x.origin, kChunkWidth), area.y.origin, roundDown(piece.z.origin, kChunkWidth)};
      canvas_.finish(chunk_);
      take(chunk_);
    }
  }
}

void Generator::fill(const Box& area, const Box& piece) {
  canvas_.clear();
  ChunkBits& stone = canvas_.layer(world_.stone);
  const size_t words = area.wordsPerColumn();
  forEachColumn(piece.x, piece.z, [&](int32_t x, int32_t z) {
    std::copy_n(&solidBlocks_[area.columnOf(x, z) * words], words, stone[columnInChunk(x, z)].begin());
  });
  chunk_.solidCeiling =
      area.y.origin + 1 + highestRowBelow(area.y.size, [&](size_t word) { return stone.occupiedRows(word); });
  if (fluids_) fluids_->fill(piece, canvas_);
  for (Vein& vein : veins_) {
    for (const auto& [at, block] : vein.blocksIn(piece, stone))
      canvas_.set(columnInChunk(at.x, at.z), at.y - area.y.origin, block);
  }
}

/// What lies around the area, or above it, counts as open.
void Generator::findExposed(const Box& area, const Box& piece) {
  const size_t words = area.wordsPerColumn();
  const auto isInner = [](const Extent& axis, int32_t at) { return at > axis.origin && at < axis[axis.size - 1]; };
  exposed_.reset(canvas_.words());
  forEachColumn(piece.x, piece.z, [&](int32_t x, int32_t z) {
    const ColumnBits exposed = exposed_[columnInChunk(x, z)];
    std::ranges::fill(exposed, ~RowMask{0});
    if (!isInner(area.x, x) || !isInner(area.z, z)) return;
    const RowMask* own = &solidBlocks_[area.columnOf(x, z) * words];
    const auto line = [&](const RowMask* middle) { return *(middle - words) & *middle & *(middle + words); };
    const auto square = [&](size_t word) {
      return line(own + word - area.x.size * words) & line(own + word) & line(own + word + area.x.size * words);
    };
    RowMask below = ~RowMask{0};
    RowMask here = square(0);
    for (size_t word = 0; word < words; ++word) {
      const RowMask above = word + 1 < words ? square(word + 1) : 0;
      exposed[word] = ~(here & (here << 1 | below >> (kMaxRows - 1)) & (here >> 1 | above << (kMaxRows - 1)));
      below = std::exchange(here, above);
    }
  });
}

}  // namespace tuff
