#include "runtime/generator.h"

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
      if (surface_) surface_->build(piece, canvas_, chunk_.biomes);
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
  if (fluids_) fluids_->fill(piece, canvas_);
  for (Vein& vein : veins_) {
    for (const auto& [at, block] : vein.blocksIn(piece, stone))
      canvas_.set(columnInChunk(at.x, at.z), at.y - area.y.origin, block);
  }
}

}  // namespace tuff
