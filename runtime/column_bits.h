// A bit for each row of a column, in words from the bottom up. Rows count from the floor of the world.
#pragma once

#include <algorithm>
#include <bit>
#include <span>

#include "runtime/blocks.h"
#include "runtime/table.h"

namespace tuff {

using ColumnBits = std::span<RowMask>;
using ConstColumnBits = std::span<const RowMask>;

/// Those of the rows from `first` up to `end` that are in a word.
constexpr RowMask rowsBetween(int64_t first, int64_t end, size_t word) {
  const auto below = [&](int64_t row) {
    return firstRows(static_cast<size_t>(std::max<int64_t>(0, row - static_cast<int64_t>(word) * kMaxRows)));
  };
  return below(end) & ~below(first);
}

inline bool hasRow(ConstColumnBits bits, int row) { return (bits[row / kMaxRows] >> (row % kMaxRows) & 1) != 0; }
inline void setRow(ColumnBits bits, int row) { bits[row / kMaxRows] |= RowMask{1} << (row % kMaxRows); }
inline void clearRow(ColumnBits bits, int row) { bits[row / kMaxRows] &= ~(RowMask{1} << (row % kMaxRows)); }

/// 64 rows from `first` up, which may be as low as -63. Those outside the column are 0.
inline RowMask rowsFrom(ConstColumnBits bits, int first) {
  if (first < 0) return bits[0] << -first;
  const size_t word = first / kMaxRows;
  const int shift = first % kMaxRows;
  const RowMask next = shift != 0 && word + 1 < bits.size() ? bits[word + 1] << (kMaxRows - shift) : 0;
  return word < bits.size() ? bits[word] >> shift | next : 0;
}

/// The highest row below `end` for which `wordAt(word)` has a bit, or -1.
template <class WordAt>
int highestRowBelow(int end, WordAt wordAt) {
  for (int word = (end + kMaxRows - 1) / kMaxRows; word-- > 0;) {
    if (const RowMask rows = wordAt(word) & firstRows(end - word * kMaxRows))
      return word * kMaxRows + static_cast<int>(std::bit_width(rows)) - 1;
  }
  return -1;
}

/// The highest row that any of some columns has, or -1.
inline int highestRowOf(std::span<const RowMask> columns, size_t words) {
  return highestRowBelow(static_cast<int>(words) * kMaxRows, [&](size_t word) {
    RowMask any = 0;
    for (; word < columns.size(); word += words) any |= columns[word];
    return any;
  });
}

/// The lowest row from `first` up for which it has one, or the end of the words.
template <class WordAt>
int lowestRowFrom(int first, size_t words, WordAt wordAt) {
  for (size_t word = first / kMaxRows; word < words; ++word) {
    if (const RowMask rows = wordAt(word) & rowsBetween(first, INT32_MAX, word))
      return static_cast<int>(word) * kMaxRows + std::countr_zero(rows);
  }
  return static_cast<int>(words) * kMaxRows;
}

template <class Visit>
void forEachRow(RowMask rows, int first, Visit visit) {
  for (; rows != 0; rows &= rows - 1) visit(first + std::countr_zero(rows));
}

/// Calls `visit(first, count)` for each run of set bits.
template <class Visit>
void forEachRun(RowMask rows, Visit visit) {
  while (rows != 0) {
    const int first = std::countr_zero(rows);
    const int count = std::countr_one(rows >> first);
    visit(first, count);
    rows &= ~firstRows(first + count);
  }
}

/// The same bits for each column of a chunk.
class ChunkBits {
 public:
  /// Clears all.
  void reset(size_t words) {
    words_ = words;
    bits_.assign(kChunkColumns * words, 0);
  }

  size_t words() const { return words_; }
  ColumnBits operator[](int column) { return {&bits_[column * words_], words_}; }
  ConstColumnBits operator[](int column) const { return {&bits_[column * words_], words_}; }
  /// The rows of a word that any column has.
  RowMask occupiedRows(size_t word) const {
    std::array<RowMask, 4> any{};
    for (int column = 0; column < kChunkColumns; column += 4) {
      for (int i = 0; i < 4; ++i) any[i] |= (*this)[column + i][word];
    }
    return any[0] | any[1] | any[2] | any[3];
  }
  ColumnBits all() { return bits_; }
  ConstColumnBits all() const { return bits_; }

 private:
  size_t words_ = 0;
  std::vector<RowMask> bits_;
};

}  // namespace tuff
