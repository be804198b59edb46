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
  make(area, area, area, take);
}

void Generator::generateColumns(const Box& columns, const std::function<void(const Chunk&)>& take) {
  const Box chunks = chunksAround(columns);
  // A column's slope needs its neighbours, and biomes come in cells.
  const auto needed = [](const Extent& own, const Extent& all) { return own.widened(1, kQuartWidth).overlap(all); };
  const bool needsAll = surface_ && surface_->maySpreadHoles();
  make(chunks, needsAll ? chunks : Box{needed(columns.x, chunks.x), chunks.y, needed(columns.z, chunks.z)}, columns,
       take);
}

void Generator::make(const Box& chunks, const Box& area, const Box& wanted,
                     const std::function<void(const Chunk&)>& take) {
  solidBlocks_.resize(area.columns() * area.wordsPerColumn());
  solid_->solid(area, solidBlocks_);
  if (beard_ != nullptr) beard_->correctSolid(area, solidBlocks_);
  if (sight_ != Sight::All) findExposed(area, wanted);
  for (Vein& vein : veins_) vein.survey(area);
  if (surface_) surface_->survey(area, sight_ == Sight::All ? kCoordinateLimit : ceilingOf(area, solidBlocks_));
  for (const Box& whole : squaresOf(chunks, kChunkWidth)) {
    const Box piece{whole.x.overlap(area.x), area.y, whole.z.overlap(area.z)};
    if (ground_) ground_->enter(whole, world_.aquifers.has_value());
    build(area, piece);
    chunk_.biomes.clear();
    if (surface_ && sight_ == Sight::All && wanted.columns() == chunks.columns())
      surface_->listBiomes(piece, chunk_.biomes);
    chunk_.origin = {roundDown(piece.x.origin, kChunkWidth), area.y.origin, roundDown(piece.z.origin, kChunkWidth)};
    canvas_.finish(chunk_);
    take(chunk_);
  }
}

void Generator::build(const Box& area, const Box& piece) {
  canvas_.clear();
  ChunkBits& stone = canvas_.layer(world_.stone);
  cutColumns(area, solidBlocks_, piece, stone);
  noteSolid(stone);
  if (fluids_) fluids_->fill(piece, canvas_);
  const bool mayUncover = surface_ && surface_->enter(piece, canvas_);
  const bool needsAllVeins =
      sight_ == Sight::All || mayUncover || canvas_.kindOf(world_.stone) != BlockState::Kind::Hard;
  if (sight_ != Sight::All) {
    exposed_.reset(canvas_.words());
    cutColumns(area, exposedBlocks_, piece, exposed_);
    std::ranges::transform(exposed_.all(), stone.all(), exposed_.all().begin(), std::bit_and());
  }
  for (Vein& vein : veins_) {
    for (const auto& [at, block] : vein.blocksIn(piece, needsAllVeins ? stone : exposed_))
      canvas_.set(columnInChunk(at.x, at.z), at.y - area.y.origin, block);
  }
  if (surface_) surface_->build(piece, {sight_, &exposed_}, canvas_);
}

/// What lies around the area, or above it, counts as open.
void Generator::findExposed(const Box& area, const Box& wanted) {
  const size_t words = area.wordsPerColumn();
  const size_t line = area.x.size * words;
  const auto isEdge = [](const Extent& axis, int32_t at) { return at == axis.origin || at == axis[axis.size - 1]; };
  exposedBlocks_.assign(solidBlocks_.size(), 0);
  forEachColumn(wanted.x, wanted.z, [&](int32_t x, int32_t z) {
    const size_t first = area.columnOf(x, z) * words;
    const ConstColumnBits own = std::span(solidBlocks_).subspan(first, words);
    const bool isInner = !isEdge(area.x, x) && !isEdge(area.z, z);
    for (size_t word = 0, i = first; word < words; ++word, ++i) {
      const int row = static_cast<int>(word) * kMaxRows;
      const RowMask beside =
          isInner ? solidBlocks_[i - words] & solidBlocks_[i + words] & solidBlocks_[i - line] & solidBlocks_[i + line]
                  : 0;
      exposedBlocks_[i] =
          ~(own[word] & beside & rowsFrom(own, row + 1) & (rowsFrom(own, row - 1) | (word == 0 ? 1 : 0)));
    }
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
