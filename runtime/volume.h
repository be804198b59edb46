// One band of one tile: its corners, its cells and its blocks.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/band.h"
#include "runtime/tile.h"

namespace tuff {

class Volume {
 public:
  Volume(Machine& machine, const Tile& tile) : machine_(machine), tile_(tile) {}

  /// Each of these fills in the tile's and the band's part of a result for the whole of `box`.
  void values(Band& band, const Box& box, std::span<double> out);
  void wantedValues(Band& band, const Box& box, std::span<const uint64_t> wanted, std::span<double> out);
  /// The same for at least the given blocks, of a box that is just this tile and band, with steps of 1.
  void someValues(Band& band, const Box& box, std::span<const Position> blocks, std::span<double> out);
  /// `out` must start out clear.
  void solid(Band& band, const Box& box, std::span<uint64_t> out);
  /// Fills only the columns that are still `kNoHeight`, so bands must come from the top down.
  void heights(Band& band, const Box& box, std::span<int32_t> out);

 private:
  /// What is known of a column of cells. The rows in neither set are air, or were not asked about.
  struct Verdict {
    RowMask solid = 0;
    RowMask open = 0;
    /// Where `Stage::BaseBlocks` will do.
    RowMask onlyBase = 0;
  };
  /// The cells of a column that a height map has yet to descend into.
  struct Search {
    Tile::CellColumn cell;
    /// Only the highest.
    RowMask solid = 0;
    RowMask open = 0;
    /// Those that have had the coarse and the medium test.
    RowMask judged = 0;
  };
  using Lanes = std::array<Verdict, kMaxLanes>;

  void begin(Band& band);
  void openAllCells(const Band& band);
  void settleCells(Stage stage, const Band& band, bool isGrouped = false);
  void evaluateCornersOfOpenCells(Stage stage, Band& band);
  void evaluateCorners(Stage stage, std::span<const int32_t> columns);
  void estimateOpenCells(Band& band);
  void refineOpenCells(Band& band);
  Verdict cellsOf(const Tile::Strip& strip) const;
  Lanes spreadToBlocks(const Tile::Strip& strip, const Slab& slab) const;
  template <class Take>
  void evaluateBlocks(Band& band, Slab& slab, const Tile::Strip& strip, const Lanes& blocks, Take take);
  template <class Sink>
  void findSolidBlocks(Band& band, Sink sink);
  void storeOpenCells(Band& band, const Box& box, std::span<double> out);
  bool judgeNextCells(Band& band, int descent);
  void descend(Band& band, int descent, const Box& box, std::span<int32_t> out);

  Machine& machine_;
  const Tile& tile_;
  Frame frame_;
  Table corners_;
  /// A block stage's results for one vector of columns, in a slot for each stage if they are masks.
  Table blocks_;
  /// Takes the values of a lane that is past the last column.
  std::array<double, kMaxRows> spare_{};
  /// These three go by corner column.
  std::vector<Verdict> verdicts_;

  std::vector<RowMask> wantedCorners_;
  /// The rows that `corners_` holds of `Stage::Corners` and `Stage::Estimates`.
  PerStage<std::vector<RowMask>> knownCorners_;
  /// The corner columns that have work, and the inputs and results of one vector of them.
  std::vector<int32_t> packed_;
  Table packedInputs_;
  Table packedResults_;
  std::vector<Search> searches_;
};

}  // namespace tuff
