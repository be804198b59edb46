#include "runtime/canvas.h"

#include <functional>

namespace tuff {
namespace {

constexpr size_t kSectionsInWord = kMaxRows / kChunkWidth;

}  // namespace

Canvas::Canvas(std::span<const BlockState> blocks, const WorldShape& shape)
    : shape_(shape),
      words_(roundUp(shape.height, kMaxRows) / kMaxRows),
      layers_(blocks.size()),
      isUsed_(blocks.size()) {
  for (const BlockState& block : blocks) kinds_.push_back(block.kind());
}

void Canvas::clear() {
  isUsed_.assign(isUsed_.size(), false);
  used_.clear();
}

void Canvas::remember() {
  remembered_ = used_;
  rememberedLayers_.resize(std::max(rememberedLayers_.size(), used_.size()));
  for (size_t i = 0; i < used_.size(); ++i) rememberedLayers_[i] = layers_[used_[i]];
}

void Canvas::restore() {
  clear();
  for (size_t i = 0; i < remembered_.size(); ++i) layer(remembered_[i]) = rememberedLayers_[i];
}

void Canvas::use(BlockId block) {
  layers_[block].reset(words_);
  if (block != kAir) used_.push_back(block);
  isUsed_[block] = true;
}

BlockId Canvas::at(int column, int row) const {
  const auto found = std::ranges::find_if(used_, [&](BlockId block) { return hasRow(layers_[block][column], row); });
  return found != used_.end() ? *found : kAir;
}

void Canvas::set(int column, int row, BlockId block) {
  for (BlockId other : used_) clearRow(layers_[other][column], row);
  setRow(layer(block)[column], row);
}

void Canvas::gather(bool alsoFluids, ChunkBits& out) const {
  out.reset(words_);
  for (BlockId block : used_) {
    if (kinds_[block] == BlockState::Kind::Hard || (alsoFluids && kinds_[block] != BlockState::Kind::Air)) {
      std::ranges::transform(out.all(), layers_[block].all(), out.all().begin(), std::bit_or());
    }
  }
}

/// `occupied` has the rows in which each of the used layers has anything.
void Canvas::packSection(size_t number, std::span<const RowMask> occupied, Section& section) const {
  const size_t word = number / kSectionsInWord;
  const size_t shift = number % kSectionsInWord * kChunkWidth;
  section.palette.clear();
  for (size_t i = 0; i < used_.size(); ++i) {
    if (static_cast<uint16_t>(occupied[i * words_ + word] >> shift) != 0) section.palette.push_back(used_[i]);
  }
  // Air takes index 0, where no plane has a bit.
  if (static_cast<uint16_t>(occupied[used_.size() * words_ + word] >> shift) != 0)
    section.palette.insert(section.palette.begin(), kAir);
  section.planes.assign(std::bit_width(section.palette.size() - 1), {});
  for (size_t index = 1; index < section.palette.size(); ++index) {
    const RowMask* bits = &layers_[section.palette[index]].all()[word];
    forEachRow(index, 0, [&](int bit) {
      for (int column = 0; column < kChunkColumns; ++column)
        section.planes[bit][column] |= static_cast<uint16_t>(bits[column * words_] >> shift);
    });
  }
}

void Canvas::finish(Chunk& chunk) {
  // After those of the used layers come the rows that have air.
  std::vector<RowMask> occupied((used_.size() + 1) * words_);
  scratch_.reset(words_);
  for (size_t i = 0; i < used_.size(); ++i) {
    for (size_t word = 0; word < words_; ++word) occupied[i * words_ + word] = layers_[used_[i]].occupiedRows(word);
    std::ranges::transform(scratch_.all(), layers_[used_[i]].all(), scratch_.all().begin(), std::bit_or());
  }
  std::ranges::transform(scratch_.all(), scratch_.all().begin(), std::bit_not());
  for (size_t word = 0; word < words_; ++word) occupied[used_.size() * words_ + word] = scratch_.occupiedRows(word);
  chunk.sections.resize(roundUp(shape_.height, kChunkWidth) / kChunkWidth);
  for (size_t number = 0; number < chunk.sections.size(); ++number)
    packSection(number, occupied, chunk.sections[number]);

  // Few layers are not hard, so taking them away is quicker than gathering the rest.
  for (bool isFloor : {false, true}) {
    for (BlockId block : used_) {
      if (kinds_[block] != BlockState::Kind::Hard && (kinds_[block] != BlockState::Kind::Air) == isFloor)
        std::ranges::transform(scratch_.all(), layers_[block].all(), scratch_.all().begin(), std::bit_or());
    }
    for (int column = 0; column < kChunkColumns; ++column) {
      const int top = highestRowBelow(shape_.height, [&](size_t word) { return ~scratch_[column][word]; });
      (isFloor ? chunk.oceanFloor : chunk.worldSurface)[column] = shape_.minY + top + 1;
    }
  }
}

}  // namespace tuff
