#include "runtime/biome_area.h"

namespace tuff {

Extent BiomeArea::rowsUpTo(int32_t highest) const {
  const Extent all = cellRowsOf(shape_);
  return all.slice(0, std::max(0, BiomeJitter::firstCellNear({0, highest, 0}).y - all.origin) + 2);
}

void BiomeArea::findRows(const Extent& rows) {
  cells_.y = rows;
  biomes_.resize(cells_.volume());
  source_.box(cells_, biomes_);
}

void BiomeArea::reach(int32_t highest) {
  if (rowsUpTo(highest).size > cells_.y.size) findRows(cellRowsOf(shape_));
}

void BiomeArea::survey(const Box& blocks, int32_t highest) {
  cells_ = {cellsAround(blocks.x), {}, cellsAround(blocks.z)};
  findRows(rowsUpTo(highest));
}

BiomeId BiomeArea::at(Position block) {
  const Position first = BiomeJitter::firstCellNear(block);
  const BiomeId biome = ofCell(first);
  for (int corner = 1; corner < 8; ++corner) {
    if (ofCell({first.x + (corner & 1), first.y + (corner >> 1 & 1), first.z + (corner >> 2)}) != biome)
      return ofCell(jitter_.cellOf(block));
  }
  return biome;
}

void BiomeArea::findCandidates(int32_t x, int32_t z, size_t words, std::vector<Candidate>& candidates) const {
  candidates.clear();
  const Position first = BiomeJitter::firstCellNear({x, 0, z});
  for (int corner = 0; corner < 4; ++corner) {
    const std::span<const BiomeId> cells = column(first.x + (corner & 1), first.z + (corner >> 1));
    for (size_t start = 0, end = 0; start < cells.size(); start = end) {
      while (end < cells.size() && cells[end] == cells[start]) ++end;
      auto known = std::ranges::find(candidates, cells[start], &Candidate::biome);
      if (known == candidates.end()) known = candidates.insert(known, {cells[start], std::vector<RowMask>(words)});
      // A cell reaches two rows into each of its neighbours.
      for (size_t word = 0; word < words; ++word) {
        known->rows[word] |= rowsBetween(static_cast<int64_t>(start) * kQuartWidth - 2,
                                         static_cast<int64_t>(end) * kQuartWidth + 2, word);
      }
    }
  }
}

}  // namespace tuff
