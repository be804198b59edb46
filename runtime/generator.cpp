#include "runtime/generator.h"

#include <functional>

namespace tuff {
namespace {

/// Copies the columns of a piece of a chunk from those of an area.
void cutColumns(const Box& area, std::span<const RowMask> bits, const Box& piece, ChunkBits& out) {
  const size_t words = area.wordsPerColumn();
  forEachColumn(piece.x, piece.z, [&](int32_t x, int32_t z) {
    std::copy_n(&bits[area.columnOf(x, z) * words], words, out[columnInChunk(x, z)].begin());
  });
}

int32_t ceilingOf(const Box& area, std::span<const RowMask> bits) {
  return area.y.origin + 1 + highestRowOf(bits, area.wordsPerColumn());
}

}  // namespace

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
  if (sight_ != Sight::All) findExposed(area);
  for (Vein& vein : veins_) vein.survey(area);
  if (surface_) surface_->survey(area, sight_ == Sight::All ? kCoordinateLimit : ceilingOf(area, solidBlocks_));
  for (int32_t z = 0; z < area.z.size; z += kChunkWidth) {
    for (int32_t x = 0; x < area.x.size; x += kChunkWidth) {
      const Box piece{area.x.slice(x, kChunkWidth), area.y, area.z.slice(z, kChunkWidth)};
      if (ground_) ground_->enter(piece, world_.aquifers.has_value());
      if (!build(area, piece, sight_)) build(area, piece, Sight::All);
      chunk_.biomes.clear();
      if (surface_ && sight_ == Sight::All) surface_->listBiomes(piece, chunk_.biomes);
      chunk_.origin = {roundDown(piece.x.origin, kChunkWidth), area.y.origin, roundDown(piece.z.origin, kChunkWidth)};
      canvas_.finish(chunk_);
      take(chunk_);
    }
  }
}

bool Generator::build(const Box& area, const Box& piece, Sight sight) {
  canvas_.clear();
  ChunkBits& stone = canvas_.layer(world_.stone);
  cutColumns(area, solidBlocks_, piece, stone);
  noteSolid(stone);
  if (fluids_) fluids_->fill(piece, canvas_);
  if (sight != Sight::All) {
    // Veins and rules replace only stone.
    exposed_.reset(canvas_.words());
    cutColumns(area, exposedBlocks_, piece, exposed_);
    std::ranges::transform(exposed_.all(), stone.all(), exposed_.all().begin(), std::bit_and());
  }
  for (Vein& vein : veins_) {
    for (const auto& [at, block] : vein.blocksIn(piece, sight == Sight::All ? stone : exposed_))
      canvas_.set(columnInChunk(at.x, at.z), at.y - area.y.origin, block);
  }
  return !surface_ || surface_->build(piece, {sight, &exposed_}, canvas_);
}

/// What lies around the area, or above it, counts as open.
void Generator::findExposed(const Box& area) {
  const size_t words = area.wordsPerColumn();
  const auto isEdge = [](const Extent& axis, int32_t at) { return at == axis.origin || at == axis[axis.size - 1]; };
  exposedBlocks_ = solidBlocks_;
  erode(area, exposedBlocks_);
  forEachColumn(area.x, area.z, [&](int32_t x, int32_t z) {
    const ColumnBits column = std::span(exposedBlocks_).subspan(area.columnOf(x, z) * words, words);
    for (RowMask& word : column) word = isEdge(area.x, x) || isEdge(area.z, z) ? ~RowMask{0} : ~word;
    setRow(column, area.y.size - 1);
  });
}

void Generator::noteSolid(const ChunkBits& solid) {
  size_t words = solid.words();
  while (words > 1 && solid.occupiedRows(words - 1) == 0) --words;
  chunk_.solid.resize(kChunkColumns * words);
  for (int column = 0; column < kChunkColumns; ++column)
    std::copy_n(solid[column].begin(), words, &chunk_.solid[column * words]);
}

}  // namespace tuff
