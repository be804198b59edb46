#include "runtime/seeded_world.h"

#include "runtime/check.h"

namespace tuff {
namespace {

/// The columns that are worked on together, each way.
constexpr int32_t kPieceSide = ChunkSource::kUsualSide * kChunkWidth;

/// Calls `visit(piece, the place of its first column in the box)`.
template <class Visit>
void forEachPiece(const Box& box, int32_t side, Visit visit) {
  for (int32_t z = 0; z < box.z.size; z += side) {
    for (int32_t x = 0; x < box.x.size; x += side)
      visit(Box{box.x.slice(x, side), box.y, box.z.slice(z, side)}, static_cast<size_t>(z) * box.x.size + x);
  }
}

/// Fills `out` from `fill(piece, its own array)`.
template <class T, class Fill>
void fillByPieces(const Box& box, int32_t side, std::span<T> out, Fill fill) {
  const size_t each = out.size() / box.columns();
  std::vector<T> own;
  forEachPiece(box, side, [&](const Box& piece, size_t first) {
    own.resize(piece.columns() * each);
    fill(piece, std::span(own));
    for (size_t line = 0, length = piece.x.size * each; line * length < own.size(); ++line)
      std::copy_n(&own[line * length], length, &out[(first + line * box.x.size) * each]);
  });
}

}  // namespace

size_t SeededWorld::functionNamed(const char* name) const {
  const std::vector<SampledRecipe>& sampled = world_.recipe().sampled;
  if (name == nullptr) return 0;
  const auto found = std::ranges::find_if(
      sampled, [&](const SampledRecipe& function) { return namesOneFunction(function.name, name); });
  if (found != sampled.end()) return found - sampled.begin();
  std::string message =
      std::string("the world was made without the function '") + name + "', which its option 'with' adds. It has";
  for (const SampledRecipe& function : sampled) message += " " + function.name;
  throw Unavailable(message);
}

Sampler& SeededWorld::samplerOf(size_t function, Query query) {
  const FunctionId id = world_.recipe().sampled[function][query];
  if (!made_.contains(id)) made_.emplace(id, samplers_(id));
  return *made_.at(id);
}

void SeededWorld::points(size_t function, Query query, std::span<const Position> blocks, std::span<double> out) {
  samplerOf(function, query).points(blocks, out);
  if (function == 0 && query == Query::ChunkPoints) beard_.correctPoints(blocks, out);
}

void SeededWorld::values(size_t function, const Box& box, std::span<double> out) {
  samplerOf(function, Query::Values).values(box, out);
  if (function == 0) beard_.correctValues(box, out);
}

void SeededWorld::solid(size_t function, const Box& box, std::span<uint64_t> out) {
  samplerOf(function, Query::Solid).solid(box, out);
  if (function == 0) beard_.correctSolid(box, out);
}

void SeededWorld::heights(size_t function, const Box& box, std::span<int32_t> out) {
  if (function != 0 || !beard_.reaches(box)) return samplerOf(function, Query::Solid).heights(box, out);
  std::vector<uint64_t> words;
  fillByPieces(box, kPieceSide, out, [&](const Box& piece, std::span<int32_t> heights) {
    if (!beard_.reaches(piece)) return samplerOf(function, Query::Solid).heights(piece, heights);
    words.resize(piece.columns() * piece.wordsPerColumn());
    solid(function, piece, words);
    for (size_t column = 0; column < heights.size(); ++column) {
      const int row =
          highestRowBelow(box.y.size, [&](size_t word) { return words[column * box.wordsPerColumn() + word]; });
      heights[column] = row < 0 ? kNoHeight : box.y[row];
    }
  });
}

BiomeFinder& SeededWorld::biomes() {
  if (!world_.recipe().biomes)
    throw Unavailable("the world was made without the surface stage, which biomes are part of");
  return biomes_ ? *biomes_ : biomes_.emplace(world_, seed_);
}

void SeededWorld::biomeGrid(const Box& cells, std::span<BiomeId> out) {
  constexpr int32_t kMapSide = 16;
  BiomeLookup& lookup = *biomes().cells;
  fillByPieces(cells, cells.y.size == 1 ? kMapSide : 2 * kMapSide, out, [&](const Box& piece, std::span<BiomeId> own) {
    if (cells.y.size > 1) return lookup.box(piece, own);
    lookup.map(piece.x, piece.z, std::vector(own.size(), cells.y.origin), own);
  });
}

void SeededWorld::chunks(Reach stage, const Box& area, const std::function<void(const Chunk&)>& take) {
  if (stage > world_.facts().reach) throw Unavailable("the world was made without this stage");
  Generator& generator =
      generators_.try_emplace(stage, world_.recipe(), seed_, samplers_, stage, &beard_).first->second;
  forEachPiece(area, kPieceSide, [&](const Box& piece, size_t /*first*/) { generator.generate(piece, take); });
}

void SeededWorld::recover() {
  made_.clear();
  generators_.clear();
  biomes_.reset();
}

}  // namespace tuff
