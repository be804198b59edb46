#include "runtime/beard.h"

#include "runtime/check.h"
#include "runtime/column_bits.h"

namespace tuff {
namespace {

/// The places among `asked` of the coordinates that `held` has too, as an origin and a size.
Extent placesWithin(const Extent& asked, const Extent& held) {
  const auto countBefore = [&](int64_t coordinate) {
    return static_cast<int32_t>(
        std::clamp<int64_t>((coordinate - asked.origin + asked.step - 1) / asked.step, 0, asked.size));
  };
  return {countBefore(held.origin), countBefore(int64_t{held.origin} + held.size) - countBefore(held.origin)};
}

size_t placeIn(const Box& box, Position block) {
  return box.columnOf(block.x, block.z) * box.y.size + (block.y - box.y.origin);
}

}  // namespace

void Beard::fit(const Box& box, std::span<const double> beardifier) {
  if (!world_.beard) {
    throw Unavailable(
        "this world reads beardifier below interpolated, flat_cache or the like, where a value for each block does not "
        "tell what it is");
  }
  box_.reset();
  if (!parts_) parts_ = samplers_(world_.beard->parts);
  if (!join_) join_ = samplers_(world_.beard->join);
  density_.resize(box.volume());
  for (int32_t z = 0; z < box.z.size; z += kChunkWidth) {
    for (int32_t x = 0; x < box.x.size; x += kChunkWidth)
      fitPiece({box.x.slice(x, kChunkWidth), box.y, box.z.slice(z, kChunkWidth)}, box, beardifier);
  }
  box_ = box;
}

void Beard::fitPiece(const Box& piece, const Box& box, std::span<const double> beardifier) {
  const size_t parts = world_.beard->partCount;
  const size_t rows = piece.y.size;
  partValues_.resize(parts * piece.volume());
  parts_->values(piece, partValues_);
  forEachColumn(piece.x, piece.z, [&](int32_t x, int32_t z) {
    batch_.reserve(1 + parts, rows);
    for (int32_t row = 0; row < piece.y.size; ++row) batch_.add({x, piece.y[row], z});
    std::copy_n(&beardifier[box.columnOf(x, z) * rows], rows, batch_.input(0));
    for (size_t part = 0; part < parts; ++part)
      std::copy_n(&partValues_[part * piece.volume() + piece.columnOf(x, z) * rows], rows, batch_.input(1 + part));
    std::copy_n(batch_.evaluate(*join_, {x, 0, z})[0], rows, &density_[box.columnOf(x, z) * rows]);
  });
}

bool Beard::reaches(const Box& box) const {
  return box_ && placesWithin(box.x, box_->x).size > 0 && placesWithin(box.y, box_->y).size > 0 &&
         placesWithin(box.z, box_->z).size > 0;
}

/// Calls `visit(column, row, density)` for the blocks of `box` that have a value.
template <class Visit>
void Beard::forEachShared(const Box& box, Visit visit) const {
  if (!box_) return;
  const Extent rows = placesWithin(box.y, box_->y);
  forEachColumn(placesWithin(box.x, box_->x), placesWithin(box.z, box_->z), [&](int32_t x, int32_t z) {
    for (int32_t row = rows.origin; row < rows.origin + rows.size; ++row)
      visit(static_cast<size_t>(z) * box.x.size + x, row, density_[placeIn(*box_, {box.x[x], box.y[row], box.z[z]})]);
  });
}

void Beard::correctPoints(std::span<const Position> blocks, std::span<double> values) const {
  for (size_t i = 0; box_ && i < blocks.size(); ++i) {
    if (reaches({{blocks[i].x}, {blocks[i].y}, {blocks[i].z}})) values[i] = density_[placeIn(*box_, blocks[i])];
  }
}

void Beard::correctValues(const Box& box, std::span<double> values) const {
  forEachShared(box, [&](size_t column, int32_t row, double density) { values[column * box.y.size + row] = density; });
}

void Beard::correctSolid(const Box& box, std::span<uint64_t> words) const {
  forEachShared(box, [&](size_t column, int32_t row, double density) {
    (density > 0 ? setRow : clearRow)(words.subspan(column * box.wordsPerColumn()), row);
  });
}

}  // namespace tuff
